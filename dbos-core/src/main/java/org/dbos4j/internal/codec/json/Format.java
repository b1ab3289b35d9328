package org.dbos4j.internal.codec.json;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/// A stored form of single values and of argument lists. Postgres can store all that it writes.
public interface Format {
  /// A value's stored text, and the copy that reading it gives.
  record RoundTrip(String text, @Nullable Object copy) {}

  String write(Object value, Type type, int maxBytes);

  @Nullable Object read(String stored, Type type);

  String writeAll(@Nullable Object[] values, Type[] types, int maxBytes);

  @Nullable Object[] readAll(String stored, Type[] types);

  default RoundTrip roundTrip(Object value, Type type, int maxBytes) {
    String text = write(value, type, maxBytes);
    return new RoundTrip(text, read(text, type));
  }

  /// Throws unless `stored`, which [#writeAll] returned for `values`, can be read back.
  default void verifyAll(@Nullable Object[] values, String stored, Type[] types) {
    var _ = readAll(stored, types);
  }
}
