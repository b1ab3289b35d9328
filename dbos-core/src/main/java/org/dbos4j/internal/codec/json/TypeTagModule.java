package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.type.WritableTypeId;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.jsontype.TypeIdResolver;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Stores a scalar that is declared as `Object` with a tag, as in `{"@dbos.Long":5}`, if JSON alone
/// would restore another class. A tag chooses only among a fixed list of the JDK's classes.
@SuppressWarnings("serial")
final class TypeTagModule extends SimpleModule {
  private static final String PREFIX = "@dbos.";

  /// Loaded only when a value needs a tag.
  private static final class Tags {
    static final Map<String, Class<?>> CLASSES =
        Stream.of(
                Byte.class,
                Short.class,
                Long.class,
                Float.class,
                Character.class,
                BigInteger.class,
                BigDecimal.class,
                byte[].class,
                UUID.class,
                URI.class,
                Instant.class,
                LocalDate.class,
                LocalTime.class,
                LocalDateTime.class,
                OffsetTime.class,
                OffsetDateTime.class,
                ZonedDateTime.class,
                Duration.class,
                Period.class,
                Year.class,
                YearMonth.class,
                MonthDay.class,
                Date.class,
                java.sql.Date.class,
                java.sql.Time.class,
                java.sql.Timestamp.class)
            .collect(Collectors.toUnmodifiableMap(Tags::createTag, type -> type));
    static final Map<Class<?>, String> NAMES =
        CLASSES.values().stream()
            .collect(Collectors.toUnmodifiableMap(type -> type, Tags::createTag));
    static final Pattern TAGGED_SCALAR =
        Pattern.compile("\\{\"@dbos\\.[\\w\\[\\]]+\":(\"(?:[^\"\\\\]++|\\\\.)*+\"|[-+.\\dEe]++)}");

    private static String createTag(Class<?> type) {
      return PREFIX
          + (type.getPackageName().equals("java.sql") ? "Sql" : "")
          + type.getSimpleName();
    }
  }

  static boolean canTag(Class<?> type) {
    return Tags.NAMES.containsKey(type);
  }

  static boolean isTag(String name) {
    return name.startsWith(PREFIX) && Tags.CLASSES.containsKey(name);
  }

  static boolean containsTag(String json) {
    return json.contains("{\"" + PREFIX);
  }

  /// For the text of a map key.
  static String removeTags(String json) {
    return containsTag(json) ? Tags.TAGGED_SCALAR.matcher(json).replaceAll("$1") : json;
  }

  /// Returns null if the value needs no tag or can have none.
  static @Nullable String findTag(Object value) {
    return switch (value) {
      case String _, Integer _, Boolean _, Double _, Collection<?> _, Map<?, ?> _ -> null;
      case Long number when number != number.intValue() -> null;
      case BigInteger number when number.bitLength() >= Long.SIZE -> null;
      default -> Tags.NAMES.get(value.getClass());
    };
  }

  @Override
  public void setupModule(SetupContext context) {
    context.addBeanDeserializerModifier(
        new BeanDeserializerModifier() {
          @Override
          public JsonDeserializer<?> modifyDeserializer(
              DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> reader) {
            return RoundTripValidator.isUntyped(bean.getType()) ? new TagReader(reader) : reader;
          }
        });
  }

  /// Jackson calls it around each value that is declared as `Object`.
  static final class TagWriter extends TypeSerializer {
    @Override
    public WritableTypeId writeTypePrefix(JsonGenerator out, WritableTypeId id) throws IOException {
      String tag = findTag(id.forValue);
      if (id.valueShape == JsonToken.START_OBJECT) {
        out.writeStartObject(id.forValue);
      } else if (id.valueShape == JsonToken.START_ARRAY) {
        out.writeStartArray(id.forValue);
      } else if (tag != null) {
        out.writeStartObject();
        out.writeFieldName(tag);
        id.valueShape = JsonToken.START_OBJECT;
      }
      return id;
    }

    @Override
    public WritableTypeId writeTypeSuffix(JsonGenerator out, WritableTypeId id) throws IOException {
      if (id.valueShape == JsonToken.START_OBJECT) {
        out.writeEndObject();
      } else if (id.valueShape == JsonToken.START_ARRAY) {
        out.writeEndArray();
      }
      return id;
    }

    @Override
    public TypeSerializer forProperty(BeanProperty property) {
      return this;
    }

    @Override
    public JsonTypeInfo.As getTypeInclusion() {
      return JsonTypeInfo.As.WRAPPER_OBJECT;
    }

    @Override
    public @Nullable String getPropertyName() {
      return null;
    }

    @Override
    public @Nullable TypeIdResolver getTypeIdResolver() {
      return null;
    }
  }

  /// Reads maps, lists and tags, and leaves plain scalars to Jackson.
  private static final class TagReader extends DelegatingDeserializer {
    TagReader(JsonDeserializer<?> scalarReader) {
      super(scalarReader);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> scalarReader) {
      return new TagReader(scalarReader);
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
      Object value =
          switch (in.currentToken()) {
            case START_ARRAY -> readList(in, context);
            case START_OBJECT -> readObject(in, in.nextFieldName(), context);
            case FIELD_NAME, END_OBJECT ->
                readObject(
                    in, in.hasToken(JsonToken.FIELD_NAME) ? in.currentName() : null, context);
            default -> readScalar(in, context);
          };
      return value == null || handledType().isInstance(value)
          ? value
          : context.reportInputMismatch(this, "a %s is not a number", value.getClass().getName());
    }

    private Object readScalar(JsonParser in, DeserializationContext context) throws IOException {
      if (in.getTypeId() instanceof String tag && isTag(tag)) {
        return context.readValue(in, Tags.CLASSES.get(tag));
      }
      return in.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && DecimalModule.requiresBigDecimal(in)
          ? in.getDecimalValue()
          : super.deserialize(in, context);
    }

    private List<Object> readList(JsonParser in, DeserializationContext context)
        throws IOException {
      List<Object> list = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        list.add(deserialize(in, context));
      }
      return list;
    }

    private Object readObject(
        JsonParser in, @Nullable String firstName, DeserializationContext context)
        throws IOException {
      if (firstName != null && isTag(firstName)) {
        in.nextToken();
        Object scalar = context.readValue(in, Tags.CLASSES.get(firstName));
        if (scalar == null || in.nextToken() != JsonToken.END_OBJECT) {
          throw new SerializationException("the key " + firstName + " is reserved for a type tag");
        }
        return scalar;
      }
      Map<String, Object> map = new LinkedHashMap<>();
      for (String name = firstName; name != null; name = in.nextFieldName()) {
        in.nextToken();
        map.put(name, deserialize(in, context));
      }
      return map;
    }
  }
}
