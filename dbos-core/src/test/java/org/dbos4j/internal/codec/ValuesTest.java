package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.LIMIT;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;
import static org.dbos4j.internal.codec.CodecAssertions.assertRoundTrips;
import static org.dbos4j.internal.codec.CodecAssertions.assertUnreadable;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonValue;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.MonthDay;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Currency;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.dbos4j.Serializer;
import org.dbos4j.TypeToken;
import org.dbos4j.internal.codec.json.Scalars;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"UnusedVariable", "ArrayRecordComponent"})
class ValuesTest {
  enum Size {
    SMALL,
    LARGE {
      @Override
      public String toString() {
        return "big";
      }
    }
  }

  record Page(String url, int bytes) {
    public boolean isEmpty() {
      return bytes == 0;
    }

    public String getHost() {
      return URI.create(url).getHost();
    }
  }

  record Renamed(String url, int bytes) {}

  record Grown(String url, int bytes, long added, Optional<String> note, List<String> tags) {}

  record Evolved(@JsonAlias("url") String address, int bytes) {}

  @JsonIgnoreProperties("bytes")
  record Shrunk(String url) {}

  record Box<T>(T content) {}

  record Name(String value) {}

  record Token(@JsonValue String text) {
    @JsonCreator
    Token {}
  }

  static final class Account {
    private final String owner;
    private final long cents;

    Account(String name, long euros) {
      owner = "Dr " + name;
      cents = euros * 100;
    }

    public long getEuros() {
      return cents / 100;
    }
  }

  static final class Guarded {
    private final String id;
    private final transient Object lock = new Object();

    public Guarded(String id) {
      this.id = id;
    }
  }

  static class Bean {
    private List<String> tags = new ArrayList<>(List.of("default"));
    private int count = 3;
  }

  @Test
  void scalars() {
    for (Object value :
        List.of(
            0,
            Integer.MIN_VALUE,
            Long.MIN_VALUE,
            5L,
            true,
            false,
            'x',
            (short) 3,
            (byte) -1,
            "",
            "a,b",
            "\"\\\n",
            "é😀",
            "\0",
            "\ud800",
            "\\ud800\\\ud800",
            "x\udc00\ud800",
            0.1,
            -0.0,
            0.1f,
            Double.NaN,
            Double.NEGATIVE_INFINITY,
            Float.POSITIVE_INFINITY,
            new BigDecimal("1.500"),
            new BigDecimal("1E+3"),
            BigInteger.TEN.pow(2_000),
            new UUID(1, 2),
            URI.create("a:b"),
            URI.create(""),
            Currency.getInstance("EUR"),
            new byte[] {0, -1},
            new double[] {Double.NaN},
            Size.SMALL,
            OptionalInt.of(1))) {
      assertRoundTrips(value, value.getClass());
    }
    assertRoundTrips(Size.LARGE, Size.class);
    assertRoundTrips(Double.NaN, double.class);
    assertRoundTrips(Path.of("/a/b"), Path.class);
  }

  @Test
  void timesKeepTheirZonesAsValuesAndAsKeys() {
    ZonedDateTime overlap =
        ZonedDateTime.parse("2024-10-27T02:30:00.000000001+01:00[Europe/Paris]");
    for (Object value :
        List.of(
            overlap,
            overlap.withEarlierOffsetAtOverlap(),
            overlap.toOffsetDateTime(),
            overlap.toOffsetDateTime().toOffsetTime(),
            overlap.toInstant(),
            Instant.MAX,
            overlap.toLocalDate(),
            overlap.toLocalTime(),
            overlap.toLocalDateTime(),
            Duration.ofNanos(-1),
            Period.of(1, 2, 3),
            Year.of(12_345),
            YearMonth.of(2024, 2),
            MonthDay.of(2, 29),
            DayOfWeek.MONDAY,
            ZoneOffset.ofHours(2),
            Timestamp.from(overlap.toInstant()))) {
      assertRoundTrips(value, value.getClass());
    }
    assertRoundTrips(overlap.getZone(), ZoneId.class);
    assertRoundTrips(Map.of(overlap, 1), new TypeToken<Map<ZonedDateTime, Integer>>() {}.type());
  }

