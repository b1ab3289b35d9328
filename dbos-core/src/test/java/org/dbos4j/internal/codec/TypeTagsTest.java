package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;
import static org.dbos4j.internal.codec.CodecAssertions.assertRoundTrips;
import static org.dbos4j.internal.codec.CodecAssertions.assertUnreadable;

import module java.base;

import com.fasterxml.jackson.databind.JsonNode;
import java.sql.Time;
import java.sql.Timestamp;
import org.dbos4j.TypeToken;
import org.junit.jupiter.api.Test;

@SuppressWarnings("JavaUtilDate")
class TypeTagsTest {
  private static final Type ROW = new TypeToken<Map<String, Object>>() {}.type();

  record Holder(Object value, Number number, Serializable serializable) {}

  record Order(UUID id, long cents) {}

  record Message(long id, Map<String, Object> data) implements Envelope {}

  sealed interface Envelope {}

  @SuppressWarnings("ArrayRecordComponent")
  record Measurement(float ratio, long[] counts, BigDecimal price, JsonNode tree) {}

  record Price(BigDecimal amount) {}

  sealed interface Payment {}

  record Card(long number) implements Payment {}

  @Test
  void scalarKeepsItsClass() {
    for (Object value :
        List.of(
            5,
            5L,
            Long.MAX_VALUE,
            (short) 5,
            (byte) 5,
            0.1f,
            Float.NaN,
            0.1,
            '"',
            BigInteger.TEN,
            BigInteger.TEN.pow(30),
            new BigDecimal("19.90"),
            new BigDecimal("1E+3"),
            new UUID(1, 2),
            URI.create("a:b"),
            Instant.EPOCH,
            LocalDate.EPOCH,
            OffsetDateTime.MAX,
            Duration.ZERO,
            new Date(1),
            java.sql.Date.valueOf("2027-01-08"),
            new Time(1),
            new Timestamp(1))) {
      assertRoundTrips(Map.of("column", value, "nested", List.of(Map.of("a", value))), ROW);
      assertRoundTrips(new Holder(value, 5L, (Serializable) value), Holder.class);
      assertThat(CODEC.roundTrip(value, Object.class).value()).isEqualTo(value);
    }
    assertThat(CODEC.roundTrip(new byte[] {1}, Object.class).value()).isEqualTo(new byte[] {1});
  }

  @Test
  void onlyAmbiguousScalarsAreTagged() {
    assertThat(CODEC.encode(List.of(1, 1L << 40, "a", 1.5, 5L), Object.class))
        .isEqualTo("[1,1099511627776,\"a\",1.5,{\"@dbos.Long\":5}]");
    assertThat(CODEC.encode(Map.of("a", 5L), new TypeToken<Map<String, Long>>() {}.type()))
        .isEqualTo("{\"a\":5}");
    assertThat(CODEC.encodeUntyped(List.of(List.of(5L)))).isEqualTo("[[5]]");
    assertThat(CODEC.decode("[5,1.10]", Object.class)).isEqualTo(List.of(5, 1.1));
  }

  @Test
  void mapWithoutADeclaredTypeIsReadAsTheReceiverDeclares() {
    UUID id = new UUID(1, 2);
    Map<String, Object> map = Map.of("id", id, "cents", 5L);
    Type[] types = {Order.class, ROW};
    assertThat(CODEC.decodeArguments(CODEC.encodeUntypedArguments(new Object[] {map, map}), types))
        .containsExactly(new Order(id, 5), map);
    JsonNode tree = (JsonNode) CODEC.decode(CODEC.encodeUntyped(map), JsonNode.class);
    assertThat(tree.get("cents").longValue()).isEqualTo(5);
    assertRoundTrips(Map.of("a", new Card(1)), new TypeToken<Map<String, Payment>>() {}.type());
    assertRoundTrips(Map.of(List.of(5L), 1), new TypeToken<Map<List<Long>, Integer>>() {}.type());
  }

