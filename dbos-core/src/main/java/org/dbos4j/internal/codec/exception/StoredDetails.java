package org.dbos4j.internal.codec.exception;

import module java.base;

import org.dbos4j.SerializationException;
import org.dbos4j.internal.codec.json.Json;
import org.jspecify.annotations.Nullable;

/// The parts of an exception that release 0.1.0 cannot read. That release rejects an unknown key of
/// [StoredException], but skips an element of `stack` that is not a frame. The details are
/// therefore stored as the last element of `stack`. The component names must never change.
///
/// @param fields the fields that are inaccessible to reflection or are not ordinary values
/// @param overridden whether the message or the cause needs an [OverridingSubclass]
record StoredDetails(Map<String, Snapshot> fields, boolean overridden) {
  private static final StoredDetails NONE = new StoredDetails(Map.of(), false);

  /// The line break makes the pattern for a frame fail at once, without backtracking.
  private static final String PREFIX = "\n";

  static StoredDetails parse(@Nullable List<String> stack) {
    String last = stack == null || stack.isEmpty() ? "" : String.valueOf(stack.getLast());
    if (!last.startsWith(PREFIX + "{")) {
      return NONE;
    }
    if (Json.DEFAULT.read(last, StoredDetails.class) instanceof StoredDetails details) {
      return details;
    }
    throw new SerializationException("its details are null");
  }

  List<String> appendTo(List<String> frames, int maxBytes) {
    if (equals(NONE)) {
      return frames;
    }
    String text = Json.DEFAULT.writeAfter(PREFIX, this, maxBytes);
    return Stream.concat(frames.stream(), Stream.of(text)).toList();
  }
}
