package org.dbos4j;

import com.fasterxml.jackson.databind.json.JsonMapper;
import java.lang.reflect.Type;
import java.util.function.Consumer;
import org.dbos4j.internal.codec.json.Json;
import org.jspecify.annotations.Nullable;

/// Turns arguments, results, messages and events into text and back. Implementations are called
/// from many threads, and throw rather than drop what they cannot represent.
public interface Serializer {
  /// The default: plain JSON, written and read by Jackson.
  static Serializer json() {
    return Json.DEFAULT;
  }

  /// Plain JSON with your own Jackson modules or settings, applied after the library's.
  static Serializer json(Consumer<JsonMapper.Builder> customizer) {
    return new Json(customizer);
  }

  /// The name stored with each value: 1 to 32 of `a-z 0-9 - _`.
  String name();

  /// Writes a value whose declared type is `type`. A message, an event, a stream item or a client's
  /// argument has none: `type` is then its class, and the receiver reads it as the type that it
  /// expects.
  String serialize(@Nullable Object value, Type type);

  /// Reads what [#serialize] wrote, as the declared type.
  @Nullable Object deserialize(String text, Type type);
}
