package org.dbos4j.tests.recovery;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.tests.support.Await.waitUntil;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSClient;
import org.dbos4j.DBOSException;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A live executor keeps its claims, and a closing one releases them to its peers.
@Execution(CONCURRENT)
class OwnershipTest extends TestCluster {
  static class Flows {
    private final EventLog eventLog;

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Step
    void runStep(String name) {
      eventLog.record(name);
    }

    @Workflow
    String runTwoSteps() {
      runStep("first");
      runStep("second");
      return "done";
    }

    @Workflow
    String callClient() {
      return Durable.step(
          "call",
          String.class,
          () -> {
            eventLog.record("call");
            if (eventLog.countEvents("client closed") > 0) {
              throw new IllegalStateException("the client is closed");
            }
            return "done";
          });
    }

    @Workflow
    String catchEveryThrowable() {
      try {
        runStep("first");
      } catch (Throwable _) {
        try {
          runStep("compensate");
        } catch (Throwable _) {
          return "swallowed";
        }
      }
      return "done";
    }
  }

  @Test
  void neitherRecoveryNorExecutorWithSameIdTakesOverLiveWorkflow() {
    eventLog.blockAt("first");
    var node = launch(Flows.class);
    var handle = node.dbos().start(node.flows()::runTwoSteps);
    eventLog.waitForEvent("first");
    EventLog sameIdEventLog = new EventLog();
    var sameIdNode = launch(Flows.class, newConfig(), sameIdEventLog);
    waitUntilBothLeasesRenewedFor(2.5); // Longer than a relaunch waits for its predecessor.

    CompletableFuture<Void> closed = startClosing(node);
    eventLog.release("first");
    closed.join();

    assertThat(sameIdNode.dbos().handle(handle.id(), String.class).result()).isEqualTo("done");
    assertThat(eventLog.getEvents()).containsExactly("first");
    assertThat(sameIdEventLog.getEvents()).containsExactly("second");
  }

  @Test
  void stepMayExceedLeaseDurationEvenDuringClose() {
    eventLog.blockAt("first");
    var node = launch(Flows.class, newConfig().leaseDuration(ofSeconds(2)));
    var handle = node.workQueue().enqueue(node.flows()::runTwoSteps);
    eventLog.waitForEvent("first");
    var peer = launch(Flows.class, newConfig().executorId("peer"));
    waitUntilBothLeasesRenewedFor(2.5);
    CompletableFuture<Void> closed = startClosing(node);
    waitUntilBothLeasesRenewedFor(5.5);
    eventLog.release("first");
    closed.join();

    assertThat(peer.dbos().handle(handle.id(), String.class).result()).isEqualTo("done");
    assertThat(eventLog.getEvents()).containsExactly("first", "second");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Flows.runTwoSteps", "Flows.catchEveryThrowable"})
  void stepInterruptedByCloseWritesNoHistoryEntry(String workflow) {
    eventLog.blockAt("first");
    var node = launch(Flows.class);
    var handle = openClient().enqueue("work", workflow, String.class);
    eventLog.waitForEvent("first");
    EventLog peerEventLog = new EventLog();
    launch(Flows.class, newConfig().executorId("peer"), peerEventLog);
    node.stop();

    assertThat(handle.result()).isEqualTo("done");
    assertThat(eventLog.getEvents()).containsExactly("first");
    assertThat(peerEventLog.getEvents()).startsWith("first");
    assertThat(sql.queryStrings("SELECT DISTINCT mark FROM step")).containsExactly("SUCCESS");
  }

  /// Shutdown hooks run concurrently, so a resource may be closed while a step uses it.
  @Test
  void stepThatFailsDuringCloseRunsAgainOnPeer() {
    eventLog.blockAt("call");
    var node = launch(Flows.class);
    var handle = node.dbos().start(node.flows()::callClient);
    eventLog.waitForEvent("call");
    CompletableFuture<Void> closed = startClosing(node);
    eventLog.record("client closed");
    eventLog.release("call");
    closed.join();

    DBOS peer = launch(Flows.class, newConfig(), new EventLog()).dbos();
    assertThat(peer.handle(handle.id(), String.class).result()).isEqualTo("done");
  }

  @Test
  void closeStoresCompletedWorkflowsAndStopsClaiming() {
    workQueueLimits = workQueueLimits.concurrency(1);
    eventLog.blockAt("second");
    var node = launch(Flows.class);
    var running = node.workQueue().enqueue(node.flows()::runTwoSteps);
    var next = node.workQueue().enqueue(node.flows()::runTwoSteps);
    var nextResult = next.resultAsync();
    eventLog.waitForEvent("second");
    CompletableFuture<Void> closed = startClosing(node);
    eventLog.release("second");
    closed.join();

    DBOSClient client = openClient();
    assertThat(client.handle(running.id(), String.class).status())
        .isEqualTo(WorkflowStatus.SUCCESS);
    assertThat(client.handle(next.id(), String.class).status()).isEqualTo(WorkflowStatus.ENQUEUED);
    assertThatThrownBy(nextResult::join)
        .cause()
        .isInstanceOf(DBOSException.class)
        .hasMessageContaining("closed");
    assertThatThrownBy(node.flows()::runTwoSteps)
        .isInstanceOf(DBOSException.class)
        .hasMessageContaining("closed");
  }

  @Test
  void executorThatCannotRenewLeaseStartsNoStep() throws SQLException {
    eventLog.blockAt("first");
    var node = launch(Flows.class, newConfig().leaseDuration(ofMillis(500)));
    var handle = node.dbos().start(node.flows()::runTwoSteps);
    eventLog.waitForEvent("first");
    Connection blocker = database.connect();
    blocker.setAutoCommit(false);
    try (Statement statement = blocker.createStatement()) {
      statement.execute("SELECT FROM lease FOR NO KEY UPDATE");
    }
    waitUntil(
        "the lease has expired",
        () ->
            sql.queryLong("SELECT count(*) FROM lease WHERE renewed_at < now() - 2 * duration")
                == 1);
    eventLog.release("first");
    waitUntil("the step is stored", () -> sql.queryLong("SELECT count(*) FROM step") > 0);

    assertThat(eventLog.hasEventWithin(ofMillis(300), "second")).isFalse();
    blocker.rollback();
    assertThat(handle.result()).isEqualTo("done");
  }

  /// Returns once `close` is waiting for the running steps.
  private static CompletableFuture<Void> startClosing(Node<?> node) {
    CompletableFuture<Void> closed = new CompletableFuture<>();
    Thread closeThread =
        new Thread(() -> {
          node.dbos().close(LONG_DURATION);
          closed.complete(null);
        });
    closeThread.start();
    waitUntil(
        "close is draining",
        () ->
            Stream.of(closeThread.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("awaitEmpty")));
    return closed;
  }

  private void waitUntilBothLeasesRenewedFor(double seconds) {
    String query =
        "SELECT count(*) FROM lease WHERE renewed_at > (SELECT max(started_at) FROM lease) + %s * interval '1 s'";
    waitUntil("both leases are renewed", () -> sql.queryLong(query.formatted(seconds)) == 2);
  }
}
