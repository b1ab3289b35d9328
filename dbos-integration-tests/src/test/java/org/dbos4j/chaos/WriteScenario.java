package org.dbos4j.chaos;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.tests.support.Await.TIMEOUT;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.dbos4j.ChangeOptions;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Schedule;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowCancelledException;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowOptions.OnDuplicate;

/// Performs every kind of write, in an order that does not depend on timing.
class WriteScenario {
  private final List<String> effects = new CopyOnWriteArrayList<>();
  private Queue queue;

  /// Launches, runs the scenario with the workflow ID `main`, checks its effects and closes.
  static void run(Config.Builder config) {
    // With `maxLoadedWorkflows` 1, every wait suspends the workflow.
    try (DBOS dbos = new DBOS(config.maxLoadedWorkflows(1).build())) {
      WriteScenario scenario = dbos.register(WriteScenario.class);
      scenario.queue = dbos.queue("single").concurrency(2).register();
      dbos.launch();
      scenario.queue.pause();
      scenario.queue.changeLimits(limits -> limits.concurrency(1).rate(100, ofMillis(100)));
      scenario.queue.resume();

      WorkflowHandle<String> handle =
          dbos.start(() -> scenario.runMain(true), WorkflowOptions.id("main"));
      assertThat(dbos.getEvent("main", "ready", Boolean.class, TIMEOUT)).contains(true);
      dbos.send("main", "messages", "a");
      assertThat(handle.result(TIMEOUT)).isEqualTo("a b none 2 4 6 8 cancelled");
      assertThat(dbos.readStream("main", "out", Integer.class)).containsExactly(1, 2);

      dbos.schedules()
          .create(Schedule.of("leap", "0 0 29 2 *", "WriteScenario.doubleValue").arguments(5));
      Instant fireTime = Instant.parse("2024-02-29T00:00:00Z");
      String scheduledRunId =
          dbos.schedules().backfill("leap", fireTime, fireTime.plusSeconds(1)).getFirst();
      assertThat(dbos.handle(scheduledRunId, Integer.class).result(TIMEOUT)).isEqualTo(10);

      dbos.workflows().fork(scheduledRunId, 1, "fork", ChangeOptions.defaults());
      assertThat(dbos.handle("fork", Integer.class).result(TIMEOUT)).isEqualTo(10);
      dbos.workflows().delete(scheduledRunId);
      scenario.queue.pause();
      var resumed =
          scenario.queue.enqueue(() -> scenario.doubleValue(6), WorkflowOptions.id("resumed"));
      resumed.cancel();
      dbos.workflows().resume(resumed.id());
      scenario.queue.resume();
      assertThat(resumed.result(TIMEOUT)).isEqualTo(12);
      assertThat(scenario.effects)
          .containsExactly("attempt", "attempt", "1", "2", "3", "4", "released", "5", "6");
    }
  }

  @Workflow
  String runMain(boolean isFirstGeneration) throws IOException, SQLException {
    if (isFirstGeneration) {
      failOnce();
      return Durable.continueAsNew(() -> runMain(false));
    }
    Durable.setEvent("ready", true);
    StringBuilder result = new StringBuilder(receiveMessage(TIMEOUT));
    Durable.send("main", "messages", "b");
    result
        .append(" ")
        .append(receiveMessage(TIMEOUT))
        .append(" ")
        .append(receiveMessage(ofMillis(10)));
    Durable.sleep(ofMillis(10));
    Durable.writeStream("out", 1);
    Durable.step("write", () -> Durable.writeStream("out", 2));
    Durable.closeStream("out");
    Durable.transaction("select", connection -> connection.createStatement().execute("SELECT 1"));

    result.append(" ").append(doubleValue(1));
    for (WorkflowHandle<Integer> child : queue.enqueueAll(List.of(2, 3), this::doubleValue)) {
      result.append(" ").append(child.result());
    }
    WorkflowOptions options =
        WorkflowOptions.defaults()
            .deduplicate("key", OnDuplicate.REFUSE)
            .attribute("a", "b")
            .delay(ofMillis(10));
    result.append(" ").append(queue.enqueue(() -> doubleValue(4), options).result());

    WorkflowHandle<Void> saga = Durable.start(this::awaitCancellation);
    var _ = Durable.getEvent(saga.id(), "ready", Boolean.class, TIMEOUT);
    saga.cancel();
    try {
      saga.result();
    } catch (WorkflowCancelledException _) {
      result.append(" cancelled");
    }
    return result.toString();
  }

  private static String receiveMessage(Duration timeout) {
    return Durable.recv("messages", String.class, timeout).orElse("none");
  }

  @Step(maxAttempts = 2, delayMillis = 10)
  void failOnce() throws IOException {
    effects.add("attempt");
    if (effects.size() == 1) {
      throw new IOException("The first attempt fails");
    }
  }

  @Workflow
  int doubleValue(int n) {
    return Durable.step("twice", Integer.class, () -> effects.add("" + n) ? 2 * n : 0);
  }

  @Workflow
  void awaitCancellation() {
    Durable.onFailure("release", () -> effects.add("released"));
    Durable.setEvent("ready", true);
    Durable.sleep(Duration.ofDays(1));
  }
}
