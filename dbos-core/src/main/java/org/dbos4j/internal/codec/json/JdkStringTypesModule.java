package org.dbos4j.internal.codec.json;

import module java.base;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import java.sql.Time;
import java.sql.Timestamp;
import javax.xml.datatype.DatatypeFactory;
import org.jspecify.annotations.Nullable;

/// The JDK's types that have an exact text form. Nothing else is read as one, not even a number.
@SuppressWarnings({"serial", "JavaUtilDate"})
final class JdkStringTypesModule extends SimpleModule {
  private record TextForm(Function<Object, String> printer, Function<String, Object> parser) {
    TextForm(Function<String, Object> parser) {
      this(Object::toString, parser);
    }
  }

  static boolean has(Class<?> type) {
    return findTextForm(type) != null;
  }

  /// By name, so that no class is loaded before it is used.
  private static @Nullable TextForm findTextForm(@Nullable Class<?> type) {
    return switch (type == null ? "" : type.getName()) {
      case "java.time.Duration" -> new TextForm(TimeParser::parseDuration);
      case "java.time.Instant" -> new TextForm(TimeParser::parseInstant);
      case "java.time.LocalDate" -> new TextForm(TimeParser::parseLocalDate);
      case "java.time.LocalDateTime" -> new TextForm(TimeParser::parseLocalDateTime);
      case "java.time.LocalTime" -> new TextForm(TimeParser::parseLocalTime);
      case "java.time.MonthDay" -> new TextForm(MonthDay::parse);
      case "java.time.OffsetDateTime" -> new TextForm(TimeParser::parseOffsetDateTime);
      case "java.time.OffsetTime" -> new TextForm(TimeParser::parseOffsetTime);
      case "java.time.Period" -> new TextForm(TimeParser::parsePeriod);
      case "java.time.Year" -> new TextForm(text -> Year.of(Integer.parseInt(text)));
      case "java.time.YearMonth" -> new TextForm(YearMonth::parse);
      case "java.time.ZonedDateTime" -> new TextForm(TimeParser::parseZonedDateTime);
      case "java.time.ZoneId" -> new TextForm(ZoneId::of);
      case "java.time.ZoneOffset" -> new TextForm(ZoneOffset::of);
      case "java.io.File" -> new TextForm(File::new);
      case "java.nio.file.Path" ->
          new TextForm(
              path ->
                  ((Path) path).isAbsolute() ? ((Path) path).toUri().toString() : path.toString(),
              text ->
                  text.matches("(file|jar|jrt):.*") ? Path.of(URI.create(text)) : Path.of(text));
      case "java.net.URI" -> new TextForm(URI::create);
      case "java.util.UUID" -> new TextForm(UUID::fromString);
      case "java.sql.Date" -> createSqlForm(java.sql.Date::valueOf, java.sql.Date::new);
      case "java.sql.Time" -> createSqlForm(Time::valueOf, Time::new);
      case "java.sql.Timestamp" ->
          new TextForm(
              time -> ((Timestamp) time).toInstant().toString(),
              text -> Timestamp.from(TimeParser.parseInstant(text)));
      case "java.net.InetAddress", "java.net.Inet4Address", "java.net.Inet6Address" ->
          new TextForm(
              address -> address.toString().replaceFirst("^/", ""),
              JdkStringTypesModule::parseAddress);
      case "javax.xml.datatype.XMLGregorianCalendar" ->
          new TextForm(text -> DatatypeFactory.newDefaultInstance().newXMLGregorianCalendar(text));
      default -> null;
    };
  }

  /// A JDBC date or time is an instant if its local form would drop some of its milliseconds.
  private static TextForm createSqlForm(
      Function<String, Date> parseLocal, LongFunction<Date> fromMillis) {
    return new TextForm(
        value ->
            parseLocal.apply(value.toString()).getTime() == ((Date) value).getTime()
                ? value.toString()
                : Instant.ofEpochMilli(((Date) value).getTime()).toString(),
        text ->
            text.contains("-") && text.contains(":")
                ? fromMillis.apply(TimeParser.parseInstant(text).toEpochMilli())
                : parseLocal.apply(text));
  }

