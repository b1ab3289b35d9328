package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.LIMIT;
import static org.dbos4j.internal.codec.CodecAssertions.assertFieldsRoundTrip;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;
import static org.dbos4j.internal.codec.CodecAssertions.assertRoundTrips;

import module java.base;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonManagedReference;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonProperty.Access;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.util.StdConverter;
import org.dbos4j.SerializationException;
import org.dbos4j.Serializer;
import org.dbos4j.TypeToken;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"UnusedVariable", "UnusedMethod", "JavaUtilDate"})
class AnnotationsTest {
  record Invoice(
      @JsonProperty(access = Access.WRITE_ONLY) String cardToken,
      @JsonProperty(access = Access.READ_ONLY) long cents) {}

  @JsonInclude(Include.NON_EMPTY)
  record Sparse(List<String> tags, String note) {}

  @JsonInclude(Include.NON_NULL)
  static class Initialized {
    String currency = "EUR";
  }

  @JsonIgnoreProperties("pin")
  static class Hidden {
    String password = "a";
    String pin = "b";
    String card = "c";

    @JsonIgnore
    public String getPassword() {
      return password;
    }

    @JsonProperty
    public String getCard() {
      return "****";
    }
  }

  record Due(@JsonFormat(pattern = "yyyy-MM-dd", timezone = "Europe/Paris") Date day) {}

  record Priced(@JsonFormat(shape = JsonFormat.Shape.STRING) BigDecimal amount) {}

  static final class Reverser extends StdConverter<String, String> {
    @Override
    public String convert(String text) {
      return new StringBuilder(text).reverse().toString();
    }
  }

  record Masked(@JsonSerialize(converter = Reverser.class) String card) {}

  record Encrypted(
      @JsonSerialize(converter = Reverser.class) @JsonDeserialize(converter = Reverser.class)
          String card) {}

  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  record Renamed(String cardToken, @JsonProperty("sum") long cents) {}

  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record Point(int x, int y) {}

  record Address(String city) {}

  static class Flat {
    @JsonUnwrapped Address address = new Address("Oslo");
  }

  static class Open {
    @JsonAnyGetter @JsonAnySetter Map<String, Object> extra = new LinkedHashMap<>();
  }

  static class Parent {
    @JsonManagedReference List<Child> children = new ArrayList<>();
  }

  static class Child {
    @JsonBackReference Parent parent;
  }

  @JsonDeserialize(builder = Built.Builder.class)
  static final class Built {
    private final int count;

    private Built(int count) {
      this.count = count;
    }

    static final class Builder {
      private int count;

      public Builder withCount(int value) {
        count = value;
        return this;
      }

      public Built build() {
        return new Built(count);
      }
    }
  }

  enum Status {
    @JsonProperty("paid")
    PAID
  }

  record Session(String user, @JsonIgnore String secret) {}

  record Computed(int net) {
    @JsonProperty
    public int getGross() {
      return net * 2;
    }
  }

  @JsonAutoDetect(fieldVisibility = Visibility.NONE, isGetterVisibility = Visibility.ANY)
  static class Toggle {
    boolean isActive;

    public boolean isActive() {
      return isActive;
    }

    public void setActive(boolean active) {
      isActive = active;
    }
  }

  record Defaulted(@JsonSetter(nulls = Nulls.AS_EMPTY) String note) {}

  record Scaled(long cents) {
    Scaled {
      cents *= 100;
    }
  }

  record Customer(@JsonValue String id, String name) {
    @JsonCreator
    static Customer of(String id) {
      return new Customer(id, "unknown");
    }
  }

  record Tagged<T>(T value, long cents) {
    Tagged {
      cents++;
    }
  }

  record Bounded<T extends Comparable<T>>(T value, Scaled price) {}

  record Copied(Set<String> names, Map<String, Integer> counts) {
    Copied {
      names = Set.copyOf(names);
      counts = Map.copyOf(counts);
    }
  }

  @Test
  void apiAnnotationsDoNotAffectStorage() {
    assertRoundTrips(new Invoice("tok_1", 1999), Invoice.class);
    assertRoundTrips(new Sparse(List.of(), ""), Sparse.class);
    assertRoundTrips(new Due(new Date(1_799_402_400_123L)), Due.class);
    assertRoundTrips(new Priced(new BigDecimal("1.10")), Priced.class);
    assertRoundTrips(new Masked("4321"), Masked.class);
    Initialized initialized = new Initialized();
    initialized.currency = null;
    assertFieldsRoundTrip(initialized);
    Hidden hidden = new Hidden();
    hidden.password = "x";
    hidden.pin = "y";
    hidden.card = "z";
    assertFieldsRoundTrip(hidden);
  }

