package org.dbos4j.tests.cancellation;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowStatus.CANCELLED;
import static org.dbos4j.WorkflowStatus.SUCCESS;
import static org.dbos4j.WorkflowStatus.TIMED_OUT;
import static org.dbos4j.WorkflowStatus.WAITING;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowCancelledException;
import org.dbos4j.WorkflowException;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.WorkflowTimeoutException;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.BeforeLastWriteListener;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Tests cancellation by `cancel` and by timeout.
class CancellationTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    String blockInStep() {
      runRecordedStep("first");
      runBlockingStep("blocked");
      runRecordedStep("never");
      return "finished";
    }

    @Workflow
    String ignoreCancellation() {
      try {
        runBlockingStep("blocked");
      } catch (WorkflowCancelledException | WorkflowTimeoutException e) {
        eventLog.record(e.getClass().getSimpleName());
        List<Runnable> calls =
            List.of(
                () -> runRecordedStep("never"),
                () -> Durable.sleep(ZERO),
                () -> Durable.setEvent("key", "never"),
                () -> Durable.send(Durable.workflowId(), "topic", "never"),
                () -> Durable.start(this::finishImmediately),
                Durable::now);
        for (Runnable call : calls) {
          try {
            call.run();
            eventLog.record("continued");
          } catch (WorkflowException _) {
            eventLog.setSignal("rejected");
          }
        }
      }
      return "swallowed";
    }

    @Workflow
    String finishImmediately() {
      Durable.onFailure(() -> runRecordedStep("compensate " + Durable.workflowId()));
      eventLog.setSignal(Durable.workflowId());
      return Durable.step("last", String.class, () -> "finished");
    }

    @Workflow
    String receiveOneMessage() {
      return receiveGoMessage();
    }

    @Workflow
    void runIntermediate() {
      unlimitedQueue.enqueue(this::receiveOneMessage, WorkflowOptions.id("grandchild"));
      Durable.start(this::receiveOneMessage, WorkflowOptions.id("delayed").delay(ofDays(9)));
    }

    @Workflow
    void runRoot() {
      runIntermediate();
      Durable.start(this::receiveOneMessage, WorkflowOptions.id("detached").detached());
      Durable.start(this::receiveOneMessage, WorkflowOptions.id("child")).result();
    }
  }

  private Flows flows;

  @Test
  void cancelFromClientInterruptsStepAndIsRecordedInHistory() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    var handle = dbos.start(flows::blockInStep);
    eventLog.waitForSignal("blocked");
    try (DBOSClient client = new DBOSClient(database.clientConfig())) {
      client.handle(handle.id(), String.class).cancel();
    }
    eventLog.waitForSignal(EventLog.INTERRUPTED);
    assertThatThrownBy(handle::result).isInstanceOf(WorkflowCancelledException.class);
    assertThat(handle.status()).isEqualTo(CANCELLED);
    assertThat(tables.readHistory(handle.id()))
        .containsExactly("step first SUCCESS", "stop stop CANCELLED");
  }

  @ParameterizedTest
  @EnumSource(names = {"CANCELLED", "TIMED_OUT"})
  void everyLaterCallThrowsAndCatchingDoesNotChangeOutcome(WorkflowStatus expectedStatus) {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    Duration timeout = expectedStatus == TIMED_OUT ? ofMillis(100) : ofDays(1);
    var handle = dbos.start(flows::ignoreCancellation, WorkflowOptions.defaults().timeout(timeout));
    if (expectedStatus == CANCELLED) {
      eventLog.waitForSignal("blocked");
      handle.cancel();
    }
    assertThatThrownBy(handle::result).isInstanceOf(getExceptionType(expectedStatus));
    assertThat(handle.status()).isEqualTo(expectedStatus);
    assertThat(eventLog.getEvents()).containsOnly(getExceptionType(expectedStatus).getSimpleName());
    assertThat(eventLog.isSignalSet("rejected")).isTrue();
    assertThat(sql.queryStrings("SELECT id FROM output UNION ALL SELECT id FROM message"))
        .isEmpty();
    assertThat(sql.queryStrings("SELECT id FROM workflow")).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"CANCELLED", "TIMED_OUT"})
  void cancellationReachesNonDetachedDescendantsAcrossRestart(WorkflowStatus expectedStatus) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    dbos.start(flows::runRoot, WorkflowOptions.id("root").timeout(Duration.ofHours(1)));
    List.of("child", "grandchild", "detached", "root").forEach(id -> waitForStatus(id, WAITING));
    if (expectedStatus == TIMED_OUT) {
      flows = restartAfter(Flows.class, Duration.ofHours(2)).flows();
    } else {
      flows = restart(Flows.class).flows();
      dbos.handle("root", Void.class).cancel();
    }
    for (String id : List.of("root", "child", "grandchild", "delayed")) {
      assertThatThrownBy(dbos.handle(id, Object.class)::result)
          .isInstanceOf(getExceptionType(expectedStatus));
    }
    dbos.send("detached", "go", "alive");
    assertThat(dbos.handle("detached", String.class).result()).isEqualTo("alive");
  }

  private static Class<?> getExceptionType(WorkflowStatus expectedStatus) {
    return expectedStatus == CANCELLED
        ? WorkflowCancelledException.class
        : WorkflowTimeoutException.class;
  }

  @Test
  void timeoutExcludesQueueTimeAndCancelWhileEnqueuedRunsNothing() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    flows.unlimitedQueue.pause();
    flows.unlimitedQueue.enqueue(
        flows::finishImmediately, WorkflowOptions.id("enqueued").timeout(Duration.ofHours(1)));
    var cancelled = flows.unlimitedQueue.enqueue(flows::finishImmediately);
    cancelled.cancel();
    assertThat(cancelled.status()).isEqualTo(CANCELLED);
    flows = restartAfter(Flows.class, ofDays(1)).flows();
    flows.unlimitedQueue.resume();

    WorkflowHandle<String> enqueued = dbos.handle("enqueued", String.class);
    assertThat(enqueued.result()).isEqualTo("finished");
    enqueued.cancel();
    assertThat(enqueued.status()).isEqualTo(SUCCESS);
    assertThat(eventLog.getEvents()).isEmpty();
    assertThatThrownBy(dbos.handle("nobody", String.class)::cancel)
        .isInstanceOf(WorkflowNotFoundException.class);
  }

  @Test
  void cancelBetweenLastStepAndFinalWriteWins() {
    var listener =
        new BeforeLastWriteListener(SUCCESS, id -> dbos.handle(id, String.class).cancel());
    flows = launch(Flows.class, newNotifyOnlyConfig(), listener).flows();
    assertThatThrownBy(flows::finishImmediately).isInstanceOf(WorkflowCancelledException.class);
    assertThat(sql.queryStrings("SELECT status FROM outcome")).containsExactly("CANCELLED");
    assertThat(sql.queryStrings("SELECT id FROM task")).isEmpty();
    assertThat(eventLog.getEvents()).singleElement().asString().startsWith("compensate");
  }

  @Test
  void cancelConcurrentWithCompletionStoresOneOutcome() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    DBOSClient client = closeAfterTest(new DBOSClient(database.clientConfig()));
    for (int iteration : range(40)) {
      var handle = dbos.start(flows::finishImmediately);
      CompletableFuture<WorkflowStatus> reportedStatus =
          handle.resultAsync().handle((_, failure) -> failure == null ? SUCCESS : CANCELLED);
      eventLog.waitForSignal(handle.id());
      LockSupport.parkNanos(iteration * 50_000L);
      handle.cancel();
      WorkflowStatus outcome = reportedStatus.join();
      assertThat(client.handle(handle.id(), String.class).status()).isEqualTo(outcome);
      assertThat(Collections.frequency(eventLog.getEvents(), "compensate " + handle.id()))
          .isEqualTo(outcome == CANCELLED ? 1 : 0);
    }
    assertThat(sql.queryStrings("SELECT id FROM task")).isEmpty();
  }
}