  @Test
  void recordsAndGenerics() {
    Page page = new Page("http://a", 1);
    assertThat(CODEC.encode(page, Page.class)).isEqualTo("{\"url\":\"http://a\",\"bytes\":1}");
    assertRoundTrips(page, Page.class);
    assertRoundTrips(new Name("n"), Name.class);
    assertRoundTrips(new Token("t"), Token.class);
    assertRoundTrips(new Page[] {page, null}, Page[].class);
    assertRoundTrips(List.of(page), new TypeToken<List<? extends Page>>() {}.type());
    assertRoundTrips(List.of(page), new TypeToken<Iterable<Page>>() {}.type());
    assertRoundTrips(Optional.of(page), new TypeToken<Optional<Page>>() {}.type());
    assertRoundTrips(Optional.empty(), new TypeToken<Optional<Page>>() {}.type());
    assertRoundTrips(new Box<>(List.of(page)), new TypeToken<Box<List<Page>>>() {}.type());
    assertRoundTrips(EnumSet.allOf(Size.class), new TypeToken<EnumSet<Size>>() {}.type());
  }

  @Test
  void mapKeys() {
    assertRoundTrips(Map.of(1L, "a"), new TypeToken<Map<Long, String>>() {}.type());
    assertRoundTrips(Map.of(Size.LARGE, "a"), new TypeToken<Map<Size, String>>() {}.type());
    assertRoundTrips(Map.of(new Page("u\0", 1), 2), new TypeToken<Map<Page, Integer>>() {}.type());
    assertRoundTrips(Map.of(List.of(1), 2), new TypeToken<Map<List<Integer>, Integer>>() {}.type());
    assertRoundTrips(
        Map.of("\ud800".repeat(60_000), 2), new TypeToken<Map<String, Integer>>() {}.type());
  }

  @Test
  void plainObjectsRoundTripFieldByField() {
    Bean bean = new Bean();
    bean.tags = List.of("a");
    for (Object value : List.of(new Account("Who", 2), bean)) {
      assertThat(CODEC.roundTrip(value, value.getClass()).value())
          .isNotSameAs(value)
          .usingRecursiveComparison()
          .isEqualTo(value);
    }
    Guarded guarded = (Guarded) CODEC.roundTrip(new Guarded("g"), Guarded.class).value();
    assertThat(guarded.id).isEqualTo("g");
    assertThat(guarded.lock).isNotNull();
    assertThat(((Bean) CODEC.decode("{}", Bean.class)).count).isEqualTo(3);
  }

  @Test
  void setsAndMapsKeepTheStoredOrder() {
    for (Type type :
        List.of(
            new TypeToken<Set<String>>() {}.type(), new TypeToken<HashSet<String>>() {}.type())) {
      assertThat(CODEC.decode("[\"c\",\"a\",\"b\"]", type)).hasToString("[c, a, b]");
    }
    for (Type type : List.of(new TypeToken<HashMap<String, Integer>>() {}.type(), Object.class)) {
      assertThat(CODEC.decode("{\"c\":1,\"a\":2}", type)).hasToString("{c=1, a=2}");
    }
  }

  @Test
  void nullAndVoid() {
    assertThat(CODEC.roundTrip(null, Page.class)).isEqualTo(new Codec.Value(null, null));
    assertThat(CODEC.encode("ignored", void.class)).isNull();
    assertThat(CODEC.decode("@gone:x", Void.class)).isNull();
    assertThat(CODEC.decode(null, new TypeToken<Optional<Page>>() {}.type()))
        .isEqualTo(Optional.empty());
    assertThat(CODEC.decode(CODEC.encodeUntyped(null), Page.class)).isNull();
    assertUnreadable(null, int.class);
    assertUnreadable("null", int.class);
    assertUnreadable("{\"bytes\":null}", Page.class);
  }

