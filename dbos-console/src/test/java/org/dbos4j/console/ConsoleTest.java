package org.dbos4j.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSClient;
import org.dbos4j.DBOSException;
import org.dbos4j.QueueLimits;
import org.dbos4j.StoredValue;
import org.dbos4j.WorkflowHaltedException;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Authentication, pages and actions, over HTTP.
@WithPostgres
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConsoleTest {
  private static final String PAUSE_URL = "/queues/pause?name=orders";

  private TestShop shop;
  private ConsoleClient http;

  @BeforeAll
  void startConsole(TestDatabase database) throws IOException {
    shop = new TestShop(database);
    http = new ConsoleClient(shop.console);
    shop.runFailingPayment("declined", "no funds");
  }

  @AfterAll
  void close() {
    shop.close();
  }

  @Test
  void tokenIsExchangedForCookieAndRemovedFromUrl() throws IOException {
    assertThat(http.link.toString()).matches("http://127\\.0\\.0\\.1:\\d+/\\?token=\\w{48}");
    var response = http.sendRequest("GET /workflows?id=a&" + http.link.getQuery(), "", http.host);
    assertThat(response.getHeader("Location")).isEqualTo("/workflows?id=a");
    assertThat(response.getHeader("Set-Cookie")).contains("HttpOnly", "SameSite");
    assertThat(http.get("/").getHeader("Content-Security-Policy")).contains("default-src 'self'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"GET /", "GET /?token=", "GET /?token=1", "GET /console.css", "POST /x"})
  void unauthenticatedRequestGets401(String requestLine) throws IOException {
    assertThat(http.sendRequest(requestLine, "", http.host).status()).isEqualTo(401);
    assertThat(http.sendRequest(requestLine, "", http.host, http.cookie + "0").status())
        .isEqualTo(401);
  }

  @Test
  void foreignHostIsRejectedEvenWithToken() throws IOException {
    String foreign = "Host: localhost.example";
    assertThat(http.sendRequest("GET /", "", foreign, http.cookie).status()).isEqualTo(403);
    assertThat(http.sendRequest("GET /?" + http.link.getQuery(), "", foreign).status())
        .isEqualTo(403);
    assertThat(http.sendRequest("GET /", "", "Host: localhost:9", http.cookie).status())
        .isEqualTo(200);
  }

  @Test
  void actionRequiresPostFromSameOrigin() throws IOException {
    assertThat(http.get(PAUSE_URL).status()).isEqualTo(405);
    for (String origin : List.of("Accept: */*", "Origin: null", "Origin: http://127.0.0.1:1")) {
      var response = http.sendRequest("POST " + PAUSE_URL, "", http.host, http.cookie, origin);
      assertThat(response.status()).as(origin).isEqualTo(403);
    }
    assertThat(shop.queue.isPaused()).isFalse();
  }

  @Test
  void readOnlyConsoleHasItsOwnTokenAndChangesNothing() throws IOException {
    try (Console console = Console.startReadOnly(shop.dbos, 0)) {
      ConsoleClient readOnlyHttp = new ConsoleClient(console);
      assertThat(
              readOnlyHttp
                  .sendRequest("GET /?" + http.link.getQuery(), "", readOnlyHttp.host)
                  .status())
          .isEqualTo(401);
      assertThat(readOnlyHttp.post(PAUSE_URL, "").status()).isEqualTo(403);
      for (String page : List.of("/queues", "/schedules", "/versions", "/workflow?id=declined")) {
        assertThat(http.getPage(page)).contains("method=\"post\"");
        assertThat(readOnlyHttp.getPage(page))
            .contains("Read-only")
            .doesNotContain("method=\"post\"");
      }
    }
    assertThat(shop.queue.isPaused()).isFalse();
  }

  @Test
  void bindFailureReportsPort() {
    int port = http.link.getPort();
    assertThatThrownBy(() -> Console.start(shop.dbos, port))
        .isInstanceOf(DBOSException.class)
        .hasMessageContaining("port " + port);
  }

  @Test
  void workflowPageShowsTimelineValuesChildrenAndEvents() throws IOException {
    assertThat(http.getPage("/workflow?id=declined"))
        .containsSubsequence("Timeline", "enqueued", "declined-child", "attempt 1", "attempt 2")
        .containsSubsequence("Arguments", "no funds", "Declined: no funds", "Children", "Events");
  }

  @Test
  void workflowPageLinksToBlockReasons() throws IOException {
    shop.queue.pause();
    try {
      var blocked = shop.queue.enqueue(shop.orders::approve, WorkflowOptions.id("blocked"));
      assertThat(http.getPage("/workflow?id=blocked"))
          .containsSubsequence("Blocked by", "href=\"/queues\"", ">Queue paused<");
      shop.dbos.workflows().cancel(blocked.id());
    } finally {
      shop.queue.resume();
    }
    assertThat(http.getPage("/workflow?id=declined")).doesNotContain("Blocked by");
  }

  @Test
  void compensatedWorkflowOffersOnlyForkWithoutDefaultPosition() throws IOException {
    var booking = shop.dbos.start(shop.orders::book, WorkflowOptions.id("compensated"));
    assertThatThrownBy(booking::result).hasMessageContaining("Sold out");
    assertThat(http.getPage("/workflow?id=compensated"))
        .contains("can only be forked", "name=\"position\" value=\"\"")
        .doesNotContain("/workflow/retry");
    assertThat(http.getPage("/workflow?id=declined")).contains("/workflow/retry");
  }

  @Test
  void searchFiltersAndPaginates() throws IOException {
    shop.queue.enqueueAll(IntStream.range(0, 51).mapToObj(i -> "" + i).toList(), shop.orders::echo);
    assertThat(http.getPage("/workflows?id=+decl+&status=error&hours=1&name="))
        .contains(">declined<")
        .doesNotContain("declined-child");
    String second =
        http.getPage(findNextPageUrl(http.getPage("/workflows?name=Orders.echo&queue=orders")));
    assertThat(second).containsOnlyOnce("class=\"id\"").doesNotContain("Next page");
  }

  @Test
  void longHistoryIsPaginated() throws IOException {
    shop.dbos.start(() -> shop.orders.count(101), WorkflowOptions.id("long")).result();
    String first = http.getPage("/workflow?id=long");
    assertThat(first).contains("step-99").doesNotContain("step-100");
    assertThat(http.getPage(findNextPageUrl(first))).contains("step-100").doesNotContain("step-99");
  }

  @Test
  void largeValueIsTruncated() throws IOException {
    shop.dbos
        .start(() -> shop.orders.echo("x".repeat(500_000)), WorkflowOptions.id("huge"))
        .result();
    assertThat(http.getPage("/workflow?id=huge")).contains("500,002 bytes").hasSizeLessThan(40_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.10", "12345678901234567890.123456789", "1e400", "not JSON", "[1, 2"})
  void formattingPreservesNumbersAndInvalidJson(String text) {
    assertThat(Formats.formatJson(new StoredValue(text, text.length()))).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "/workflow?id=unknown-id, , 404, unknown-id",
    "/nowhere, , 404, no page",
    "/workflows?status=sleepy, , 400, sleepy",
    "/workflows?attribute=vip, , 400, name=value",
    "/workflows?id=a%00, , 400, idPrefix",
    "/workflow/resume?id=declined, a=b, 400, declined",
    "/workflow/fork?id=declined, position=last, 400, position must be an integer",
    "/workflow/fork?id=declined, position=%, 400, URL-encoded",
    "/queues/limits?name=orders, concurrency=0, 400, concurrency",
    "/queues/limits?name=orders, rate=5&rateSeconds=, 400, period"
  })
  void invalidRequestReportsCause(String url, String form, int status, String expectedText)
      throws IOException {
    var response = form == null ? http.get(url) : http.post(url, form);
    assertThat(response.status()).as(response.text()).isEqualTo(status);
    assertThat(response.text()).contains(expectedText);
  }

  @Test
  void queueIsPausedAndLimited() throws IOException {
    assertThat(http.submitForm(PAUSE_URL + "&app=shop", "")).contains("Queue orders is paused.");
    assertThat(shop.queue.isPaused()).isTrue();
    http.submitForm("/queues/resume?name=orders", "");
    assertThat(shop.queue.isPaused()).isFalse();

    String form = "concurrency=+7+&workerConcurrency=&rate=1000&rateSeconds=0.5&keyRateSeconds=1";
    assertThat(http.submitForm("/queues/limits?name=orders", form))
        .contains("1,000 in 500 ms", "value=\"1000\"", "value=\"0.5\"");
    assertThat(shop.queue.limits())
        .isEqualTo(QueueLimits.NONE.concurrency(7).rate(1000, Duration.ofMillis(500)));
    http.submitForm("/queues/reset?name=orders", "");
    assertThat(shop.queue.limits()).isEqualTo(QueueLimits.NONE.concurrency(5));
  }

  @Test
  void scheduleIsPausedAndTriggered() throws IOException {
    http.submitForm("/schedules/pause?name=leap+day", "");
    assertThat(shop.dbos.schedules().list().getFirst().paused()).isTrue();
    assertThat(http.submitForm("/schedules/trigger?name=leap+day", "")).contains("Orders.echo");
    http.submitForm("/schedules/resume?name=leap+day", "");
    assertThat(shop.dbos.schedules().list().getFirst().paused()).isFalse();
  }

  @Test
  void overviewListsProblemsAndStrandedWorkflowsCanBeMoved(TestDatabase database) throws Exception {
    try (DBOS old = new DBOS(database.config("shop").appVersion("old").build())) {
      old.launch();
    }
    try (DBOSClient client = new DBOSClient(database.clientConfig());
        Console console = Console.start(client, 0)) {
      try (TestShop stopped = new TestShop(database)) {
        var unreadable = client.enqueue("orders", "Orders.count", Void.class, "many");
        assertThatThrownBy(unreadable::result).isInstanceOf(WorkflowHaltedException.class);
        var waiting = stopped.queue.enqueue(stopped.orders::approve);
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> waiting.status() == WorkflowStatus.WAITING);
      }
      try (var statement = database.connect().createStatement()) {
        statement.execute(
            """
            INSERT INTO lease (id, app, version_id, executor_id, process, queue_ids, type_ids, duration, renewed_at)
            SELECT 1, app, id, 'expired-executor', '1', '{}', '{}', '10 s', now() - interval '1 h'
            FROM version WHERE name = 'old'
            """);
      }
      ConsoleClient clientHttp = new ConsoleClient(console);
      assertThat(clientHttp.getPage("/"))
          .contains("Halted", "Stranded", "Blocked queue", "Dead executor");
      assertThat(clientHttp.getPage("/executors")).containsSubsequence("expired-executor", "Dead");
      assertThat(clientHttp.getPage("/versions")).contains("Stranded", "Move workflows");

      clientHttp.submitForm("/versions/move?app=shop&name=test", "to=old");
      clientHttp.submitForm("/versions/retire?app=shop&name=test", "");
      assertThat(client.versions().list())
          .filteredOn(version -> version.name().equals("test"))
          .singleElement()
          .matches(version -> version.retired() && version.unfinished() == 0);
    }
  }

  private static String findNextPageUrl(String page) {
    var link = Pattern.compile("rel=\"next\" href=\"(.*?)\"").matcher(page);
    assertThat(link.find()).as(page).isTrue();
    return link.group(1).replace("&amp;", "&");
  }
}
