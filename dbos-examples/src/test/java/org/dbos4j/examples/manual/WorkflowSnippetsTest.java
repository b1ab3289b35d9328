package org.dbos4j.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.StepOptions;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;

/// Runs the snippets of the README and of the pages on workflows and queues.
@WithPostgres
class WorkflowSnippetsTest {
  static class Quotes {
    final AtomicInteger callCount = new AtomicInteger();

    @Workflow
    int getQuote() throws IOException {
      // snippet: inline-step
      StepOptions options =
          StepOptions.maxAttempts(4)
              .delay(Duration.ofMillis(10))
              .backoff(3)
              .retryIf(error -> error instanceof IOException)
              .timeout(Duration.ofSeconds(30));
      int price = Durable.step("price", Integer.class, options, this::fetchPrice);
      // end snippet
      return price;
    }

    private int fetchPrice() throws IOException {
      if (callCount.incrementAndGet() < 3) {
        throw new IOException("busy");
      }
      return 42;
    }
  }

  private final List<String> sentMails = new CopyOnWriteArrayList<>();
  private final Mailer mailer = (address, text) -> sentMails.add(address + " " + text);
  private final Duration delay = Duration.ofMillis(1);
  private final TestDatabase database;

  WorkflowSnippetsTest(TestDatabase database) {
    this.database = database;
  }

  @Test
  void directCallAndEnqueueBothRunTheWorkflow() throws IOException {
    Config config = database.config("signups").build();
    // snippet: signups-main
    try (DBOS dbos = new DBOS(config)) {
      Signups signups = dbos.register(Signups.class, mailer); // mailer is a constructor argument.
      Queue queue = dbos.queue("mail").concurrency(10).register();
      dbos.launch(); // Creates the tables and recovers interrupted workflows.

      signups.welcome("a@example.com", delay); // Runs durably and blocks for the result.
      queue.enqueue(() -> signups.welcome("b@example.com", delay)).result();
    }
    // end snippet
    assertThat(sentMails).hasSize(4);
  }

  @Test
  void configDefaultsToTheDbosSchema() {
    // snippet: signups-config
    String url = "postgresql://localhost/shop";
    Config config = Config.builder("signups").databaseUrl(url).appVersion("1.0").build();
    // end snippet
    assertThat(config.schema()).isEqualTo("dbos");
  }

  @Test
  void repeatedIdReturnsFirstResultAndInlineStepRetries() throws IOException {
    try (DBOS dbos = new DBOS(database.config("manual").build())) {
      Signups signups = dbos.register(Signups.class, mailer);
      Quotes quotes = dbos.register(Quotes.class);
      dbos.launch();
      String address = "a@example.com";

      // snippet: start-with-id
      WorkflowOptions options = WorkflowOptions.id("welcome-" + address);
      WorkflowHandle<String> handle = dbos.start(() -> signups.welcome(address, delay), options);

      // Later, in any process:
      String result = dbos.handle("welcome-" + address, String.class).result();
      // end snippet

      assertThat(result).isEqualTo(handle.result()).isEqualTo("welcomed a@example.com");
      assertThat(dbos.start(() -> signups.welcome("other", delay), options).result())
          .isEqualTo(result);
      assertThat(sentMails).hasSize(2);
      assertThat(quotes.getQuote()).isEqualTo(42);
    }
  }

  @Test
  void workerRunsProducersWorkflowsInPriorityOrder() {
    Config config = database.config("manual").build();
    // snippet: listen-to-none
    Config producer = config.toBuilder().listenQueues(List.of()).build();
    // end snippet
    List<String> addresses = List.of("b", "c");
    List<String> ids = new ArrayList<>();
    try (DBOS dbos = new DBOS(producer)) {
      Signups signups = dbos.register(Signups.class, mailer);
      // snippet: queue-register
      Queue queue = dbos.queue("mail").concurrency(10).workerConcurrency(5).register();
      dbos.launch();
      // end snippet

      // snippet: queue-enqueue
      WorkflowHandle<String> handle = queue.enqueue(() -> signups.welcome("a", delay));

      List<WorkflowHandle<String>> handles =
          queue.enqueueAll(addresses, address -> signups.welcome(address, delay));

      CompletableFuture<WorkflowHandle<String>> urgent =
          queue.enqueueAsync(
              () -> signups.welcome("d", delay), WorkflowOptions.defaults().priority(-1));
      // end snippet
      ids.addAll(
          List.of(handle.id(), handles.get(0).id(), handles.get(1).id(), urgent.join().id()));
      assertThat(queue.depth()).isEqualTo(4);
    }
    try (DBOS worker = new DBOS(config)) {
      worker.register(Signups.class, mailer);
      worker.queue("mail").concurrency(1).register();
      worker.launch();
      ids.forEach(id -> worker.handle(id, String.class).result());
    }
    assertThat(sentMails.stream().map(mail -> mail.substring(0, 1)))
        .containsExactly("d", "d", "a", "a", "b", "b", "c", "c");
  }
}
