package org.dbos4j.console;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The messages shown after a redirect. The URL carries only an ID, so a link cannot forge the
/// text.
final class FlashMessages {
  private static final int MAX_MESSAGES = 50;

  private final Map<String, String> messagesById = new HashMap<>();
  private long lastId;

  synchronized long add(String message) {
    messagesById.put(Long.toString(++lastId), message);
    messagesById.remove(Long.toString(lastId - MAX_MESSAGES));
    return lastId;
  }

  synchronized @Nullable String get(String id) {
    return messagesById.get(id);
  }
}
