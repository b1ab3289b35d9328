package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;
import static org.dbos4j.internal.codec.CodecAssertions.assertRoundTrips;
import static org.dbos4j.internal.codec.CodecAssertions.assertUnreadable;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dbos4j.TypeToken;
import org.dbos4j.internal.codec.json.Classes;
import org.junit.jupiter.api.Test;

class SealedTypesTest {
  sealed interface Payment {}

  sealed interface Electronic extends Payment {}

  record Card(String number, BigDecimal amount) implements Electronic {}

  record Transfer(String number, BigDecimal amount) implements Electronic {}

  record Free() implements Payment {}

  record Split(List<Payment> parts, Payment rest) implements Payment {}

  record Carrying(Object extra) implements Payment {}

  static final class Unknown implements Payment {}

  enum Coupon implements Payment {
    SPRING,
    FALL {}
  }

  enum Voucher implements Payment {
    SPRING
  }

  interface Bank {
    record Declined() implements Payment {}
  }

  interface Shop {
    record Declined() implements Payment {}
  }

  @JsonTypeName("Cheque")
  record Check(int number) implements Payment {}

  sealed interface Result<T> {}

  record Ok<T>(T value) implements Result<T> {}

  record Failed<T>(String why) implements Result<T> {}

  static sealed class Animal {
    int legs = 4;
  }

  static non-sealed class Dog extends Animal {
    String name = "Rex";
  }

  static class Puppy extends Dog {
    int weeks;
  }

  private static final Card CARD = new Card("4", new BigDecimal("1.10"));
  private static final List<Payment> ALL =
      List.of(
          CARD,
          new Transfer("4", BigDecimal.ONE),
          new Free(),
          Coupon.SPRING,
          Coupon.FALL,
          Voucher.SPRING,
          new Bank.Declined(),
          new Shop.Declined(),
          new Check(1),
          new Split(List.of(CARD, Coupon.FALL), new Split(List.of(), new Free())));

  @Test
  void membersReadAsTheSealedTypeAndAsTheirOwn() {
    for (Payment payment : ALL) {
      assertRoundTrips(payment, Payment.class);
      assertRoundTrips(payment, Classes.of(payment));
      assertRoundTrips(
          Map.of(payment, Optional.of(payment)),
          new TypeToken<Map<Payment, Optional<Payment>>>() {}.type());
    }
    assertRoundTrips(CARD, Electronic.class);
    assertRoundTrips(ALL, new TypeToken<List<Payment>>() {}.type());
    assertRoundTrips(List.of(CARD), new TypeToken<List<Card>>() {}.type());
    assertRoundTrips(Map.of(Coupon.FALL, 1), new TypeToken<Map<Coupon, Integer>>() {}.type());
    assertThat(CODEC.roundTrip(new Unknown(), Payment.class).value()).isInstanceOf(Unknown.class);
  }

  @Test
  void genericMembers() {
    Type type = new TypeToken<Result<List<Card>>>() {}.type();
    assertRoundTrips(new Ok<>(List.of(CARD)), type);
    assertRoundTrips(new Failed<>("no"), type);
    assertRoundTrips(new Ok<>(5L), new TypeToken<Result<Long>>() {}.type());
  }

  @Test
  void sealedClasses() {
    assertThat(CODEC.roundTrip(new Animal(), Animal.class).value())
        .isExactlyInstanceOf(Animal.class);
    assertThat(CODEC.roundTrip(new Dog(), Animal.class).value()).isExactlyInstanceOf(Dog.class);
    assertRejected(new Puppy(), Animal.class, "Puppy");
    assertRejected(new Puppy(), Dog.class, "Puppy");
  }

  @Test
  void aMembersFieldsAreChecked() {
    assertRoundTrips(new Carrying("text"), Payment.class);
    assertRejected(new Carrying(CARD), Payment.class, "Card");
  }

  @Test
  void theStoredFormCanBeWrittenInSql() {
    assertThat(CODEC.encode(CARD, Payment.class))
        .isEqualTo("{\"@type\":\"Card\",\"number\":\"4\",\"amount\":1.10}");
    assertThat(CODEC.encode(Coupon.FALL, Payment.class)).isEqualTo("[\"Coupon\",\"FALL\"]");
    assertThat(CODEC.encode(new Check(1), Payment.class)).contains("Cheque");
    assertThat(CODEC.decode("{\"amount\":1.10,\"@type\":\"Card\",\"number\":\"4\"}", Payment.class))
        .isEqualTo(CARD);
    assertThat(CODEC.decode("{\"amount\":1.10,\"number\":\"4\"}", Card.class)).isEqualTo(CARD);
    assertThat(CODEC.decode("\"FALL\"", Coupon.class)).isEqualTo(Coupon.FALL);
    assertThat(CODEC.decode("{\"@type\":\"OldName\",\"amount\":1.10,\"number\":\"4\"}", Card.class))
        .isEqualTo(CARD);
  }

  @Test
  void aNameChoosesOnlyAmongTheMembers() {
    assertRejected(
        () -> CODEC.decode("{\"@type\":\"java.util.ArrayList\"}", Payment.class),
        "Card",
        "Transfer");
    assertUnreadable(CODEC.encodeUntyped(CARD), Transfer.class);
    assertUnreadable(CODEC.encodeUntyped(new Free()), Electronic.class);
    assertUnreadable(CODEC.encodeUntyped(Coupon.SPRING), Voucher.class);
    assertUnreadable(CODEC.encodeUntyped(new Failed<>("no")), Payment.class);
    for (String stored : List.of("{}", "1", "\"Card\"", "true", "[]")) {
      assertUnreadable(stored, Payment.class);
      assertUnreadable(stored.replace("{}", "{\"a\":1}"), Card.class);
    }
  }
}
