package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.assertFieldsRoundTrip;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;
import static org.dbos4j.internal.codec.CodecAssertions.assertRoundTrips;

import module java.base;

import org.junit.jupiter.api.Test;

@SuppressWarnings("UnusedVariable")
class ConstantsTest {
  sealed interface Decision {}

  /// What Kotlin emits for `object Approved : Decision`.
  static final class Approved implements Decision {
    static final Approved INSTANCE = new Approved();

    private Approved() {}
  }

  record Declined() implements Decision {
    static final Decision DECLINED = new Declined();
  }

  static final class Registry {
    private final List<String> names = new ArrayList<>();

    private Registry() {
      if (Holder.INSTANCE != null) {
        throw new IllegalStateException("already created");
      }
    }

    private static final class Holder {
      static final Registry INSTANCE = new Registry();
    }
  }

  static final class Tier {
    static final Tier GOLD = new Tier("gold");
    static final Tier SILVER = new Tier("silver");
    private final String name;

    Tier(String name) {
      this.name = name;
    }
  }

  static final class Direction {
    static final Direction UP = new Direction();
    static final Direction DOWN = new Direction();

    private Direction() {}
  }

  static final class Cart {
    static final Cart EMPTY = new Cart();
    final List<String> items = new ArrayList<>();
  }

  static final class ValidationResult {
    static final ValidationResult OK = new ValidationResult(List.of());
    static final ValidationResult EMPTY_CART = new ValidationResult(List.of("empty cart"));
    private final List<String> errors;

    private ValidationResult(List<String> errors) {
      this.errors = errors;
    }
  }

  static final class Report {
    static final Report BLANK = new Report();
    private final List<String> lines = new ArrayList<>();

    private Report() {}
  }

  record Review(Decision decision, Map<Tier, List<Decision>> history) {}

  @Test
  void singletonsAndConstantsKeepTheirIdentity() {
    for (Object constant :
        List.of(
            Approved.INSTANCE,
            Declined.DECLINED,
            Registry.Holder.INSTANCE,
            Tier.GOLD,
            Tier.SILVER,
            ValidationResult.OK,
            ValidationResult.EMPTY_CART,
            kotlin.Unit.INSTANCE)) {
      Class<?> type = constant.getClass();
      assertThat(CODEC.roundTrip(constant, type).value()).isSameAs(constant);
      assertThat(CODEC.decode(CODEC.encodeUntyped(constant), type)).isSameAs(constant);
    }
    assertThat(CODEC.decode("{\"@type\":\"Approved\"}", Decision.class))
        .isSameAs(Approved.INSTANCE);
    assertRoundTrips(
        new Review(Approved.INSTANCE, Map.of(Tier.GOLD, List.of(Approved.INSTANCE))), Review.class);
    assertFieldsRoundTrip(new Tier("bronze"));
    assertFieldsRoundTrip(new ValidationResult(List.of("expired card")));
  }

  @Test
  void constantThatItsFieldsDoNotIdentifyIsRejected() {
    assertRejected(Direction.UP, Direction.class, "Direction", "identity");
    assertRejected(Direction.DOWN, Direction.class, "Direction", "identity");
  }

  @Test
  void mutableConstantNeverReplacesAValue() {
    assertThat(CODEC.roundTrip(new Cart(), Cart.class).value()).isNotSameAs(Cart.EMPTY);
    assertThat(CODEC.roundTrip(new Report(), Report.class).value()).isNotSameAs(Report.BLANK);
    assertRejected(Report.BLANK, Report.class, "Report", "identity");
  }
}
