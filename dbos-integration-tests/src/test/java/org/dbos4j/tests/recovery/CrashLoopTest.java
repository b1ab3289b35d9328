package org.dbos4j.tests.recovery;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHaltedException;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.NeedsSession;
import org.dbos4j.tests.support.TestCluster;
import org.dbos4j.tests.support.WorkerMain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class CrashLoopTest extends TestCluster {
  static class Flows {
    private final EventLog eventLog;

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Workflow(maxCrashes = 3)
    void crashProcess() {
      Durable.step(
          "crash",
          () -> {
            eventLog.record("at poison");
            WorkerMain.crashJvm();
          });
    }

    @Workflow
    void exitProcess() {
      Durable.step(
          "exit",
          () -> {
            if (WorkerMain.isWorkerJvm()) {
              System.exit(WorkerMain.CRASH_EXIT_STATUS);
            }
          });
    }

    @Workflow(maxCrashes = 3)
    String runJob(String name) {
      Durable.step("work", () -> eventLog.record("at " + name));
      return name;
    }
  }

  @Test
  @NeedsSession("A relaunch skips the lease expiry only after the old backend has exited")
  void onlyWorkflowThatCrashesItsProcessIsHalted() {
    workQueueLimits = workQueueLimits.concurrency(1);
    DBOSClient client = openClient();
    var poison = client.enqueue("work", "Flows.crashProcess", Void.class);
    var queuedBehind = client.enqueue("work", "Flows.runJob", String.class, "behind");
    var colocated = client.enqueue("other", "Flows.runJob", String.class, "colocated");

    for (int crash = 1; crash <= 3; crash++) {
      ChildProcess child =
          startWorker("same", LONG_DURATION, Flows.class, "at poison", "at colocated");
      // After two crashes both are quarantined, so they run one at a time.
      child.output().waitForEvents("at", crash < 3 ? 2 : 1);
      if (!child.output().hasEventWithin(ofMillis(300), "at poison")) {
        child.sendLine("at colocated");
        child.output().waitForEvent("at poison");
      }
      child.sendLine("at poison");
      assertThat(child.waitForExit()).isEqualTo(WorkerMain.CRASH_EXIT_STATUS);
      assertThat(child.output().getEvents()).doesNotContain("at behind");
    }
    launch(Flows.class, newConfig().executorId("same"));

    assertThatThrownBy(poison::result)
        .isInstanceOf(WorkflowHaltedException.class)
        .hasMessageContainingAll(poison.id(), "3 times");
    assertThat(poison.status()).isEqualTo(WorkflowStatus.HALTED);
    assertThat(queuedBehind.result()).isEqualTo("behind");
    assertThat(colocated.result()).isEqualTo("colocated");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void sigtermIsNoCrashButExitInStepIs() {
    DBOSClient client = openClient();
    client.enqueue("work", "Flows.runJob", String.class, "slow");
    ChildProcess deployed = startWorker("first", LONG_DURATION, Flows.class, "at slow");
    deployed.output().waitForEvent("at slow");
    deployed.terminate();
    deployed.waitForExit();
    String crashCountsQuery =
        "SELECT coalesce(crashes, 0) FROM task WHERE owner IS NULL ORDER BY id DESC";
    assertThat(sql.queryStrings(crashCountsQuery)).containsExactly("0");

    client.enqueue("work", "Flows.exitProcess", Void.class);
    assertThat(startWorker("second", LONG_DURATION, Flows.class).waitForExit())
        .isEqualTo(WorkerMain.CRASH_EXIT_STATUS);
    assertThat(sql.queryStrings(crashCountsQuery)).startsWith("1");
  }

  @Test
  void quarantinedWorkflowOneCrashBelowMaxCrashesRunsAloneRegardlessOfDuration() {
    eventLog.blockAt("at");
    var firstNode = launch(Flows.class);
    firstNode.workQueue().enqueueAll(List.of("one", "two"), firstNode.flows()::runJob);
    eventLog.waitForEvents("at", 2);
    firstNode.stop();
    sql.execute("UPDATE task SET crashes = 2");

    EventLog nextEventLog = new EventLog().blockAt("at");
    launch(
        Flows.class,
        newConfig().leaseDuration(ofMillis(500)).outcomePollInterval(ofMillis(100)),
        nextEventLog);
    nextEventLog.waitForEvent("at one");
    assertThat(nextEventLog.hasEventWithin(ofSeconds(2), "at two"))
        .as("after 4 x leaseDuration")
        .isFalse();
    nextEventLog.release("at");
    nextEventLog.waitForEvent("at two");
  }
}
