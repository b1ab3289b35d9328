package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;
import static org.dbos4j.internal.codec.CodecAssertions.assertStorableInPostgres;

import java.io.IOException;
import java.io.InvalidClassException;
import java.io.UncheckedIOException;
import java.io.WriteAbortedException;
import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.net.HttpRetryException;
import java.net.URISyntaxException;
import java.nio.charset.MalformedInputException;
import java.nio.charset.UnmappableCharacterException;
import java.nio.charset.UnsupportedCharsetException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.text.ParseException;
import java.time.format.DateTimeParseException;
import java.util.IllegalFormatConversionException;
import java.util.List;
import java.util.Map;
import java.util.MissingFormatArgumentException;
import java.util.MissingResourceException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.dbos4j.DBOSException;
import org.dbos4j.SerializationException;
import org.dbos4j.Serializer;
import org.junit.jupiter.api.Test;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

@SuppressWarnings({"serial", "UnusedVariable", "OverrideThrowableToString"})
class ExceptionsTest {
  private static final ClassLoader LOADER = ExceptionsTest.class.getClassLoader();
  private static final AtomicInteger INITIALIZED = new AtomicInteger();

  static class Declined extends Exception {
    private final BigDecimal amount;
    final List<String> reasons = List.of("funds");

    Declined(BigDecimal amount) {
      super("Declined " + amount);
      this.amount = amount;
    }
  }

  static class Decorated extends Declined {
    final double code = Math.log(-1);

    Decorated() {
      super(BigDecimal.TEN);
    }

    @Override
    public String getMessage() {
      return super.getMessage() + " [" + code + "]";
    }
  }

  static class Wrapping extends DBOSException {
    final String workflowId;
    final IOException original;
    final Throwable other = new Error("other");

    Wrapping(String workflowId, IOException original) {
      super(workflowId + " failed", original);
      this.workflowId = workflowId;
      this.original = original;
    }
  }

  static class Busy extends Exception {
    final Thread owner = Thread.currentThread();

    Busy() {
      super("in use");
    }
  }

  static class Fragile extends Exception {
    final transient StringBuilder text = new StringBuilder("fragile");
    final transient Throwable reason = new IOException("reason");

    @Override
    public String getMessage() {
      return text.toString();
    }

    @Override
    public synchronized Throwable getCause() {
      return reason;
    }
  }

  static final class FinalFragile extends Exception {
    final Thread owner = Thread.currentThread();

    @Override
    public String getMessage() {
      return owner.getName();
    }
  }

  static class Broken extends Exception {
    @Override
    public String getMessage() {
      throw new IllegalStateException();
    }
  }

  static class NoException {
    static {
      INITIALIZED.incrementAndGet();
    }
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> T copyOf(T error) {
    Throwable copy = trip(error);
    assertThat(copy).isExactlyInstanceOf(error.getClass());
    assertThat(copy.getMessage()).isEqualTo(error.getMessage());
    return (T) copy;
  }

  private static Throwable trip(Throwable error) {
    String stored = CODEC.encodeError(error);
    assertStorableInPostgres(stored);
    return CODEC.decodeErrorExactly(stored, LOADER);
  }

  @Test
  void keepsTypeMessageFieldsCauseSuppressedAndStack() {
    Declined error = new Declined(new BigDecimal("1.50"));
    error.initCause(new IOException("\0\ud800", new IllegalStateException()));
    error.addSuppressed(new AssertionError("closing"));
    Declined copy = copyOf(error);
    assertThat(copy.amount).isEqualTo(new BigDecimal("1.50"));
    assertThat(copy.reasons).containsExactly("funds");
    assertThat(copy.getCause())
        .isExactlyInstanceOf(IOException.class)
        .hasMessage("\0\ud800")
        .hasCauseExactlyInstanceOf(IllegalStateException.class);
    assertThat(copy.getSuppressed())
        .singleElement()
        .hasToString("java.lang.AssertionError: closing");
    assertThat(copy.getStackTrace()).hasSizeBetween(1, 64);
    assertThat(copy.getStackTrace()[0]).hasToString(error.getStackTrace()[0].toString());
  }