  /// Each text is what release 0.1.0 writes, so either release reads the other's.
  @Test
  void honoredAnnotationsDetermineTheStoredText() {
    Open open = new Open();
    open.extra.put("zip", "0150");
    Parent parent = new Parent();
    parent.children.add(new Child());
    parent.children.getFirst().parent = parent;
    Map.of(
            new Renamed("t", 1),
            "{\"card_token\":\"t\",\"sum\":1}",
            new Encrypted("12"),
            "{\"card\":\"21\"}",
            new Built(1),
            "{\"count\":1}",
            Status.PAID,
            "\"paid\"",
            new Point(1, 2),
            "[1,2]",
            new Computed(2),
            "{\"net\":2,\"gross\":4}",
            new Flat(),
            "{\"city\":\"Oslo\"}",
            open,
            "{\"zip\":\"0150\"}",
            parent,
            "{\"children\":[{}]}")
        .forEach((value, text) -> {
          assertThat(CODEC.encode(value, value.getClass())).isEqualTo(text);
          assertFieldsRoundTrip(value);
        });
  }

  @Test
  void ignoredFieldIsNotStored() {
    assertThat(CODEC.roundTrip(new Session("ann", "secret"), Session.class))
        .isEqualTo(new Codec.Value("{\"user\":\"ann\"}", new Session("ann", null)));
  }

  @Test
  void textWrittenUnderIgnoredAnnotationsIsRead() {
    assertThat(CODEC.decode("{}", Sparse.class)).isEqualTo(new Sparse(null, null));
    assertThat(((Initialized) CODEC.decode("{}", Initialized.class)).currency).isEqualTo("EUR");
    assertThat(CODEC.decode("{\"cents\":1999}", Invoice.class)).isEqualTo(new Invoice(null, 1999));
    assertThat(CODEC.decode("{\"day\":\"2027-01-08\"}", Due.class))
        .isEqualTo(new Due(Date.from(Instant.parse("2027-01-07T23:00:00Z"))));
    assertThat(((Toggle) CODEC.decode("{\"active\":true}", Toggle.class)).isActive).isTrue();
    Type[] types = {Toggle.class, BigDecimal.class};
    assertThat(CODEC.decodeArguments("[{\"active\":true},1.10]", types))
        .hasSize(2)
        .endsWith(new BigDecimal("1.10"));
  }

  @Test
  void valueThatWouldChangeIsRejectedWithItsPath() {
    Map.of(
            new Defaulted(null), "$.note",
            new Scaled(5), "$.cents",
            new Customer("c1", "Ann"), "$.name")
        .forEach((value, path) -> {
          assertRejected(value, value.getClass(), value.getClass().getName(), path);
          assertRejected(() -> CODEC.encodeUntyped(Map.of("key", List.of(value))), path);
        });
    assertRejected(() -> CODEC.encodeUntyped(new Tagged<>(new Address("Oslo"), 1)), "$.cents");
    assertRejected(() -> CODEC.encodeUntyped(new Bounded<>("a", new Scaled(1))), "$.cents");
    assertRoundTrips(new Bounded<>("a", new Scaled(0)), new TypeToken<Bounded<String>>() {}.type());
  }

  @Test
  void rejectionDoesNotQuoteTheValue() {
    assertThatThrownBy(() -> CODEC.roundTrip(new Customer("c1", "s3cret"), Customer.class))
        .isInstanceOf(SerializationException.class)
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void constructorMayReorderSetsAndMaps() {
    Map<String, Integer> counts = new HashMap<>();
    IntStream.range(0, 200).forEach(i -> counts.put("name" + i, i));
    assertRoundTrips(new Copied(counts.keySet(), counts), Copied.class);
  }

  @Test
  void customizerSettingsAreVerified() {
    Codec codec =
        new Codec(
            Serializer.json(builder ->
                builder.defaultPropertyInclusion(
                    JsonInclude.Value.construct(Include.NON_EMPTY, Include.ALWAYS))),
            LIMIT);
    assertRejected(() -> codec.roundTrip(new Address(""), Address.class), "$.city");
  }
}
