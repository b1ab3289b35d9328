package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import org.dbos4j.SerializationException;
import org.dbos4j.Serializer;
import org.jspecify.annotations.Nullable;

/// The default serializer. It writes plain JSON, reads it back, and rejects any value whose copy
/// differs.
public final class Json implements Serializer, Format {
  public static final Json DEFAULT = new Json(builder -> {}, null);

  private final Consumer<JsonMapper.Builder> customizer;
  private final JsonMapper mapper;
  private final DeclaredTypes types;
  private final ValueComparator comparator;
  private volatile @Nullable JsonMapper annotatedMapper;
  private volatile @Nullable JsonMapper legacyMapper;

  public Json(Consumer<JsonMapper.Builder> customizer) {
    this(customizer, DEFAULT.mapper);
  }

  private Json(Consumer<JsonMapper.Builder> customizer, @Nullable JsonMapper defaultMapper) {
    this.customizer = customizer;
    mapper = Mappers.create(customizer);
    types = new DeclaredTypes(mapper, this::requireRoundTrip);
    comparator = new ValueComparator(mapper, defaultMapper);
  }

  @Override
  public String name() {
    return "json";
  }

  @Override
  public String serialize(@Nullable Object value, Type type) {
    if (value == null) {
      return "null";
    }
    // A raw class has no type arguments, so the elements are written by their runtime classes.
    return write(value, type == value.getClass() ? RuntimeType.class : type, Integer.MAX_VALUE);
  }

  @Override
  public @Nullable Object deserialize(String text, Type type) {
    return read(text, type);
  }

  @Override
  public String write(Object value, Type type, int maxBytes) {
    return type == RuntimeType.class || comparator.isTrusted(value.getClass())
        ? writeValue(value, type, maxBytes)
        : roundTrip(value, type, maxBytes).text();
  }

  @Override
  public RoundTrip roundTrip(Object value, Type type, int maxBytes) {
    String text = writeValue(value, type, maxBytes);
    Object copy = read(text, type);
    try {
      requireEqual(value, copy);
    } catch (RuntimeException e) {
      throw SerializationErrors.cannotStore(value.getClass().getTypeName(), e);
    }
    return new RoundTrip(text, copy);
  }

  @Override
  public String writeAll(@Nullable Object[] values, Type[] declared, int maxBytes) {
    try {
      return generate("", maxBytes, out -> writeArguments(values, declared, out));
    } catch (IOException | RuntimeException e) {
      throw SerializationErrors.cannotStore("the arguments", e);
    }
  }

  @Override
  public void verifyAll(@Nullable Object[] values, String stored, Type[] declared) {
    @Nullable Object[] copies = readAll(stored, declared);
    for (int i = 0; i < values.length; i++) {
      try {
        requireEqual(values[i], copies[i]);
      } catch (RuntimeException e) {
        throw SerializationErrors.cannotStore(describeArgument(i, declared[i]), e);
      }
    }
  }

  /// Writes one of the codec's own values, under its annotations and without a check.
  public String writeAfter(String prefix, Object value, int maxBytes) {
    try {
      return generate(prefix, maxBytes, out -> getAnnotatedMapper().writeValue(out, value));
    } catch (IOException e) {
      throw new SerializationException(SerializationErrors.getReason(e));
    }
  }

  private String writeValue(Object value, Type type, int maxBytes) {
    try {
      return generate("", maxBytes, out -> types.of(type).writeChecked(value, out));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw SerializationErrors.cannotStore(value.getClass().getTypeName(), e);
    }
  }

  private void requireRoundTrip(Object value, Type type) {
    if (comparator.isTrusted(value.getClass())) {
      return;
    }
    try {
      String text = generate("", Integer.MAX_VALUE, out -> types.of(type).write(value, out));
      requireEqual(value, read(text, type));
    } catch (IOException e) {
      throw new SerializationException(SerializationErrors.getReason(e));
    }
  }

  private void requireEqual(@Nullable Object value, @Nullable Object copy) {
    var _ =
        withEnoughStack(() -> {
          comparator.requireEqual(value, copy);
          return true;
        });
  }

  /// Replaces each tagged scalar in JSON text with the scalar itself.
  public static String removeTypeTags(String text) {
    return TypeTagModule.removeTags(text);
  }

  /// JSON text as tokens, which keep each number as it was written.
  public TokenBuffer tokens(String text) {
    try (JsonParser in = parse(text)) {
      in.nextToken();
      TokenBuffer tokens = new TokenBuffer(in);
      tokens.copyCurrentStructure(in);
      return tokens;
    } catch (IOException e) {
      throw new SerializationException(SerializationErrors.getReason(e));
    }
  }

  @Override
  public @Nullable Object read(String stored, Type type) {
    return withEnoughStack(() -> readValue(stored, type));
  }

  @Override
  public @Nullable Object[] readAll(String stored, Type[] declared) {
    return withEnoughStack(() -> readArguments(stored, declared));
  }

  /// Whether deep nesting fits the stack depends on the caller and the JIT, but the result of a
  /// read must not.
  private static <T extends @Nullable Object> T withEnoughStack(Supplier<T> read) {
    try {
      return read.get();
    } catch (StackOverflowError e) {
      Executor largeStack = task -> new Thread(null, task, "dbos-deep-value", 16 << 20).start();
      try {
        return CompletableFuture.supplyAsync(read, largeStack).join();
      } catch (CompletionException retryFailure) {
        throw retryFailure.getCause() instanceof SerializationException rejection
            ? rejection
            : SerializationErrors.cannotRead("its type", e);
      }
    }
  }

