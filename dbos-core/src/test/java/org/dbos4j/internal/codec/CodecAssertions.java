package org.dbos4j.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Type;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.dbos4j.SerializationException;
import org.dbos4j.Serializer;

/// Assertions that the codec's tests share.
final class CodecAssertions {
  static final int LIMIT = 64 << 20;
  static final Codec CODEC = new Codec(Serializer.json(), LIMIT);

  private CodecAssertions() {}

  /// As a result, as an argument, and without a declared type.
  static void assertRoundTrips(Codec codec, Object value, Type type) {
    Codec.Value roundTripped = codec.roundTrip(value, type);
    assertStorableInPostgres(roundTripped.text());
    assertThat(roundTripped.value()).isEqualTo(value);
    assertThat(codec.decode(roundTripped.text(), type)).isEqualTo(value);
    assertThat(codec.decode(codec.encodeUntyped(value), type)).isEqualTo(value);

    Object[] args = {value, 7};
    Type[] types = {type, int.class};
    assertThat(codec.decodeArguments(codec.encodeArguments(args, types), types)).isEqualTo(args);
    assertThat(codec.decodeArguments(codec.encodeUntypedArguments(args), types)).isEqualTo(args);
  }

  static void assertRoundTrips(Object value, Type type) {
    assertRoundTrips(CODEC, value, type);
  }

  /// For a class that does not override `equals`.
  static void assertFieldsRoundTrip(Object value) {
    Class<?> type = value.getClass();
    assertThat(CODEC.roundTrip(value, type).value()).usingRecursiveComparison().isEqualTo(value);
    assertThat(CODEC.decode(CODEC.encodeUntyped(value), type))
        .usingRecursiveComparison()
        .isEqualTo(value);
  }

  static void assertStorableInPostgres(String text) {
    assertThat(text).doesNotContain("\0").isEqualTo(new String(text.getBytes(UTF_8), UTF_8));
  }

  static void assertRejected(ThrowingCallable call, String... expectedMessageParts) {
    assertThatThrownBy(call)
        .isInstanceOf(SerializationException.class)
        .hasMessageContainingAll(expectedMessageParts);
  }

  static void assertRejected(Object value, Type type, String... expectedMessageParts) {
    assertRejected(() -> CODEC.roundTrip(value, type), expectedMessageParts);
    assertRejected(
        () -> CODEC.encodeArguments(new Object[] {value}, new Type[] {type}), expectedMessageParts);
  }

  static void assertUnreadable(String stored, Type type) {
    assertRejected(() -> CODEC.decode(stored, type), type.getTypeName());
  }
}
