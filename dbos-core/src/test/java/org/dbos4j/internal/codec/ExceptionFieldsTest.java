package org.dbos4j.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/// Which parts of an exception's fields are kept, dropped and redacted.
@SuppressWarnings({"serial", "UnusedVariable", "ArrayRecordComponent"})
class ExceptionFieldsTest {
  private static final ClassLoader LOADER = ExceptionFieldsTest.class.getClassLoader();
  private static final String SECRET = "s3cr3t-value";
  private static final AtomicInteger INITIALIZED_COUNT = new AtomicInteger();

  interface HeaderMap extends Map<String, String> {}

  static class SortedHeaderMap extends TreeMap<String, String> implements HeaderMap {
    SortedHeaderMap(Thread unused) {
      super(String.CASE_INSENSITIVE_ORDER);
    }
  }

  static class Headers {
    final HeaderMap entries = new SortedHeaderMap(null);
  }

  static class SharedHeaders {
    static final HeaderMap SHARED = new SortedHeaderMap(null);
    HeaderMap entries = SHARED;
  }

  record Detail<T>(int code, T data, Thread thread, Throwable cause) {}

  static class Node implements Serializable {
    String name = "node";
    Node next;
  }

  static class Client {
    final String key = SECRET;
    final Thread thread = Thread.currentThread();
  }

  static class Code {
    static final Code EXPIRED = new Code();
    int number = 54;
  }

  static class Uninitialized {
    static {
      INITIALIZED_COUNT.incrementAndGet();
    }
  }

  static class Failure extends Exception {
    Detail<BigDecimal> detail;
    List<Throwable> attempts;
    Node node;
    Client client;
    Code code;
    Headers headers;
    SharedHeaders sharedHeaders;
    Object anything;
  }

  record Header(String value, String name) {}

  record Authorization(String id, BigDecimal amount) {}

  record Request(
      URI uri,
      Map<String, List<String>> headerMap,
      String[] namesAndValues,
      List<Header> headerList,
      String rawHeaders,
      char[] password,
      String note,
      Authorization authorization) {}

  record Login(String user, String pass, Thread owner) {}

  static class RequestFailure extends Exception {
    Request request;
    final String apiKey = SECRET;
    final Login credentials = new Login("ann", SECRET, null);
    final Login proxyCredentials = new Login("ann", SECRET, Thread.currentThread());
    final Thread.State authorization = Thread.State.NEW;
    final String header = "Bearer " + SECRET;
  }

  static class MaskingFailure extends Exception {
    MaskingFailure() {
      super("login " + SECRET);
    }

    @Override
    public String getMessage() {
      return super.getMessage().replace(SECRET, "***");
    }
  }

  static class LoggedFailure extends Exception {
    final Thread owner = new Thread();
  }

  @Test
  void recordLosesOnlyItsUnstorableComponents() {
    Failure error = new Failure();
    error.initCause(new IOException("cause"));
    error.detail =
        new Detail<>(7, new BigDecimal("1.50"), Thread.currentThread(), error.getCause());
    Failure copy = roundTrip(error);
    assertThat(copy.detail)
        .isEqualTo(new Detail<>(7, new BigDecimal("1.50"), null, copy.getCause()));
  }

  @Test
  void listsOfExceptionsConstantsAndClassesAreKept() {
    Failure error = new Failure();
    error.attempts = List.of(new IOException("first"), new IllegalStateException("second"));
    error.code = Code.EXPIRED;
    error.anything = Uninitialized.class;
    Failure copy = roundTrip(error);
    assertThat(copy.attempts).map(Throwable::toString).isEqualTo(describeAll(error.attempts));
    assertThat(copy.code).isSameAs(Code.EXPIRED);
    assertThat(copy.anything).isSameAs(Uninitialized.class);
    assertThat(INITIALIZED_COUNT).hasValue(0);
  }

  static class Rejection extends Exception {
    final byte[] body = "authorization".getBytes(StandardCharsets.UTF_8);
    final List<String> codes = List.of("invalid-signature", "invalid-api-key", "expired");
  }

  @Test
  void errorCodesThatResembleHeaderNamesAreKept() {
    Rejection copy = roundTrip(new Rejection());
    assertThat(copy.body).asString().isEqualTo("authorization");
    assertThat(copy.codes).containsExactly("invalid-signature", "invalid-api-key", "expired");
  }

  @Test
  void cyclicReferenceIsDropped() {
    Failure error = new Failure();
    error.node = new Node();
    error.node.next = error.node;
    Node copy = roundTrip(error).node;
    assertThat(copy.name).isEqualTo("node");
    assertThat(copy.next).isNull();
  }

  @Test
  void clientIsDroppedWithItsConfiguration() {
    Failure error = new Failure();
    error.client = new Client();
    assertThat(roundTrip(error).client).isNull();
  }

