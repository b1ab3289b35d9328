package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.ser.ContainerSerializer;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import com.fasterxml.jackson.databind.ser.std.MapSerializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Reads, writes and validates the values of one declared type. It caches a serializer and a
/// validator for each runtime class.
final class DeclaredType {
  private final JavaType type;
  private final JsonMapper mapper;
  private final DeclaredTypes declaredTypes;
  private final Map<Class<?>, JsonSerializer<Object>> writers = new ConcurrentHashMap<>();
  private final Map<Class<?>, RoundTripValidator> validators = new ConcurrentHashMap<>();
  private volatile @Nullable ObjectReader reader;

  DeclaredType(JavaType type, JsonMapper mapper, DeclaredTypes declaredTypes) {
    this.type = type;
    this.mapper = mapper;
    this.declaredTypes = declaredTypes;
  }

  @Nullable Object read(JsonParser in) throws IOException {
    ObjectReader known = reader;
    if (known == null) {
      known = mapper.readerFor(type);
      reader = known;
    }
    return known.readValue(in);
  }

  /// Writes first, because the writer's limits on size and depth then also bound the validation.
  void writeChecked(Object value, JsonGenerator out) throws IOException {
    write(value, out);
    check(value);
  }

  /// Throws unless the declared type can restore every class in the value.
  void check(@Nullable Object value) throws IOException {
    if (value != null) {
      RoundTripValidator validator = validators.get(value.getClass());
      if (validator == null) {
        validator = createValidator(value);
        validators.put(value.getClass(), validator);
      }
      validator.verify(value);
    }
  }

  void write(Object value, JsonGenerator out) throws IOException {
    SerializerProvider provider = mapper.getSerializerProviderInstance();
    if (isUndeclared() || RoundTripValidator.isUntyped(type)) {
      writeByClass(value, out, provider, /* isTagged= */ !isUndeclared());
    } else {
      getWriter(value).serialize(value, out, provider);
    }
  }

