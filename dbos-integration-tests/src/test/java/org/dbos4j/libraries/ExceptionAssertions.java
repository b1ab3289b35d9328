package org.dbos4j.libraries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.dbos4j.Serializer;
import org.dbos4j.internal.codec.Codec;

/// Stores and rebuilds the exceptions that libraries throw, as a step's checkpoint does.
final class ExceptionAssertions {
  /// The credential that every request of these tests carries.
  static final String CREDENTIAL = "credential-of-the-request";

  private static final Codec CODEC = new Codec(Serializer.json(), 1 << 20);

  private ExceptionAssertions() {}

  /// Returns the rebuilt exception of `call`. Asserts that it has the classes and messages of the
  /// original and its causes, also after it is stored again as a workflow's outcome.
  static <T extends Throwable> T assertRoundTrips(Class<T> expectedType, ThrowingCallable call) {
    Throwable original = catchThrowable(call);
    assertThat(original).isInstanceOf(expectedType);
    Throwable copy = original;
    for (int i = 0; i < 2; i++) {
      String stored = CODEC.encodeError(copy);
      assertThat(stored).doesNotContain(CREDENTIAL);
      assertThat(Codec.describeError(stored)).startsWith(original.getClass().getName());
      copy = CODEC.decodeErrorExactly(stored, ExceptionAssertions.class.getClassLoader());
      assertThat(describeChain(copy)).isEqualTo(describeChain(original));
    }
    return expectedType.cast(copy);
  }

  /// Returns the exact class and the message of `error` and of each cause.
  static List<String> describeChain(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
        .map(link -> link.getClass().getName() + ": " + link.getMessage())
        .toList();
  }
}
