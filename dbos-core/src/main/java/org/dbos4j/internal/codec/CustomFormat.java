package org.dbos4j.internal.codec;

import java.lang.reflect.Type;
import org.dbos4j.SerializationException;
import org.dbos4j.Serializer;
import org.dbos4j.internal.codec.json.Classes;
import org.dbos4j.internal.codec.json.Format;
import org.dbos4j.internal.codec.json.Json;
import org.dbos4j.internal.codec.json.RuntimeType;
import org.dbos4j.internal.codec.json.SerializationErrors;
import org.jspecify.annotations.Nullable;

/// Stores the output of a user's serializer as `@name:"text"`, and arguments as
/// `@name:["text",null]`. JSON's quoting makes any text safe for Postgres.
final class CustomFormat implements Format {
  private static final int MAX_NAME = 32;

  private final Serializer serializer;
  private final String prefix;

  CustomFormat(Serializer serializer) {
    String name = serializer.name();
    if (name == null || !name.matches("[a-z0-9_-]{1," + MAX_NAME + "}")) {
      throw new SerializationException(
          "The serializer's name \"%s\" must be 1 to %s of a-z 0-9 - _".formatted(name, MAX_NAME));
    }
    this.serializer = serializer;
    this.prefix = "@" + name + ":";
  }

  static SerializationException createNotConfiguredError(String stored) {
    int colon = stored.indexOf(':');
    if (colon < 0 || colon > MAX_NAME + 1) {
      return new SerializationException("The stored value is not JSON and names no serializer");
    }
    return new SerializationException(
        "The value was stored by the serializer \"%s\". Set it as `serializer` to read the value."
            .formatted(stored.substring(1, colon)));
  }

  boolean isFormatOf(String stored) {
    return stored.startsWith(prefix);
  }

  @Override
  public String write(Object value, Type type, int maxBytes) {
    return wrap(serialize(value, type), value.getClass().getTypeName(), maxBytes);
  }

  @Override
  public @Nullable Object read(String stored, Type type) {
    return deserialize((String) unwrap(stored, String.class), type);
  }

  @Override
  public String writeAll(@Nullable Object[] values, Type[] types, int maxBytes) {
    @Nullable String[] texts = new String[values.length];
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      texts[i] = value == null ? null : serialize(value, types[i]);
    }
    return wrap(texts, "the arguments", maxBytes);
  }

  @Override
  public @Nullable Object[] readAll(String stored, Type[] types) {
    String[] texts = (String[]) unwrap(stored, String[].class);
    if (texts == null || texts.length != types.length) {
      throw SerializationErrors.wrongArgumentCount(texts == null ? 0 : texts.length, types);
    }
    @Nullable Object[] values = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      values[i] = deserialize(texts[i], types[i]);
    }
    return values;
  }

  private String wrap(Object payload, String subject, int maxBytes) {
    try {
      return Json.DEFAULT.writeAfter(prefix, payload, maxBytes);
    } catch (SerializationException e) {
      throw SerializationErrors.cannotStore(subject, e);
    }
  }

  private @Nullable Object unwrap(String stored, Class<?> type) {
    return Json.DEFAULT.read(stored.substring(prefix.length()), type);
  }

  private String serialize(Object value, Type type) {
    try {
      String text =
          serializer.serialize(value, type == RuntimeType.class ? Classes.of(value) : type);
      if (text == null) {
        throw new SerializationException("the serializer returned null");
      }
      return text;
    } catch (Exception | StackOverflowError e) {
      throw SerializationErrors.cannotStore(value.getClass().getTypeName(), e);
    }
  }

  private @Nullable Object deserialize(@Nullable String text, Type type) {
    Object value;
    try {
      value = text == null ? null : serializer.deserialize(text, type);
      if (value != null && !Classes.box(type).isInstance(value)) {
        throw new SerializationException("the serializer gave a " + value.getClass().getTypeName());
      }
    } catch (Exception | StackOverflowError e) {
      throw SerializationErrors.cannotRead(type.getTypeName(), e);
    }
    return value != null ? value : Classes.getNullValue(type);
  }
}