  /// The receiver of a map may declare its values as `Object`, so everything in one is tagged.
  private void writeByClass(
      @Nullable Object value, JsonGenerator out, SerializerProvider provider, boolean isTagged)
      throws IOException {
    if (value == null) {
      out.writeNull();
      return;
    }
    JsonSerializer<Object> writer = getWriter(value);
    JsonSerializer<?> kind = writer;
    String tag = isTagged ? TypeTagModule.findTag(value) : null;
    if (tag != null) {
      out.writeStartObject();
      out.writeFieldName(tag);
      writer.serialize(value, out, provider);
      out.writeEndObject();
    } else if (value instanceof Map<?, ?> map && kind instanceof MapSerializer) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        writeKey(entry.getKey(), out, provider);
        writeByClass(entry.getValue(), out, provider, /* isTagged= */ true);
      }
      out.writeEndObject();
    } else if (kind instanceof ContainerSerializer
        && (value instanceof Collection || value instanceof Object[])) {
      out.writeStartArray();
      for (Object element :
          value instanceof Object[] array ? Arrays.asList(array) : (Collection<?>) value) {
        writeByClass(element, out, provider, isTagged);
      }
      out.writeEndArray();
    } else if (value instanceof Optional<?> optional) {
      writeByClass(optional.orElse(null), out, provider, isTagged);
    } else {
      writer.serialize(value, out, provider);
    }
  }

  private static void writeKey(@Nullable Object key, JsonGenerator out, SerializerProvider provider)
      throws IOException {
    switch (key) {
      case null -> throw new SerializationException("a map key is null, which JSON cannot hold");
      case String name when TypeTagModule.isTag(name) ->
          throw new SerializationException("the key " + name + " is reserved for a type tag");
      case String name -> out.writeFieldName(name);
      default -> provider.findKeySerializer(key.getClass(), null).serialize(key, out, provider);
    }
  }

  private JsonSerializer<Object> getWriter(Object value) throws JsonMappingException {
    JsonSerializer<Object> writer = writers.get(value.getClass());
    if (writer == null) {
      // Not an ObjectWriter: given a type, it writes only the fields that the type declares.
      JavaType written =
          isUndeclared() || RoundTripValidator.isUntyped(type)
              ? withUndeclaredArguments(value.getClass())
              : narrowTo(value);
      writer = mapper.getSerializerProviderInstance().findTypedValueSerializer(written, true, null);
      writers.put(value.getClass(), writer);
    }
    return writer;
  }

  private RoundTripValidator createValidator(Object value) throws IOException {
    if (RoundTripValidator.isUntyped(type)) {
      return RoundTripValidator.ofPlain(value, type, declaredTypes.of(Object.class));
    }
    JavaType actual = isUndeclared() ? withUndeclaredArguments(value.getClass()) : narrowTo(value);
    RoundTripValidator ofContainer =
        RoundTripValidator.ofContainer(value, actual, isUndeclared(), declaredTypes);
    if (ofContainer != null) {
      return ofContainer;
    }
    boolean hasOwnSubclasses =
        TreeModule.isTree(value.getClass()) || ProtobufModule.isProtobuf(value.getClass());
    if (!isUndeclared() && Classes.box(type) != value.getClass() && !hasOwnSubclasses) {
      requireClassRoundTrips(value);
    }
    JsonSerializer<?> serializer = getSerializer(actual);
    RoundTripValidator ofFields = RoundTripValidator.ofFields(serializer, declaredTypes);
    if (!isUndeclared() || RoundTripValidator.PLAIN.contains(value.getClass())) {
      return ofFields;
    }
    RoundTripValidator ofCopy = createCopyValidator(actual, serializer);
    return each -> {
      ofFields.verify(each);
      ofCopy.verify(each);
    };
  }

  /// The receiver's type is unknown, so a value is compared with a copy of its own class.
  private RoundTripValidator createCopyValidator(JavaType actual, JsonSerializer<?> serializer) {
    Class<?> raw = actual.getRawClass();
    if (Arrays.stream(raw.getTypeParameters())
        .allMatch(each -> each.getBounds()[0] == Object.class)) {
      Class<?> storable = JdkTypes.findStorableType(raw);
      Type readAs = storable != null ? storable : actual;
      return value -> declaredTypes.requireRoundTrip(value, readAs);
    }
    // A placeholder does not satisfy the bound of a type parameter, so only the fields are copied.
    List<PropertyWriter> properties = new ArrayList<>();
    serializer.properties().forEachRemaining(properties::add);
    return value -> {
      for (PropertyWriter property : properties) {
        Object field = property.getMember().getValue(value);
        if (field != null) {
          declaredTypes.requireRoundTrip(field, property.getType());
        }
      }
    };
  }

  private JsonSerializer<?> getSerializer(JavaType actual) throws JsonMappingException {
    return mapper.getSerializerProviderInstance().findValueSerializer(actual);
  }

  /// One trial covers sealed types, Jackson's annotations and users' modules alike.
  private void requireClassRoundTrips(Object value) throws IOException {
    String outcome;
    try (TokenBuffer buffer = new TokenBuffer(mapper, false)) {
      write(value, buffer);
      Object copy = read(buffer.asParser());
      if (copy != null && copy.getClass() == value.getClass()) {
        return;
      }
      outcome = "it comes back as " + (copy == null ? null : copy.getClass().getTypeName());
    } catch (JsonMappingException e) {
      outcome = SerializationErrors.getReason(e);
    }
    throw new SerializationException(
        "%s does not survive being declared as %s. Declare its own class, or a sealed type that permits it (%s)"
            .formatted(value.getClass().getTypeName(), type.toCanonical(), outcome));
  }

  private JavaType narrowTo(Object value) {
    if (!Classes.box(type).isInstance(value)) {
      throw new SerializationException(
          value.getClass().getTypeName() + " is not a " + type.toCanonical());
    }
    if (type.isPrimitive() || type.isContainerType() || type.isReferenceType()) {
      return type;
    }
    return type.hasGenericTypes()
        ? mapper.getTypeFactory().constructSpecializedType(type, value.getClass(), true)
        : mapper.constructType(value.getClass());
  }

  private JavaType withUndeclaredArguments(Class<?> raw) {
    Class<?>[] arguments = new Class<?>[raw.getTypeParameters().length];
    Arrays.fill(arguments, RuntimeType.class);
    return arguments.length == 0 || Classes.isJdk(raw)
        ? mapper.constructType(raw)
        : mapper.getTypeFactory().constructParametricType(raw, arguments);
  }

  private boolean isUndeclared() {
    return type.hasRawClass(RuntimeType.class);
  }
}