  @Test
  void anOverriddenMessageIsNotComposedTwice() {
    assertThat(copyOf(copyOf(new Decorated()))).hasMessage("Declined 10 [NaN]");
  }

  @Test
  void fieldsMayHoldExceptions() {
    Wrapping copy = copyOf(new Wrapping("w1", new IOException("disk")));
    assertThat(copy.workflowId).isEqualTo("w1");
    assertThat(copy.original).isSameAs(copy.getCause()).hasMessage("disk");
    assertThat(copy.other).hasMessage("other");
  }

  @Test
  void sqlExceptionsKeepTheirCodes() {
    SQLException error =
        new SQLTransientConnectionException("lost", "08006", 17, new IOException());
    error.setNextException(new BatchUpdateException("batch", "23505", 1, new int[] {1, -3}));
    SQLException copy = copyOf(error);
    assertThat(copy.getSQLState()).isEqualTo("08006");
    assertThat(copy.getErrorCode()).isEqualTo(17);
    assertThat(((BatchUpdateException) copy.getNextException()).getUpdateCounts())
        .containsExactly(1, -3);

    PSQLException server =
        copyOf(new PSQLException(new ServerErrorMessage("SERROR\0C23505\0Mduplicate\0npkey\0")));
    assertThat(server.getSQLState()).isEqualTo("23505");
    assertThat(server.getServerErrorMessage().getConstraint()).isEqualTo("pkey");
  }

  @Test
  void jdkExceptionsRoundTrip() {
    assertThat(copyOf(new NoSuchFileException("/a")).getFile()).isEqualTo("/a");
    assertThat(copyOf(new DateTimeParseException("bad", "x", 1)).getParsedString()).isEqualTo("x");
    assertThat(copyOf(new ParseException("bad", 3)).getErrorOffset()).isEqualTo(3);
    assertThat(copyOf(new UncheckedIOException(new IOException("io"))).getCause()).hasMessage("io");
    assertThat(copyOf(new InvocationTargetException(new Error("e"))).getTargetException())
        .hasMessage("e");
    Stream.of(
            new NullPointerException(),
            new InterruptedException(""),
            new StackOverflowError(),
            new URISyntaxException("a b", "space"),
            new PatternSyntaxException("open", "(", 1),
            new MissingResourceException("m", "c", "k"),
            new HttpRetryException("r", 302),
            new InvalidPathException("p", "r"),
            new MalformedInputException(1),
            new UnmappableCharacterException(1),
            new UnsupportedCharsetException("c"),
            new ClassNotFoundException("c", new Error()))
        .forEach(ExceptionsTest::copyOf);
  }

  @Test
  void privateJdkFieldsAreKept() {
    assertThat(copyOf(new IllegalFormatConversionException('d', String.class)).getArgumentClass())
        .isEqualTo(String.class);
    assertThat(copyOf(new MissingFormatArgumentException("s")).getFormatSpecifier()).isEqualTo("s");
    assertThat(copyOf(new InvalidClassException("a.B", "changed")).classname).isEqualTo("a.B");
    assertThat(copyOf(new EnumConstantNotPresentException(TimeUnit.class, "X")).constantName())
        .isEqualTo("X");
    assertThat(copyOf(new WriteAbortedException("w", new IOException("io"))).getCause())
        .hasMessage("io");
    String missing = System.getProperty("no.such.property");
    assertThat(copyOf(catchThrowable(() -> missing.concat("")))).hasMessageContaining("concat");
  }

  @Test
  void chainsAreBounded() {
    Exception first = new Exception("first");
    first.initCause(new Exception("second", first));
    assertThat(copyOf(first).getCause()).hasMessage("second").hasNoCause();

    Exception chain = new Exception();
    for (int i = 0; i < 10_000; i++) {
      chain = new Exception("link", chain);
    }
    assertThat(Stream.<Throwable>iterate(copyOf(chain), e -> e != null, Throwable::getCause))
        .hasSize(64);
  }