  @Test
  void entriesAreAddedOnlyToANewMap() {
    Failure error = new Failure();
    error.headers = new Headers();
    error.headers.entries.putAll(Map.of("Retry-After", "7", "Cookie", SECRET));
    error.sharedHeaders = new SharedHeaders();
    error.sharedHeaders.entries = error.headers.entries;
    Failure copy = roundTrip(error);
    assertThat(copy.headers.entries.get("retry-after")).isEqualTo("7");
    assertThat(copy.sharedHeaders).isNull();
    assertThat(SharedHeaders.SHARED).isEmpty();
  }

  @Test
  void credentialsAreRedactedAndOtherDataIsKept() {
    RequestFailure error = new RequestFailure();
    error.request =
        new Request(
            URI.create("https://ann:" + SECRET + "@example.com/a?token=" + SECRET + "&page=2"),
            Map.of("AUTHORIZATION", List.of("Basic " + SECRET), "Accept", List.of("*/*")),
            new String[] {"X-Amz-Security-Token", SECRET, "Accept", "*/*"},
            List.of(new Header(SECRET, "Proxy-Authorization"), new Header("*/*", "Accept")),
            "Accept: */*\r\nCookie: id=" + SECRET + "\r\n",
            SECRET.toCharArray(),
            "Bearer of $1 bonds",
            new Authorization("auth-1", new BigDecimal("1.50")));
    assertThat(roundTrip(error).authorization).isEqualTo(Thread.State.NEW);
    Request copy = roundTrip(error).request;
    assertThat(copy.uri()).hasToString("https://REDACTED@example.com/a?token=REDACTED&page=2");
    assertThat(copy.headerMap())
        .isEqualTo(Map.of("AUTHORIZATION", List.of("REDACTED"), "Accept", List.of("*/*")));
    assertThat(copy.namesAndValues()).endsWith("REDACTED", "Accept", "*/*");
    assertThat(copy.headerList()).map(Header::value).containsExactly("REDACTED", "*/*");
    assertThat(copy.rawHeaders()).isEqualTo("Accept: */*\r\nCookie: REDACTED\r\n");
    assertThat(copy.note()).isEqualTo(error.request.note());
    assertThat(copy.authorization()).isEqualTo(error.request.authorization());
  }

  @Test
  void maskedDetailMessageIsNotStored() {
    assertThat(roundTrip(new MaskingFailure())).hasMessage("login ***");
  }

  @Test
  void storedTextCannotSelectTheClassOfAField() throws IOException {
    String name = Uninitialized.class.getName();
    for (String snapshot :
        List.of(
            "{\"kind\":\"OBJECT\",\"name\":\"" + name + "\",\"members\":{}}",
            "{\"kind\":\"CONSTANT\",\"name\":\"" + name + "\"}",
            "{\"kind\":\"EXCEPTION\",\"exception\":{\"type\":\"" + name + "\"}}")) {
      String details = "\n{\"fields\":{\"anything\":" + snapshot + "},\"overridden\":false}";
      String stored =
          new ObjectMapper()
              .writeValueAsString(
                  Map.of("type", Failure.class.getName(), "stack", List.of(details)));
      assertRejected(() -> CODEC.decodeErrorExactly(stored, LOADER), "Cannot rebuild");
    }
    assertThat(INITIALIZED_COUNT).hasValue(0);
  }

  /// Release 0.1.0 rejects an unknown key, and reads `fields` as ordinary values.
  @Test
  void storedTextHasOnlyKeysOfRelease010() throws IOException {
    Failure error = new Failure();
    error.code = Code.EXPIRED;
    error.detail = new Detail<>(7, null, Thread.currentThread(), null);
    JsonNode stored = new ObjectMapper().readTree(CODEC.encodeError(error));
    assertThat(stored.fieldNames()).toIterable().containsExactly("type", "fields", "stack");
    assertThat(stored.get("fields")).hasToString("{\"code\":{\"number\":54}}");
    assertThat(stored.get("stack")).allMatch(JsonNode::isTextual);
  }

  @Test
  void droppedFieldIsLoggedOnceForEachClass() {
    PrintStream standardError = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      roundTrip(new LoggedFailure());
      roundTrip(new LoggedFailure());
    } finally {
      System.setErr(standardError);
    }
    assertThat(log.toString(UTF_8).lines().filter(line -> line.contains("LoggedFailure")))
        .singleElement()
        .asString()
        .contains("WARN", "owner (java.lang.Thread)");
  }

  private static List<String> describeAll(List<Throwable> errors) {
    return errors.stream().map(Throwable::toString).toList();
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> T roundTrip(T error) {
    String stored = CODEC.encodeError(error);
    assertThat(stored).doesNotContain(SECRET);
    Throwable copy = CODEC.decodeErrorExactly(stored, LOADER);
    assertThat(copy).isExactlyInstanceOf(error.getClass());
    return (T) copy;
  }
}
