package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.assertFieldsRoundTrip;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;

import module java.base;

import kotlin.Metadata;
import kotlin.jvm.internal.DefaultConstructorMarker;
import kotlin.jvm.internal.Intrinsics;
import org.junit.jupiter.api.Test;

/// These classes have the fields and constructors that the Kotlin compiler emits, which keeps that
/// compiler out of the build.
@SuppressWarnings({"UnusedVariable", "UnusedMethod"})
class KotlinClassesTest {
  /// `class Price(val cents: Long, val label: String, val currency: String = "EUR", val units: Int
  /// = 1, val note: String?) { val tags = listOf(currency) }`
  @Metadata
  static final class Price {
    private final long cents;
    private final String label;
    private final String currency;
    private final int units;
    private final String note;
    private final List<String> tags;

    public Price(long cents, String label, String currency, int units, String note) {
      Intrinsics.checkNotNullParameter(label, "label");
      Intrinsics.checkNotNullParameter(currency, "currency");
      this.cents = cents;
      this.label = label;
      this.currency = currency;
      this.units = units;
      this.note = note;
      this.tags = List.of(currency);
    }

    Price(
        long cents,
        String label,
        String currency,
        int units,
        String note,
        int mask,
        DefaultConstructorMarker marker) {
      this(cents, label, (mask & 4) != 0 ? "EUR" : currency, (mask & 8) != 0 ? 1 : units, note);
    }
  }

  /// `class Total(net: Long, val currency: String) { val gross = net * 2 }`
  @Metadata
  static final class Total {
    private final String currency;
    private final long gross;

    public Total(long net, String currency) {
      this.currency = currency;
      this.gross = net * 2;
    }
  }

  @Test
  void addedPropertyHasItsDefault() {
    assertThat(CODEC.decode("{\"cents\":5,\"label\":\"a\"}", Price.class))
        .usingRecursiveComparison()
        .isEqualTo(new Price(5, "a", "EUR", 1, null));
  }

  @Test
  void storedPropertyOverridesItsDefault() {
    assertFieldsRoundTrip(new Price(5, "a", "USD", 0, null));
    assertFieldsRoundTrip(new Total(5, "USD"));
  }

  @Test
  void addedPropertyWithoutAKnownDefaultIsRejectedByName() {
    assertRejected(
        () -> CODEC.decode("{\"cents\":5}", Price.class), "parameter label", "Price", "default");
    assertRejected(() -> CODEC.decode("{\"gross\":5}", Total.class), "[currency]", "Total");
  }
}
