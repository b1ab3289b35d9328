package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Stores a protobuf message or `ByteString` as its bytes, in Base64. Its fields are caches and
/// implementation details. It uses reflection, because protobuf is not a dependency.
@SuppressWarnings("serial")
final class ProtobufModule extends SimpleModule {
  private static final String BYTE_STRING = "com.google.protobuf.ByteString";

  static boolean isProtobuf(Class<?> type) {
    return Classes.hasSupertype(type, "com.google.protobuf.AbstractMessageLite")
        || Classes.hasSupertype(type, BYTE_STRING);
  }

  @Override
  public void setupModule(SetupContext context) {
    context.addSerializers(
        new Serializers.Base() {
          @Override
          public @Nullable JsonSerializer<?> findSerializer(
              SerializationConfig config, JavaType type, BeanDescription bean) {
            Class<?> raw = type.getRawClass();
            if (Classes.hasSupertype(raw, "com.google.protobuf.AbstractMessageLite$Builder")) {
              throw new SerializationException(
                  raw.getTypeName() + " is a protobuf builder. Pass the result of build().");
            }
            return isProtobuf(raw) ? createSerializer(findMethod(raw, "toByteArray")) : null;
          }
        });
    context.addDeserializers(
        new Deserializers.Base() {
          @Override
          public @Nullable JsonDeserializer<?> findBeanDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription bean) {
            Class<?> raw = type.getRawClass();
            if (!isProtobuf(raw)) {
              return null;
            }
            String parser = Classes.hasSupertype(raw, BYTE_STRING) ? "copyFrom" : "parseFrom";
            return createDeserializer(findMethod(raw, parser, byte[].class));
          }
        });
  }

  private static Method findMethod(Class<?> type, String name, Class<?>... parameterTypes) {
    try {
      return type.getMethod(name, parameterTypes);
    } catch (NoSuchMethodException _) {
      throw new SerializationException(
          type.getTypeName()
              + " is not a generated protobuf message. Declare the generated class.");
    }
  }

  private static JsonSerializer<?> createSerializer(Method toByteArray) {
    return new StdScalarSerializer<>(Object.class) {
      @Override
      public void serialize(Object message, JsonGenerator out, SerializerProvider provider)
          throws IOException {
        out.writeBinary((byte[]) Classes.invoke(toByteArray, message));
      }
    };
  }

  private static JsonDeserializer<?> createDeserializer(Method parser) {
    return new JsonDeserializer<>() {
      @Override
      public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
        return Classes.invoke(parser, null, (Object) in.getBinaryValue());
      }
    };
  }
}