  @Test
  void tagChoosesOnlyAmongTheFixedClasses() {
    for (String key : List.of("@dbos.File", "@dbos.java.io.File", "@class", "@type")) {
      assertRoundTrips(Map.of(key, "java.io.File"), Object.class);
    }
    assertUnreadable("{\"@dbos.UUID\":\"" + new UUID(1, 2) + "\"}", Number.class);
  }

  @Test
  void mapThatLooksLikeATagIsRejected() {
    assertRejected(Map.of("@dbos.Long", 5), Object.class, "@dbos.Long");
    assertRejected(Map.of("a", Map.of("@dbos.Long", 5)), ROW, "java.lang.Long");
    assertRejected(() -> CODEC.encodeUntyped(Map.of("@dbos.Long", 5)), "@dbos.Long");
  }

  @Test
  void onlyRedundantTagsAreUnwrapped() {
    Map<String, Object> data =
        Map.of(
            "price", new BigDecimal("1.123456789012345678"),
            "fee", new BigDecimal("0.10"),
            "items", List.of(5L, Map.of(), 5, 0.1, 0.1f, new UUID(1, 2), "a", Instant.EPOCH));
    Map<String, Object> map = new LinkedHashMap<>(Map.of("id", 5L, "data", data));
    assertThat(CODEC.decode(CODEC.encodeUntyped(map), Message.class))
        .isEqualTo(new Message(5, data));
    Type[] types = {Message.class};
    assertThat(CODEC.decodeArguments(CODEC.encodeUntypedArguments(new Object[] {map}), types))
        .containsExactly(new Message(5, data));
    // Jackson buffers the properties that precede the subtype's name.
    map.put("@type", "Message");
    assertThat(CODEC.decode(CODEC.encodeUntyped(map), Envelope.class))
        .isEqualTo(new Message(5, data));
  }

  @Test
  void unwrappedScalarIsExact() {
    BigDecimal price = new BigDecimal("1.123456789012345678");
    Map<String, Object> map =
        Map.of("ratio", 7.038531e-26f, "counts", List.of(5L), "price", price, "tree", price);
    Measurement copy = (Measurement) CODEC.decode(CODEC.encodeUntyped(map), Measurement.class);
    assertThat(copy.ratio()).isEqualTo(7.038531e-26f);
    assertThat(copy.counts()).containsExactly(5);
    assertThat(copy.price()).isEqualTo(price);
    assertThat(copy.tree().decimalValue()).isEqualTo(price);
    assertUnreadable(CODEC.encodeUntyped(Map.of("cents", new BigDecimal("19.99"))), Order.class);
    assertUnreadable("{\"cents\":{\"@dbos.Long\":5,\"a\":1}}", Order.class);
  }

  @Test
  void decimalThatADoubleWouldRoundKeepsItsDigitsAsObject() {
    for (String text :
        List.of("1.123456789012345678", "-1.123456789012345678E-30", "1E+400", "1E-400")) {
      BigDecimal amount = new BigDecimal(text);
      assertThat(CODEC.decode(CODEC.encodeUntyped(List.of(amount)), Object.class))
          .isEqualTo(List.of(amount));
      assertThat(CODEC.decode(CODEC.encode(new Price(amount), Price.class), ROW))
          .isEqualTo(Map.of("amount", amount));
      String stored = CODEC.encodeUntyped(amount);
      assertThat(((JsonNode) CODEC.decode(stored, JsonNode.class)).decimalValue())
          .isEqualTo(amount);
      assertRoundTrips(amount, BigDecimal.class);
    }
    assertThat(CODEC.encodeUntyped(List.of(new BigDecimal("19.90")))).isEqualTo("[19.90]");
    // What release 0.1.0 stored, and how it read it.
    assertThat(CODEC.decode("1.123456789012345678", Object.class)).isEqualTo(1.1234567890123457);
  }
}