  /// `host/address` needs no name lookup, whose answer could change before a replay.
  private static InetAddress parseAddress(String text) {
    int slash = text.lastIndexOf('/');
    try {
      if (slash < 0) {
        return InetAddress.getByName(text);
      }
      String host = text.substring(0, slash);
      InetAddress address = InetAddress.ofLiteral(text.substring(slash + 1));
      return address instanceof Inet6Address scoped && scoped.getScopeId() != 0
          ? Inet6Address.getByAddress(host, scoped.getAddress(), scoped.getScopeId())
          : InetAddress.getByAddress(host, address.getAddress());
    } catch (UnknownHostException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable TextForm findTextFormOfValue(JavaType type) {
    return findTextForm(JdkTypes.findStorableType(type.getRawClass()));
  }

  @Override
  public void setupModule(SetupContext context) {
    context.addSerializers(
        new Serializers.Base() {
          @Override
          public @Nullable JsonSerializer<?> findSerializer(
              SerializationConfig config, JavaType type, BeanDescription bean) {
            if (type.hasRawClass(Date.class)) {
              return new DateSerializer();
            }
            TextForm form = findTextFormOfValue(type);
            return form == null ? null : createSerializer(type, form);
          }
        });
    context.addKeySerializers(
        new Serializers.Base() {
          @Override
          public @Nullable JsonSerializer<?> findSerializer(
              SerializationConfig config, JavaType type, BeanDescription bean) {
            TextForm form = findTextFormOfValue(type);
            return form == null ? null : createKeySerializer(form);
          }
        });
    context.addDeserializers(
        new Deserializers.Base() {
          @Override
          public @Nullable JsonDeserializer<?> findBeanDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription bean) {
            TextForm form = findTextForm(type.getRawClass());
            return form == null ? null : createDeserializer(type, form);
          }
        });
    context.addKeyDeserializers((type, _, _) -> {
      TextForm form = findTextForm(type.getRawClass());
      return form == null ? null : createKeyDeserializer(form);
    });
    context.addBeanDeserializerModifier(
        new BeanDeserializerModifier() {
          @Override
          public JsonDeserializer<?> modifyDeserializer(
              DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> reader) {
            return bean.getBeanClass() == Date.class ? new DateDeserializer(reader) : reader;
          }
        });
  }

  private static JsonSerializer<?> createSerializer(JavaType type, TextForm form) {
    return new ToStringSerializerBase(type.getRawClass()) {
      @Override
      public String valueToString(Object value) {
        return form.printer.apply(value);
      }
    };
  }

  private static JsonSerializer<?> createKeySerializer(TextForm form) {
    return new JsonSerializer<>() {
      @Override
      public void serialize(Object key, JsonGenerator out, SerializerProvider provider)
          throws IOException {
        out.writeFieldName(form.printer.apply(key));
      }
    };
  }

  private static JsonDeserializer<?> createDeserializer(JavaType type, TextForm form) {
    return new JsonDeserializer<>() {
      @Override
      public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
        return in.hasToken(JsonToken.VALUE_STRING)
            ? type.getRawClass().cast(form.parser.apply(in.getText()))
            : context.handleUnexpectedToken(type, in);
      }
    };
  }

  private static KeyDeserializer createKeyDeserializer(TextForm form) {
    return new KeyDeserializer() {
      @Override
      public Object deserializeKey(String key, DeserializationContext context) {
        return form.parser.apply(key);
      }
    };
  }

  /// Unlike Jackson's, it ignores `@JsonFormat`.
  private static final class DateSerializer extends StdScalarSerializer<Date> {
    DateSerializer() {
      super(Date.class);
    }

    @Override
    public void serialize(Date date, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      provider.defaultSerializeDateValue(date, out);
    }
  }

  /// Reads what [DateSerializer] writes, then the pattern of a `@JsonFormat`, then any timestamp.
  private static final class DateDeserializer extends DelegatingDeserializer {
    private static final Pattern WRITTEN_FORM =
        Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}\\+00:00");

    DateDeserializer(JsonDeserializer<?> patternReader) {
      super(patternReader);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> patternReader) {
      return new DateDeserializer(patternReader);
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
      if (!in.hasToken(JsonToken.VALUE_STRING)) {
        return super.deserialize(in, context);
      }
      String text = in.getText();
      if (WRITTEN_FORM.matcher(text).matches()) {
        return context.parseDate(text);
      }
      try {
        return super.deserialize(in, context);
      } catch (JsonMappingException _) {
        return Date.from(TimeParser.parseInstant(text));
      }
    }
  }
}
