package org.dbos4j.internal.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.Serializers;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Writes a map key that is not a scalar as its JSON text, where Jackson would use toString.
@SuppressWarnings("serial")
final class MapKeyModule extends SimpleModule {
  @Override
  public void setupModule(SetupContext context) {
    ObjectMapper mapper = context.getOwner();
    context.addKeySerializers(
        new Serializers.Base() {
          @Override
          public @Nullable JsonSerializer<?> findSerializer(
              SerializationConfig config, JavaType type, BeanDescription bean) {
            return isComposite(type) ? createSerializer(mapper) : null;
          }
        });
    context.addKeyDeserializers(
        (type, config, bean) -> isComposite(type) ? createDeserializer(mapper, type) : null);
  }

  private static boolean isComposite(JavaType type) {
    Class<?> raw = type.getRawClass();
    if (type.isEnumType()) {
      return SealedTypeModule.isMember(raw);
    }
    return raw != RuntimeType.class
        && (type.isContainerType() || type.isReferenceType() || !Classes.isJdk(raw));
  }

  private static JsonSerializer<Object> createSerializer(ObjectMapper mapper) {
    return new JsonSerializer<>() {
      @Override
      public void serialize(Object key, JsonGenerator out, SerializerProvider provider)
          throws IOException {
        out.writeFieldName(TypeTagModule.removeTags(mapper.writeValueAsString(key)));
      }
    };
  }

  private static KeyDeserializer createDeserializer(ObjectMapper mapper, JavaType type) {
    return new KeyDeserializer() {
      @Override
      public Object deserializeKey(String key, DeserializationContext context) throws IOException {
        return mapper.readValue(key, type);
      }
    };
  }
}
