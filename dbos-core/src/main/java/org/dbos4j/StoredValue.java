package org.dbos4j;

import static java.nio.charset.StandardCharsets.UTF_8;

/// A value as it is stored, which is JSON unless the application has its own serializer.
///
/// @param text the stored text, or its beginning
/// @param bytes the size of the whole
public record StoredValue(String text, long bytes) {
  public boolean isCutShort() {
    return text.getBytes(UTF_8).length < bytes;
  }
}
