package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;

import java.io.IOException;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import org.dbos4j.SerializationException;
import org.junit.jupiter.api.Test;

/// Damaged stored text is either read or rejected with a [SerializationException].
class ReadersFuzzTest {
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 1500);
  private static final List<String> PIECES =
      List.of(
          "null",
          "true",
          "-1",
          "1e999",
          "9".repeat(30),
          "\"\"",
          "\"",
          "\\",
          "\\u0000",
          "\\ud800",
          "[]",
          "{}",
          "[null]",
          "[".repeat(2000),
          ",",
          ":",
          "@",
          "\"java.lang.Object\"",
          "😀");

  sealed interface Shape {}

  record Circle(double radius) implements Shape {}

  record Group(List<Shape> members) implements Shape {}

  record Sample(
      Shape shape,
      Optional<Instant> at,
      Map<UUID, Duration> times,
      BigDecimal amount,
      Thread.State state,
      long count) {}

  static class Declined extends Exception {
    private static final long serialVersionUID = 1;
    final int code;

    Declined(int code, Throwable cause) {
      super("declined", cause);
      this.code = code;
    }
  }

  private static final Sample SAMPLE =
      new Sample(
          new Group(List.of(new Circle(1.5), new Group(List.of()))),
          Optional.of(Instant.EPOCH),
          Map.of(new UUID(1, 2), Duration.ofMillis(3)),
          new BigDecimal("1.50"),
          Thread.State.NEW,
          7);

  @Test
  void values() {
    fuzz(CODEC.encode(SAMPLE, Sample.class), text -> CODEC.decode(text, Sample.class));
  }

  @Test
  void arguments() {
    Type[] types = {int.class, String.class, boolean.class};
    String stored = CODEC.encodeArguments(new Object[] {12, "a few words", true}, types);
    fuzz(stored, text -> CODEC.decodeArguments(text, types));
  }

  @Test
  void exceptions() {
    Throwable error = new Declined(3, new SQLException("refused", "08006"));
    error.addSuppressed(new IOException("closed"));
    StackTraceElement[] trace = {new StackTraceElement("a.B", "c", "B.java", 4)};
    List.of(error, error.getCause(), error.getSuppressed()[0]).forEach(e -> e.setStackTrace(trace));
    ClassLoader loader = getClass().getClassLoader();
    fuzz(
        CODEC.encodeError(error),
        text -> {
          assertThat(Codec.describeError(text)).isNotNull();
          assertThat(CODEC.decodeError(text, loader)).isNotNull();
          var _ = CODEC.decodeErrorExactly(text, loader);
        });
  }

  private static void fuzz(String stored, Consumer<String> reader) {
    Random random = new Random(SEED);
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String text = damage(stored, random);
      text = random.nextInt(3) == 0 ? damage(text, random) : text;
      try {
        reader.accept(text);
      } catch (SerializationException expected) {
        refused++;
      } catch (RuntimeException | Error e) {
        throw new AssertionError("Seed " + SEED + " broke the reader with " + text, e);
      }
    }
    assertThat(refused).as("Some is refused and some is read").isBetween(1, ROUNDS - 1);
  }

  /// Half the time it replaces a whole token, which leaves JSON that reaches deep into a reader.
  private static String damage(String text, Random random) {
    String piece = PIECES.get(random.nextInt(PIECES.size()));
    String[] tokens = text.split("(?<=[,:\\[{])|(?=[,:\\]}])");
    if (random.nextBoolean()) {
      tokens[random.nextInt(tokens.length)] = piece;
      return String.join("", tokens);
    }
    int from = random.nextInt(text.length() + 1);
    int to = Math.min(text.length(), from + random.nextInt(20));
    return text.substring(0, from) + (random.nextBoolean() ? piece : "") + text.substring(to);
  }
}
