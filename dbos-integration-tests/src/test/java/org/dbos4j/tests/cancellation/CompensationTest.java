package org.dbos4j.tests.cancellation;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowStatus.CANCELLED;
import static org.dbos4j.WorkflowStatus.TIMED_OUT;
import static org.dbos4j.WorkflowStatus.WAITING;

import java.io.IOException;
import java.time.Duration;
import org.dbos4j.Durable;
import org.dbos4j.ResultTimeoutException;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowCancelledException;
import org.dbos4j.WorkflowFailedException;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.InMemoryAndSuspended;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompensationTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    void bookTrip(boolean shouldFail) throws IOException {
      Durable.onFailure(() -> runRecordedStep("cancel flight"));
      runRecordedStep("book flight");
      Durable.onFailure(
          "cancel hotel",
          () -> {
            eventLog.record("cancel hotel");
            throw new IOException("the hotel is closed");
          });
      runRecordedStep("book hotel");
      Durable.onFailure(() -> {
        Durable.sleep(ofMillis(20));
        refund();
      });
      if (shouldFail) {
        throw new IOException("no car");
      }
    }

    @Workflow
    void refund() {
      runRecordedStep("refund");
    }

    @Workflow
    void reserve() {
      Durable.onFailure("release", () -> eventLog.record("release"));
      runRecordedStep("reserve");
      receiveGoMessage();
    }

    @Workflow
    void compensateSlowly(boolean shouldFail) throws IOException {
      Durable.onFailure(() -> runRecordedStep("oldest"));
      Durable.onFailure(() -> {
        runRecordedStep("begun");
        runBlockingStep("compensating");
        receiveGoMessage();
        runRecordedStep("ended");
      });
      Durable.onFailure(() -> runRecordedStep("newest"));
      if (shouldFail) {
        throw new IOException("declined");
      }
      Durable.sleep(ofDays(1));
    }

    @Workflow
    String catchThrowable(boolean inStep) {
      try {
        if (inStep) {
          runBlockingStep("charging");
        } else {
          receiveGoMessage();
        }
        return "charged";
      } catch (Throwable _) {
        try {
          runRecordedStep("compensate");
        } catch (Throwable _) {
          eventLog.setSignal("rejected");
        }
        return "compensated";
      }
    }
  }

  private Flows flows;

  @InMemoryAndSuspended
  void failureCompensatesInReverseOrderAndRecordsFailedCompensation(int maxLoaded)
      throws IOException {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    var handle = dbos.start(() -> flows.bookTrip(true));
    assertThatThrownBy(handle::result).cause().isInstanceOf(IOException.class).hasMessage("no car");
    assertThat(eventLog.getEvents())
        .containsExactly("book flight", "book hotel", "refund", "cancel hotel", "cancel flight");
    assertThat(sql.queryStrings("SELECT value FROM step WHERE kind = 'undo' AND mark = 'ERROR'"))
        .singleElement()
        .asString()
        .contains("the hotel is closed");

    assertThat(dbos.workflows().steps(handle.id()).items())
        .anyMatch(step -> step.name().equals("cancel hotel") && step.status().equals("ERROR"));

    flows.bookTrip(false);
    assertThat(eventLog.getEvents()).hasSize(7).endsWith("book flight", "book hotel");
  }

  @ParameterizedTest
  @EnumSource(names = {"CANCELLED", "TIMED_OUT"})
  void suspendedWorkflowCompensatesOnceOnCancelOrTimeout(WorkflowStatus expectedStatus) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    dbos.start(flows::reserve, WorkflowOptions.id("order").timeout(Duration.ofHours(1)));
    waitForStatus("order", WAITING);
    if (expectedStatus == TIMED_OUT) {
      flows = restartAfter(Flows.class, Duration.ofHours(2)).flows();
    } else {
      dbos.handle("order", Void.class).cancel();
      dbos.handle("order", Void.class).cancel();
    }
    waitForStatus("order", expectedStatus);
    assertThat(eventLog.getEvents()).containsExactly("reserve", "release");
  }

  @Test
  void compensationSurvivesRestartAndSecondCancelAndKeepsSlot() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    flows.serialQueue.enqueue(() -> flows.compensateSlowly(false), WorkflowOptions.id("saga"));
    String nextId = flows.serialQueue.enqueue(flows::refund).id();
    waitForStatus("saga", WAITING);
    dbos.handle("saga", Void.class).cancel();
    eventLog.waitForSignal("compensating");
    flows = restart(Flows.class).flows();
    dbos.handle("saga", Void.class).cancel();
    eventLog.release("compensating");
    dbos.send("saga", "go", "go");
    dbos.handle(nextId, Void.class).result();
    assertThat(eventLog.getEvents())
        .containsExactly("newest", "begun", "ended", "oldest", "refund");
    assertThat(dbos.handle("saga", Void.class).status()).isEqualTo(CANCELLED);
  }

  @Test
  void cancelDoesNotInterruptCompensationOfFailure() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    var handle =
        dbos.start(
            () -> flows.compensateSlowly(true), WorkflowOptions.id("saga").message("go", "go"));
    eventLog.waitForSignal("compensating");
    handle.cancel();
    assertThatThrownBy(() -> handle.result(ofMillis(100)))
        .isInstanceOf(ResultTimeoutException.class);
    eventLog.release("compensating");
    assertThatThrownBy(handle::result).isInstanceOf(WorkflowCancelledException.class);
    assertThat(eventLog.isSignalSet(EventLog.INTERRUPTED)).isFalse();
    assertThat(eventLog.getEvents()).containsExactly("newest", "begun", "ended", "oldest");
  }

  @Test
  void failureIsKeptWhenCompensationOutlastsTimeout() {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    eventLog.release("compensating");
    dbos.start(
        () -> flows.compensateSlowly(true),
        WorkflowOptions.id("saga").timeout(Duration.ofHours(1)));
    waitForStatus("saga", WAITING);
    flows = restartAfter(Flows.class, Duration.ofHours(2)).flows();
    dbos.send("saga", "go", "go");
    assertThatThrownBy(dbos.handle("saga", Void.class)::result)
        .isInstanceOf(WorkflowFailedException.class)
        .hasRootCauseMessage("declined");
  }

  @Test
  void catchBlockRunsNoStepOnShutdown() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    String id = dbos.start(() -> flows.catchThrowable(true)).id();
    eventLog.waitForSignal("charging");
    flows = restart(Flows.class).flows();
    eventLog.waitForSignal("rejected");
    eventLog.release("charging");
    assertCatchBlockRanNoStep(id);
  }

  @Test
  void catchBlockRunsNoStepOnLeaseLoss() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    String id = dbos.start(() -> flows.catchThrowable(true)).id();
    eventLog.waitForSignal("charging");
    sql.execute("DELETE FROM lease");
    tables.revokeClaim(id);
    eventLog.release("charging");
    eventLog.waitForSignal("rejected");
    assertCatchBlockRanNoStep(id);
  }

  @Test
  void catchBlockRunsNoStepOnSuspend() {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    String id = dbos.start(() -> flows.catchThrowable(false)).id();
    eventLog.waitForSignal("rejected");
    dbos.send(id, "go", "go");
    assertCatchBlockRanNoStep(id);
  }

  private void assertCatchBlockRanNoStep(String id) {
    assertThat(dbos.handle(id, String.class).result()).isEqualTo("charged");
    assertThat(eventLog.getEvents()).isEmpty();
    assertThat(tables.readHistory(id)).singleElement().asString().endsWith("SUCCESS");
  }
}