  @Test
  void unstorableFieldIsNull() {
    Busy copy = (Busy) copyOf(new IOException("outer", new Busy())).getCause();
    assertThat(copy).hasMessage("in use");
    assertThat(copy.owner).isNull();
  }

  @Test
  void messageAndCauseComputedFromLostStateAreKept() {
    Throwable copy = trip(trip(new Fragile()));
    assertThat(copy).isInstanceOf(Fragile.class).hasMessage("fragile");
    assertThat(copy.getCause()).isExactlyInstanceOf(IOException.class).hasMessage("reason");
    assertThat(Codec.describeError(CODEC.encodeError(copy)))
        .isEqualTo(Fragile.class.getName() + ": fragile");
  }

  @Test
  void classIsKeptWhenTheMessageCannotBe() {
    assertThat(trip(new Broken())).isInstanceOf(Broken.class);
    assertThat(trip(trip(new FinalFragile()))).isExactlyInstanceOf(FinalFragile.class);
    assertThat(Codec.describeError(CODEC.encodeError(trip(new FinalFragile()))))
        .endsWith(": " + Thread.currentThread().getName());
  }

  @Test
  void oversizedExceptionKeepsItsClassAndCauses() {
    Declined error = new Declined(BigDecimal.ONE);
    error.initCause(new IOException("a".repeat(6_000)));
    String stored = new Codec(Serializer.json(), 5_000).encodeError(error);
    assertThat(stored).hasSizeLessThanOrEqualTo(5_000);
    Declined copy = (Declined) CODEC.decodeErrorExactly(stored, LOADER);
    assertThat(copy.amount).isEqualTo(BigDecimal.ONE);
    assertThat(copy.getCause())
        .isExactlyInstanceOf(IOException.class)
        .hasMessageStartingWith("aaa")
        .hasMessageEndingWith("...");
  }

  @Test
  void textOfRelease010IsRead() {
    String stored =
        """
        {"type":"%s","message":"Declined 10 [NaN]","fields":{"code":"NaN","amount":10,\
        "reasons":["funds"],"getMessage":"Declined 10"},"stack":["a.B.c(B.java:4)"],\
        "cause":{"type":"java.sql.SQLException","message":"lost",\
        "fields":{"getSQLState":"08006","getErrorCode":17},"stack":[]}}\
        """
            .formatted(Decorated.class.getName());
    Throwable error = CODEC.decodeErrorExactly(stored, LOADER);
    assertThat(error).isExactlyInstanceOf(Decorated.class).hasMessage("Declined 10 [NaN]");
    assertThat(error.getStackTrace()).singleElement().hasToString("a.B.c(B.java:4)");
    assertThat(((SQLException) error.getCause()).getSQLState()).isEqualTo("08006");
  }

  @Test
  void serializationExceptionsRoundTrip() {
    copyOf(catchThrowable(() -> CODEC.decode("[", int.class)));
  }

  @Test
  void rebuildFailureNamesItsCause() {
    String stored = CODEC.encodeError(new Declined(BigDecimal.ONE));
    String gone = stored.replace("$Declined", "$Gone");
    assertThat(Codec.describeError(gone))
        .isEqualTo(ExceptionsTest.class.getName() + "$Gone: Declined 1");
    Map.of(
            gone,
            "not on the class path",
            stored.replace("$Declined", "$NoException"),
            "not an exception",
            stored.replace("\"amount\"", "\"sum\""),
            "field sum",
            "{}",
            "no type",
            "oops",
            "oops",
            "{\"type\":\"java.lang.Error\",\"cause\":{}}",
            "null")
        .forEach((text, why) -> assertRejected(() -> CODEC.decodeErrorExactly(text, LOADER), why));
    assertThat(CODEC.decodeError(gone, LOADER))
        .isInstanceOf(SerializationException.class)
        .hasMessageContainingAll("Gone", "Declined 1");
    assertThat(CODEC.decodeError("oops", LOADER)).isInstanceOf(SerializationException.class);
    assertThat(INITIALIZED).hasValue(0);
  }
}