  private @Nullable Object readValue(String stored, Type type) {
    try {
      return readInAnyForm(stored, type);
    } catch (IOException | RuntimeException e) {
      throw SerializationErrors.cannotRead(type.getTypeName(), e);
    }
  }

  /// Text that does not match `type` may be a message with type tags that `type` makes redundant,
  /// or may have been written under annotations that storage ignores.
  private @Nullable Object readInAnyForm(String stored, Type type) throws IOException {
    try (JsonParser in = parse(stored)) {
      return requireEnd(types.of(type).read(in), in);
    } catch (IOException | RuntimeException failure) {
      if (TypeTagModule.containsTag(stored)) {
        try (JsonParser in = TagUnwrapper.unwrapTags(parse(stored))) {
          return requireEnd(types.of(type).read(in), in);
        }
      }
      try (JsonParser in = parse(stored)) {
        JsonMapper fallback = selectFallbackMapper(type);
        return requireEnd(fallback.readerFor(fallback.constructType(type)).readValue(in), in);
      } catch (IOException | RuntimeException _) {
        throw failure;
      }
    }
  }

  /// The annotated mapper discards properties, so it reads only a type of which storage can read
  /// nothing, because an annotation hid a field that is not data.
  private JsonMapper selectFallbackMapper(Type type) {
    JsonMapper legacy = legacyMapper;
    if (legacy == null) {
      legacy = Mappers.createLegacy(customizer);
      legacyMapper = legacy;
    }
    return Mappers.canDeserialize(mapper, type) ? legacy : getAnnotatedMapper();
  }

  private @Nullable Object[] readArguments(String stored, Type[] declared) {
    try {
      return readArguments(stored, declared, (in, type) -> types.of(type).read(in));
    } catch (SerializationException _) {
      return readArguments(stored, declared, (in, type) -> readInAnyForm(copyValue(in), type));
    }
  }

  private interface ArgumentReader {
    @Nullable Object read(JsonParser in, Type type) throws IOException;
  }

  /// Returns the text of the value at the parser's position, with each number as it was written.
  private String copyValue(JsonParser in) throws IOException {
    return generate(
        "",
        Integer.MAX_VALUE,
        out -> {
          int depth = 0;
          do {
            JsonToken token = in.currentToken();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (token.isNumeric()) {
              out.writeNumber(in.getText());
            } else {
              out.copyCurrentEvent(in);
            }
          } while (depth > 0 && in.nextToken() != null);
        });
  }

  /// Created on first use, which most processes reach only with their first exception.
  private JsonMapper getAnnotatedMapper() {
    JsonMapper known = annotatedMapper;
    if (known == null) {
      known = Mappers.createAnnotated(customizer);
      annotatedMapper = known;
    }
    return known;
  }

  private @Nullable Object[] readArguments(String stored, Type[] declared, ArgumentReader reader) {
    @Nullable Object[] values = new Object[declared.length];
    int count = 0;
    try (JsonParser in = parse(stored)) {
      if (in.nextToken() != JsonToken.START_ARRAY) {
        throw new SerializationException("the arguments must be a JSON array");
      }
      for (; in.nextToken() != JsonToken.END_ARRAY; count++) {
        if (count < declared.length) {
          values[count] = reader.read(in, declared[count]);
        } else {
          in.skipChildren();
        }
      }
      var _ = requireEnd(values, in);
    } catch (IOException | RuntimeException e) {
      throw SerializationErrors.cannotRead(
          count < declared.length ? describeArgument(count, declared[count]) : "arguments", e);
    }
    if (count != declared.length) {
      throw SerializationErrors.wrongArgumentCount(count, declared);
    }
    return values;
  }

  private void writeArguments(@Nullable Object[] values, Type[] declared, JsonGenerator out)
      throws IOException {
    out.writeStartArray();
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value == null) {
        out.writeNull();
        continue;
      }
      try {
        types.of(declared[i]).writeChecked(value, out);
      } catch (IOException | RuntimeException | StackOverflowError e) {
        throw new SerializationException(
            describeArgument(i, value.getClass()) + ": " + SerializationErrors.getReason(e), e);
      }
    }
    out.writeEndArray();
  }

  private JsonParser parse(String stored) throws IOException {
    return mapper.createParser(BoundedJsonWriter.unescapeSurrogates(stored));
  }

  private interface Content {
    void writeTo(JsonGenerator out) throws IOException;
  }

  private String generate(String prefix, int maxBytes, Content content) throws IOException {
    BoundedJsonWriter text = new BoundedJsonWriter(prefix, maxBytes);
    try (JsonGenerator out = mapper.createGenerator(text)) {
      content.writeTo(out);
    }
    return text.finish();
  }

  private static String describeArgument(int index, Type type) {
    return "argument " + (index + 1) + ", " + type.getTypeName();
  }

  private static @Nullable Object requireEnd(@Nullable Object value, JsonParser in)
      throws IOException {
    if (in.nextToken() != null) {
      throw new SerializationException("more text follows the JSON value");
    }
    return value;
  }
}
