package org.dbos4j.console.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.QueueLimits;
import org.dbos4j.Schedule;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowFailedException;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/// The commands with a running application. Each test waits for its workflows to finish.
@WithPostgres
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RunningApplicationTest {
  static class Orders {
    private final AtomicBoolean bankAvailable;

    Orders(AtomicBoolean bankAvailable) {
      this.bankAvailable = bankAvailable;
    }

    @Workflow
    String pay() throws IOException {
      Durable.setEvent("stage", Durable.step("reserve", String.class, () -> "reserved"));
      return charge();
    }

    @Workflow
    String approve() {
      Durable.setEvent("stage", "asked");
      return Durable.recv("decision", String.class, Duration.ofDays(1)).orElseThrow();
    }

    @Workflow
    String echo(String text) {
      return text;
    }

    @Workflow
    void count(int stepCount) {
      for (int i = 0; i < stepCount; i++) {
        Durable.step("step-" + i, () -> {});
      }
    }

    @Step(maxAttempts = 2, delayMillis = 1)
    String charge() throws IOException {
      if (!bankAvailable.get()) {
        throw new IOException("Declined");
      }
      return "paid";
    }
  }

  private final AtomicBoolean bankAvailable = new AtomicBoolean();
  private TestDatabase database;
  private DBOS app;
  private Orders orders;
  private Queue queue;
  private CommandRunner dbos;

  @BeforeAll
  void launch(TestDatabase database) {
    this.database = database;
    app =
        new DBOS(
            database
                .config("shop")
                .executorId("worker-1")
                .leaseDuration(Duration.ofMinutes(5))
                .outcomePollInterval(Duration.ofMillis(20))
                .build());
    orders = app.register(Orders.class, bankAvailable);
    queue = app.queue("orders").concurrency(5).register();
    app.launch();
    dbos = new CommandRunner(database, Clock.systemUTC());
  }

  @AfterAll
  void close() {
    app.close();
  }

  @Test
  void failureIsExplainedShownExportedAndRetried() {
    for (String id : List.of("pay-1", "pay-2")) {
      var payment = app.start(orders::pay, WorkflowOptions.id(id));
      assertThatThrownBy(payment::result).isInstanceOf(WorkflowFailedException.class);
    }
    assertThat(dbos.run("workflow explain pay-1")).contains("It failed", "Declined");
    assertThat(dbos.run("workflow show pay-1"))
        .contains("stage = \"reserved\"")
        .containsPattern("(?m)^0 +1 +step +reserve +SUCCESS .*\"reserved\"$")
        .containsPattern("(?m)^2 +1 +step +\\S*charge +RETRY .*Declined$")
        .containsPattern("(?m)^2 +2 +step +\\S*charge +ERROR .*Declined$");
    String export = dbos.run("workflow export pay-1");

    bankAvailable.set(true);
    assertThat(dbos.run("workflow retry pay-1")).contains("Retried pay-1");
    assertThat(dbos.run("workflow retry --name Orders.pay --yes")).contains("Retried 1 workflow.");
    assertThat(dbos.getStderr()).contains("1 ERROR");
    String replay = app.workflows().importForReplay(export, "replay");
    assertThat(List.of(awaitResult("pay-1"), awaitResult("pay-2"))).containsOnly("paid");
    // The bank is available, so this failure can come only from the exported history.
    assertThatThrownBy(() -> awaitResult(replay)).hasMessageContaining("Declined");
    dbos.runExpecting(1, "workflow retry pay-1");
    dbos.runExpecting(3, "workflow explain pay-3");
  }

  @Test
  void longHistoryIsTruncatedWithoutFullOption() {
    app.start(() -> orders.count(101), WorkflowOptions.id("long")).result();
    assertThat(dbos.run("workflow show long")).contains("step-99").doesNotContain("step-100");
    assertThat(dbos.getStderr()).contains("--full");
    assertThat(dbos.run("workflow show long --full")).contains("step-100");
    assertThat(dbos.runJson("workflow show long").get("steps")).hasSize(101);
  }

  @Test
  void queueIsPausedLimitedResetAndResumed() {
    assertThat(dbos.run("queue pause orders")).contains("is paused");
    dbos.run("workflow enqueue orders Orders.echo \"hi\" --id paused-1 --app shop");
    assertThat(dbos.getStderr()).contains("the queue is paused");
    dbos.run("queue limit orders --rate 100/1m --key-rate 5/s --worker-concurrency 2");
    assertThat(dbos.run("queue list"))
        .containsPattern("orders +shop +yes +1 ")
        .contains("concurrency 5, worker-concurrency 2, rate 100/1m, key-rate 5/1s (overridden)");
    JsonNode changed = dbos.runJson("queue limit orders --concurrency none --key-concurrency 3");
    assertThat(changed.at("/limits/rate/period").asText()).isEqualTo("PT1M");
    assertThat(queue.limits().concurrency()).isNull();
    assertThat(queue.limits().keyConcurrency()).isEqualTo(3);
    dbos.runExpecting(2, "queue limit orders --concurrency 0");
    dbos.run("queue reset orders");
    assertThat(queue.limits()).isEqualTo(QueueLimits.NONE.concurrency(5));
    assertThat(dbos.run("queue resume orders")).contains("is active");
    assertThat(awaitResult("paused-1")).isEqualTo("hi");
    dbos.runExpecting(1, "queue pause order");
    assertThat(dbos.getStderr()).contains("no queue 'order'");
  }

  @Test
  void scheduleIsCreatedPausedTriggeredAndDeleted() {
    String[] scheduleArguments = {"0 0 29 2 *", "Orders.echo", "\"leap\""};
    dbos.runExpecting(2, "schedule create leap", scheduleArguments);
    assertThat(dbos.getStderr()).contains("--app");
    dbos.run(
        "schedule create leap --app shop --zone Europe/Paris --overlap Skip", scheduleArguments);
    JsonNode listed = dbos.runJson("schedule list").get(0);
    assertThat(listed.get("zone").asText()).isEqualTo("Europe/Paris");
    assertThat(listed.get("overlap").asText()).isEqualTo("SKIP");
    dbos.run("schedule pause leap");
    assertThat(dbos.run("schedule list")).containsPattern("leap +shop .* paused");
    dbos.run("schedule resume leap");
    assertThat(app.schedules().list().getFirst().paused()).isFalse();
    assertThat(awaitResult(dbos.run("schedule trigger leap").strip())).isEqualTo("leap");
    dbos.runWithAnswer("y", 1, "schedule delete Leap");
    assertThat(dbos.getStderr()).contains("Did you mean 'leap'?").doesNotContain("[y/N]");
    dbos.runWithAnswer("y", 0, "schedule delete leap");
    assertThat(app.schedules().list()).isEmpty();
  }

  @Test
  void backfillCountsMissingRunsBeforePrompting() {
    app.schedules().create(Schedule.of("past", "0 0 29 2 *", "Orders.echo").arguments("late"));
    try {
      String backfill = "schedule backfill past --since 2016-02-29 --until ";
      dbos.run(backfill + "2020-02-29 --yes");
      assertThat(dbos.getStderr()).contains("start 1 workflow,");
      dbos.runWithAnswer("n", 5, backfill + "2025-01-01");
      assertThat(dbos.getStderr()).containsSubsequence("start 2 workflows", "[y/N]");
      assertThat(app.workflows().count(WorkflowFilter.all().idPrefix("shop:past@"))).isOne();
      List<String> ids =
          dbos.runWithAnswer("y", 0, backfill + "2025-01-01").lines().skip(1).toList();
      assertThat(dbos.getStderr()).contains("2 of 2");
      assertThat(ids).map(this::awaitResult).containsExactly("late", "late", "late");
      dbos.run(backfill + "2025-01-01");
      assertThat(dbos.getStderr()).contains("Nothing to start");
      dbos.runExpecting(1, backfill + "2999-01-01");
      assertThat(dbos.getStderr()).contains("future");
    } finally {
      app.schedules().delete("past");
    }
  }

  @Test
  void strandedWorkflowIsReportedAndMoved() {
    try (DBOS old = new DBOS(database.config("shop").appVersion("old").build())) {
      Orders oldOrders = old.register(Orders.class, bankAvailable);
      old.launch();
      String id = old.start(oldOrders::approve, WorkflowOptions.id("stranded")).id();
      assertThat(old.getEvent(id, "stage", String.class, Duration.ofMinutes(1))).hasValue("asked");
    }
    assertThat(dbos.run("problems")).containsPattern("STRANDED +shop +1 .*'old'");
    dbos.run("version retire old");
    assertThat(dbos.run("version list")).containsPattern("(?m)^old +shop .* yes +0 +1$");
    dbos.run("version unretire old");
    assertThat(dbos.runJson("version list").findValuesAsText("retired")).containsOnly("false");
    dbos.runWithAnswer("y", 1, "version move old tset");
    assertThat(dbos.getStderr()).contains("no version 'tset'", "old, test").doesNotContain("[y/N]");
    dbos.runExpecting(5, "version move old test");
    assertThat(dbos.getStderr()).contains("1 workflow from old to test");
    assertThat(dbos.run("version move old test --yes")).contains("Moved 1 workflow");
    dbos.run("workflow send stranded decision \"granted\"");
    assertThat(awaitResult("stranded")).isEqualTo("granted");
    assertThat(dbos.run("problems")).isEmpty();
  }

  @Test
  void executorsAreListed() {
    assertThat(dbos.run("executor list"))
        .containsPattern("worker-1 +shop +test .* alive .* orders");
    assertThat(dbos.runJson("executor list").findValuesAsText("executorId"))
        .containsExactly("worker-1");
  }

  @Test
  void readOnlyConsolePrintsOneWorkingLink() throws IOException {
    CompletableFuture<String> printed = new CompletableFuture<>();
    StringWriter out =
        new StringWriter() {
          @Override
          public void flush() {
            printed.complete(toString());
          }
        };
    ExecutorService thread = Executors.newSingleThreadExecutor();
    var output =
        CompletableFuture.supplyAsync(
            () -> dbos.runWithOutput(out, "console --port 0 --read-only"), thread);
    try {
      String line = printed.applyToEither(output, text -> text).join();
      assertThat(line).matches("http://127\\.0\\.0\\.1:\\d+/\\?token=\\w+\\R");
      URI link = URI.create(line.strip());
      String cookie = openConnection(link).getHeaderField("Set-Cookie");
      HttpURLConnection page = openConnection(link.resolve("/executors"));
      page.setRequestProperty("Cookie", cookie.substring(0, cookie.indexOf(';')));
      try (InputStream body = page.getInputStream()) {
        assertThat(new String(body.readAllBytes(), UTF_8)).contains("worker-1", "Read-only");
      }
      dbos.runExpecting(1, "console --port " + link.getPort());
      assertThat(dbos.getStderr()).contains("cannot listen");
    } finally {
      thread.shutdownNow();
    }
    assertThat(output.join()).hasLineCount(1);
  }

  private static HttpURLConnection openConnection(URI url) throws IOException {
    var connection = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
    connection.setInstanceFollowRedirects(false);
    return connection;
  }

  private String awaitResult(String id) {
    return app.handle(id, String.class).result();
  }
}
