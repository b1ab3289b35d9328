package org.dbos4j.internal.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;

/// Reads a [RuntimeType] as a placeholder, so that a generic object can be verified although its
/// type arguments are unknown. The values that are skipped are verified separately.
@SuppressWarnings("serial")
final class RuntimeTypeModule extends SimpleModule {
  static final class Placeholder implements RuntimeType {}

  RuntimeTypeModule() {
    addDeserializer(
        RuntimeType.class,
        new JsonDeserializer<>() {
          @Override
          public RuntimeType deserialize(JsonParser in, DeserializationContext context)
              throws IOException {
            in.skipChildren();
            return new Placeholder();
          }
        });
    addKeyDeserializer(
        RuntimeType.class,
        new KeyDeserializer() {
          @Override
          public Object deserializeKey(String key, DeserializationContext context) {
            return new Placeholder();
          }
        });
  }
}
