package org.dbos4j.tests.recovery;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.condition.OS.WINDOWS;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import java.io.IOException;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.NeedsSession;
import org.dbos4j.tests.support.TestCluster;
import org.dbos4j.tests.support.WorkerMain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.parallel.Execution;

/// Recovery from worker JVMs that receive SIGKILL, SIGSTOP or SIGTERM.
@Execution(CONCURRENT)
class CrashTest extends TestCluster {
  static final class DeclinedException extends Exception {
    private static final long serialVersionUID = 1;
    final int code;

    DeclinedException(int code) {
      super("declined");
      this.code = code;
    }
  }

  static class Flows {
    private final EventLog eventLog;

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Step
    String runStep(String name) {
      eventLog.record(name);
      return WorkerMain.isWorkerJvm() ? "child" : "peer";
    }

    @Workflow
    String runTwoSteps() {
      try {
        String first = runStep("first");
        eventLog.record("between");
        return first + " " + runStep("second");
      } finally {
        eventLog.record("finally");
      }
    }

    @Step
    void chargeCard() throws DeclinedException {
      eventLog.record("charge");
      throw new DeclinedException(51);
    }

    @Workflow
    String payOrder() {
      try {
        chargeCard();
        return "paid";
      } catch (DeclinedException e) {
        return runStep("handle decline " + e.code) + " " + e.getMessage();
      }
    }

    @Step(maxAttempts = 4, delayMillis = 1)
    void failAttempt() throws IOException {
      eventLog.record(
          "attempt " + (eventLog.countEvents("attempt") + 1) + " " + Durable.idempotencyKey());
      throw new IOException("down");
    }

    @Workflow
    void retryStep() throws IOException {
      failAttempt();
    }

    @Workflow
    String runJob(int n) {
      return runStep("job " + n);
    }
  }

  @Test
  void peerCompletesWorkflowOfKilledProcess() {
    var handle = openClient().enqueue("work", "Flows.runTwoSteps", String.class);
    ChildProcess child = startWorker(Flows.class, "between");
    child.output().waitForEvent("between");
    launch(Flows.class);
    child.kill();

    assertThat(handle.result()).isEqualTo("child peer");
    assertThat(eventLog.getEvents()).containsExactly("between", "second", "finally");
  }

  @Test
  @NeedsSession("A relaunch skips the lease expiry only after the old backend has exited")
  void relaunchSkipsLeaseExpiryAndReplaysCaughtException() {
    var handle = openClient().enqueue("work", "Flows.payOrder", String.class);
    ChildProcess child = startWorker("same", LONG_DURATION, Flows.class, "handle decline");
    child.output().waitForEvent("handle decline 51");
    child.kill();
    launch(Flows.class, newConfig().executorId("same"));

    assertThat(handle.result()).isEqualTo("peer declined");
    assertThat(eventLog.getEvents()).containsExactly("handle decline 51");
  }

  @Test
  void failedAttemptsAndIdempotencyKeySurviveCrash() {
    var handle = openClient().enqueue("work", "Flows.retryStep", Void.class);
    ChildProcess child = startWorker(Flows.class, "attempt 3");
    child.output().waitForEvent("attempt 3");
    child.kill();
    launch(Flows.class);

    assertThatThrownBy(handle::result).cause().isInstanceOf(IOException.class).hasMessage("down");
    // Two attempts had failed. The third was interrupted by the kill, and does not count.
    assertThat(eventLog.getEvents()).isEqualTo(child.output().getEvents().subList(0, 2));
  }

  @Test
  void threePeersRecoverQueueWithinConcurrencyLimit() {
    workQueueLimits = workQueueLimits.concurrency(2);
    DBOSClient client = openClient();
    var handles =
        range(8).stream()
            .map(n -> client.enqueue("work", "Flows.runJob", String.class, n))
            .toList();
    ChildProcess child = startWorker(Flows.class, "job");
    child.output().waitForEvents("job", 2);
    range(8).forEach(n -> eventLog.blockAt("job " + n));
    for (int i = 0; i < 3; i++) {
      launch(Flows.class);
    }
    child.kill();

    eventLog.waitForEvents("job", 2);
    assertThat(eventLog.hasEventWithin(ofMillis(300), "job 2")).isFalse();
    assertThat(eventLog.getEvents()).containsExactlyInAnyOrder("job 0", "job 1");
    for (int n : range(8)) {
      int startedCount = Math.min(8, n + 2);
      eventLog.waitForEvents("job", startedCount);
      assertThat(sql.queryLong("SELECT count(owner) FROM task")).isEqualTo(startedCount - n);
      eventLog.release("job " + n);
      assertThat(handles.get(n).result()).isEqualTo("peer");
    }
    assertThat(eventLog.getEvents()).hasSize(8);
  }

  @Test
  @DisabledOnOs(WINDOWS)
  void stoppedProcessIsFencedAfterTakeoverAndStartsNoStep() {
    DBOSClient client = openClient();
    var handle = client.enqueue("work", "Flows.runTwoSteps", String.class);
    ChildProcess child = startWorker(Flows.class, "first");
    child.output().waitForEvent("first");
    child.suspend();
    eventLog.blockAt("first");
    var peer = launch(Flows.class);
    eventLog.waitForEvent("first");

    child.sendLine("first");
    child.resume();
    child.output().waitForEvent("finally");
    assertThat(child.output().getEvents()).containsExactly("first", "finally");
    assertThat(sql.queryLong("SELECT count(*) FROM step")).isZero();
    eventLog.release("first");
    assertThat(handle.result()).isEqualTo("peer peer");

    peer.stop();
    assertThat(client.enqueue("work", "Flows.runJob", String.class, 1).result())
        .as("the resumed process claims new workflows under a new lease")
        .isEqualTo("child");
  }

  @Test
  @DisabledOnOs(WINDOWS)
  void sigtermReleasesClaimsBeforeLeaseExpiry() {
    var handle = openClient().enqueue("work", "Flows.runTwoSteps", String.class);
    ChildProcess child = startWorker("child", LONG_DURATION, Flows.class, "second");
    child.output().waitForEvent("second");
    launch(Flows.class);
    child.terminate();

    assertThat(handle.result()).isEqualTo("child peer");
  }
}
