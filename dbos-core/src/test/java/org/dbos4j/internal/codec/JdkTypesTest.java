package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.LIMIT;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;
import static org.dbos4j.internal.codec.CodecAssertions.assertRoundTrips;
import static org.dbos4j.internal.codec.CodecAssertions.assertUnreadable;

import module java.base;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.sql.Time;
import java.sql.Timestamp;
import javax.xml.datatype.DatatypeFactory;
import javax.xml.datatype.XMLGregorianCalendar;
import javax.xml.namespace.QName;
import javax.xml.parsers.DocumentBuilderFactory;
import org.dbos4j.Serializer;
import org.dbos4j.TypeToken;
import org.junit.jupiter.api.Test;

/// Covers each JDK class for which Jackson has a serializer, besides those in [ValuesTest].
@SuppressWarnings({"JavaUtilDate", "JdkObsolete", "UnnecessaryStringBuilder"})
class JdkTypesTest {
  private static final long MILLIS = 1_799_402_400_123L;
  private static final TypeFactory TYPES = TypeFactory.defaultInstance();

  @Test
  void typesWithEqualsRoundTrip() throws Exception {
    for (Object value :
        List.of(
            new Date(MILLIS),
            new Date(-100_000_000_000_000L),
            new java.sql.Date(MILLIS),
            java.sql.Date.valueOf("2027-01-08"),
            new Time(MILLIS),
            Time.valueOf("10:00:00"),
            new Timestamp(MILLIS),
            new File("a/b"),
            Locale.ROOT,
            Locale.CANADA_FRENCH,
            Locale.forLanguageTag("sr-Latn-RS"),
            OptionalLong.of(1),
            OptionalDouble.of(0.1),
            new QName("urn:a", "b"),
            new char[] {'a', '\ud800'},
            new float[] {0.1f, -0f},
            new short[] {1},
            new long[] {1},
            new boolean[] {true})) {
      assertRoundTrips(value, value.getClass());
    }
    DatatypeFactory xml = DatatypeFactory.newDefaultInstance();
    assertRoundTrips(xml.newXMLGregorianCalendar("2027-01-08+02:00"), XMLGregorianCalendar.class);
    assertRoundTrips(xml.newDuration("P1Y2DT3S"), javax.xml.datatype.Duration.class);
    assertRoundTrips(Path.of("a/b"), Path.class);
    assertRoundTrips(StandardCharsets.UTF_16, Charset.class);
    assertRoundTrips(TimeZone.getTimeZone("Europe/Paris"), TimeZone.class);
    assertRoundTrips(ByteBuffer.wrap(new byte[] {1, 2}), ByteBuffer.class);
    assertRoundTrips(InetAddress.ofLiteral("::1"), InetAddress.class);
    assertRoundTrips(InetSocketAddress.createUnresolved("localhost", 80), InetSocketAddress.class);
  }

  @Test
  void typesWithoutAFullEqualsRoundTrip() throws Exception {
    InetAddress named = InetAddress.getByAddress("localhost", new byte[] {127, 0, 0, 9});
    for (Object value :
        List.of(
            new StringBuilder("a"),
            new StringBuffer("a"),
            new AtomicBoolean(true),
            new AtomicInteger(1),
            new AtomicLong(1),
            Pattern.compile("(?i)a+"),
            URI.create("http://localhost/a?b#c").toURL(),
            named)) {
      assertThat(CODEC.roundTrip(value, value.getClass()).value()).hasToString(value.toString());
      assertThat(CODEC.decode(CODEC.encodeUntyped(value), value.getClass()))
          .hasToString(value.toString());
    }
  }

  @Test
  void containersRoundTrip() {
    List<String> elements = List.of("b", "a", "c");
    for (Collection<String> value :
        List.of(
            new ArrayList<>(elements),
            new LinkedList<>(elements),
            new Vector<>(elements),
            new ArrayDeque<>(elements),
            new PriorityQueue<>(elements),
            new TreeSet<>(elements),
            new LinkedHashSet<>(elements),
            new CopyOnWriteArrayList<>(elements),
            new ConcurrentSkipListSet<>(elements),
            new LinkedBlockingQueue<>(elements))) {
      JavaType type = TYPES.constructCollectionType(value.getClass(), String.class);
      assertThat(CODEC.roundTrip(value, type).value())
          .hasSameClassAs(value)
          .hasToString("" + value);
    }
    Map<String, Long> entries = Map.of("a", 1L, "b", 2L);
    for (Map<String, Long> value :
        List.of(
            new HashMap<>(entries),
            new TreeMap<>(entries),
            new Hashtable<>(entries),
            new ConcurrentHashMap<>(entries))) {
      assertRoundTrips(value, TYPES.constructMapType(value.getClass(), String.class, Long.class));
    }
    assertThat(CODEC.encodeUntyped(Map.entry("a", 1))).isEqualTo("{\"a\":1}");
  }

  @Test
  void valuesThatWouldChangeAreRejectedByName() {
    Properties defaults = new Properties();
    defaults.setProperty("a", "b");
    IdentityHashMap<Object, Type> values = new IdentityHashMap<>();
    values.put(Pattern.compile("a", Pattern.CASE_INSENSITIVE), Pattern.class);
    values.put(new SimpleTimeZone(3_600_000, "Custom"), TimeZone.class);
    values.put(ByteBuffer.allocate(4).position(2), ByteBuffer.class);
    values.put(ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN), ByteBuffer.class);
    values.put(new QName("urn:a", "b", "prefix"), QName.class);
    values.put(Path.of("file:/a"), Path.class);
    values.put(new Properties(defaults), Properties.class);
    values.put(new Timestamp(MILLIS), Date.class);
    values.put(new StringBuilder(), CharSequence.class);
    values.put(
        new LinkedBlockingQueue<>(1), new TypeToken<LinkedBlockingQueue<String>>() {}.type());
    values.forEach((value, type) -> assertRejected(value, type, value.getClass().getName()));
    assertRejected(
        Map.of(Pattern.compile("a"), 1),
        new TypeToken<Map<Pattern, Integer>>() {}.type(),
        "Pattern");
  }

  @Test
  void otherTypesAreRejectedByName() throws Exception {
    for (Object value :
        List.of(
            new GregorianCalendar(),
            new BitSet(),
            new LongAdder(),
            new DoubleAdder(),
            new AtomicIntegerArray(1),
            new StackTraceElement("a", "b", "c", 1),
            new IOException("a"),
            DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument(),
            MathContext.DECIMAL32,
            Clock.systemUTC(),
            JapaneseDate.of(2027, 1, 8),
            CharBuffer.wrap("a"),
            IntStream.of(1),
            Collections.emptyEnumeration(),
            String.class)) {
      assertRejected(value, value.getClass(), value.getClass().getName());
      assertRejected(() -> CODEC.encodeUntyped(value), value.getClass().getName());
    }
  }

  @Test
  void storedKeyCannotNameAClass() {
    assertUnreadable("{\"java.lang.String\":1}", new TypeToken<Map<Class<?>, Integer>>() {}.type());
  }

  @Test
  void typeThatAModuleWritesIsTrusted() {
    SimpleModule module =
        new SimpleModule().addSerializer(BitSet.class, ToStringSerializer.instance);
    Codec codec = new Codec(Serializer.json(builder -> builder.addModule(module)), LIMIT);
    assertThat(codec.encodeUntyped(Map.of("bits", new BitSet()))).isEqualTo("{\"bits\":\"{}\"}");
  }
}