  @Test
  void classesMayChange() {
    String stored = CODEC.encode(new Page("u", 1), Page.class);
    assertThat(CODEC.decode(stored, Renamed.class)).isEqualTo(new Renamed("u", 1));
    assertThat(CODEC.decode(stored, Grown.class))
        .isEqualTo(new Grown("u", 1, 0, Optional.empty(), null));
    assertThat(CODEC.decode(stored, Evolved.class)).isEqualTo(new Evolved("u", 1));
    assertThat(CODEC.decode(stored, Shrunk.class)).isEqualTo(new Shrunk("u"));
  }

  @Test
  void wrongTypeIsRejected() {
    for (String stored :
        List.of("\"1\"", "1.5", "1.0", "true", "[1]", "2147483648", "01", "1 2", "", "-", "\"\"")) {
      assertUnreadable(stored, int.class);
    }
    for (Type type :
        List.of(
            String.class,
            boolean.class,
            Size.class,
            Instant.class,
            URI.class,
            Name.class,
            Page.class,
            char.class)) {
      assertUnreadable("1", type);
    }
    for (Type type :
        List.of(
            Name.class,
            Guarded.class,
            Account.class,
            Size.class,
            UUID.class,
            double.class,
            BigDecimal.class)) {
      assertUnreadable("\"12\"", type);
    }
    assertUnreadable("{\"value\":\"n\"}", Page.class);
    assertUnreadable("{\"value\":\"n\"}", Account.class);
    assertUnreadable("[1]", new TypeToken<List<String>>() {}.type());
    assertUnreadable("\"java.lang.String\"", Class.class);
  }

  @Test
  void argumentsAreAPlainArray() {
    Type[] types = {String.class, int.class};
    assertThat(CODEC.encodeArguments(new Object[] {"a", 1}, types)).isEqualTo("[\"a\",1]");
    assertThat(CODEC.decodeArguments(" [ null, 1 ] ", types)).containsExactly(null, 1);
    assertThat(CODEC.encodeArguments(new Object[0], new Type[0])).isEqualTo("[]");
    assertRejected(() -> CODEC.decodeArguments("[\"a\"]", types), "Expected 2", "found 1");
    assertRejected(() -> CODEC.decodeArguments("[\"a\",1,{}]", types), "found 3");
    assertRejected(() -> CODEC.decodeArguments("[1]", new Type[0]), "found 1");
    assertRejected(() -> CODEC.decodeArguments("[\"a\",\"b\"]", types), "argument 2, int");
    assertRejected(() -> CODEC.decodeArguments("[\"a\",1", types), "arguments");
    assertRejected(() -> CODEC.decodeArguments("{}", types), "array");
    assertRejected(() -> CODEC.encodeArguments(new Object[] {"a", null}, types), "int");
  }

  @Test
  void scalarFastPathAgreesWithJackson() {
    Codec jackson = new Codec(Serializer.json(builder -> {}), LIMIT);
    String[] pieces = {
      "1",
      "0",
      "-",
      "\"",
      "\"",
      ",",
      ",",
      "true",
      "false",
      "\\",
      " ",
      "a",
      "2147483648",
      "é",
      "null",
      "]"
    };
    Type[] scalars = {int.class, Long.class, boolean.class, String.class};
    Random random = new Random(1);
    int read = 0;
    for (int i = 0; i < 5_000; i++) {
      StringBuilder built = new StringBuilder();
      random
          .ints(1 + random.nextInt(4), 0, pieces.length)
          .forEach(piece -> built.append(pieces[piece]));
      String text = built.toString();
      Type[] types =
          random
              .ints(1 + random.nextInt(2), 0, scalars.length)
              .mapToObj(n -> scalars[n])
              .toArray(Type[]::new);
      Object[] quick = Scalars.readAll("[" + text + "]", types);
      if (quick != null) {
        read++;
        assertThat(quick).isEqualTo(jackson.decodeArguments("[" + text + "]", types));
        assertThat(CODEC.encodeArguments(quick, types))
            .isEqualTo(jackson.encodeArguments(quick, types));
      }
      assertThat(CODEC.encode(text, String.class)).isEqualTo(jackson.encode(text, String.class));
    }
    assertThat(read).isGreaterThan(20);
  }
}
