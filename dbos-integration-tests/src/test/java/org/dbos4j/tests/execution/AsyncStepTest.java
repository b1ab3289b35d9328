package org.dbos4j.tests.execution;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowStatus.WAITING;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.dbos4j.DBOSException;
import org.dbos4j.DBOSListener;
import org.dbos4j.Durable;
import org.dbos4j.Pending;
import org.dbos4j.ResultTimeoutException;
import org.dbos4j.Step;
import org.dbos4j.TypeToken;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowCancelledException;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.Await;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.InMemoryAndSuspended;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class AsyncStepTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Step
    String blockUntilReleased(String name) {
      eventLog.record(name);
      eventLog.blockUntilReleased(name);
      return name;
    }

    @Step
    String throwIOException() throws IOException {
      throw new IOException("no luck");
    }

    @Workflow
    List<String> runConcurrently(List<String> names) {
      List<Pending<String>> steps = new ArrayList<>();
      names.forEach(name -> steps.add(Durable.async(() -> blockUntilReleased(name))));
      List<String> order = new ArrayList<>();
      for (Pending<String> step : Durable.asCompleted(steps)) {
        order.add(step.result());
        Durable.setEvent(step.result(), true);
      }
      return order;
    }

    @Workflow
    String failOneStep() {
      Pending<String> failing = Durable.async(this::throwIOException);
      Pending<String> succeeding =
          Durable.async(() -> Durable.step("succeeding", String.class, () -> "ok"));
      String outcome;
      try {
        outcome = failing.result();
      } catch (DBOSException e) {
        outcome = e.getCause().toString();
      }
      outcome += " " + succeeding.result();
      Durable.sleep(ofMillis(20));
      return outcome;
    }

    @Workflow
    String ignoreFailure(boolean continueAsNew) {
      Durable.onFailure(() -> {
        runRecordedStep("compensated");
        Durable.sleep(ofMillis(20));
      });
      Durable.async(() -> Durable.step("succeeding", String.class, () -> "ok"));
      Durable.async(this::throwIOException);
      Durable.async(() -> Durable.step("later", String.class, () -> "" + Integer.parseInt("x")));
      return continueAsNew ? Durable.continueAsNew(() -> ignoreFailure(false)) : "returned";
    }

    @Workflow
    String leaveFailureToAsCompleted() {
      var _ = Durable.asCompleted(List.of(Durable.async(this::throwIOException))).iterator().next();
      return "returned";
    }

    final CompletableFuture<Thread> stepThread = new CompletableFuture<>();

    @Workflow
    String awaitOneStep() {
      Pending<String> step =
          Durable.async(() -> {
            stepThread.complete(Thread.currentThread());
            return blockUntilReleased("only");
          });
      // The entry of the wait is then the 1,000th deferred one, and so is committed at once.
      range(999).forEach(_ -> Durable.now());
      return Durable.asCompleted(List.of(step)).iterator().next().result();
    }

    @Workflow
    String returnWithoutAwaitingStep() {
      Durable.async(() -> blockUntilReleased("unawaited"));
      return "returned";
    }

    @Workflow
    void runStepsWithCompensation() {
      Durable.onFailure(() -> runRecordedStep("compensated"));
      List<Pending<String>> steps =
          List.of(
              Durable.async(() -> blockUntilReleased("a")),
              Durable.async(() -> blockUntilReleased("b")));
      steps.forEach(Pending::result);
    }

    @Workflow
    String child() {
      return receiveGoMessage();
    }

    @Workflow
    List<String> awaitStepAndChild() {
      List<Pending<String>> pending =
          List.of(
              Durable.start(this::child, WorkflowOptions.id("child")),
              Durable.async(() -> blockUntilReleased("step")));
      List<String> order = new ArrayList<>();
      for (Pending<String> completed : Durable.asCompleted(pending)) {
        order.add(completed.result());
        runRecordedStep("completed " + order.size());
      }
      return order;
    }
  }

  private Flows flows;

  @Test
  void stepsRunConcurrentlyAndOnlyUnfinishedStepsRunAgain() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    String id = dbos.start(() -> flows.runConcurrently(List.of("a", "b", "c"))).id();
    List.of("a", "b", "c").forEach(eventLog::waitForSignal);
    finishStep(id, "c");
    flows = restart(Flows.class).flows();
    finishStep(id, "b");
    finishStep(id, "a");
    assertThat(dbos.handle(id, new TypeToken<List<String>>() {}).result())
        .containsExactly("c", "b", "a");
    assertThat(eventLog.getEvents()).containsExactlyInAnyOrder("a", "b", "c", "a", "b");
  }

  private void finishStep(String id, String step) {
    eventLog.release(step);
    assertThat(dbos.getEvent(id, step, Boolean.class, Await.TIMEOUT)).isPresent();
  }

  @InMemoryAndSuspended
  void failureOfOneStepDoesNotAffectOthers(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    assertThat(flows.failOneStep()).isEqualTo("java.io.IOException: no luck ok");
  }

  @InMemoryAndSuspended
  void earliestUnobservedFailureFailsWorkflow(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    assertThatThrownBy(() -> flows.ignoreFailure(false)).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> flows.ignoreFailure(true)).isInstanceOf(IOException.class);
    assertThat(eventLog.getEvents()).containsExactly("compensated", "compensated");
    assertThat(flows.leaveFailureToAsCompleted()).isEqualTo("returned");
  }

  @Test
  void stepThatEndsWhileWaitIsRecordedWakesWorkflow() {
    DBOSListener endStepDuringWait =
        new DBOSListener() {
          @Override
          public void onCheckpoint(Run run, int position, String name) {
            if (name.equals("asCompleted")) {
              eventLog.release("only");
              Await.waitUntil(
                  "the step's thread has ended", () -> !flows.stepThread.join().isAlive());
            }
          }
        };
    flows =
        launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1), endStepDuringWait).flows();

    assertThat(dbos.start(flows::awaitOneStep).result(Await.TIMEOUT)).isEqualTo("only");
  }

  @Test
  void workflowDoesNotFinishBeforeItsSteps() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    var handle = dbos.start(flows::returnWithoutAwaitingStep);
    eventLog.waitForSignal("unawaited");
    assertThatThrownBy(() -> handle.result(ofMillis(50)))
        .isInstanceOf(ResultTimeoutException.class);
    eventLog.release("unawaited");
    assertThat(handle.result()).isEqualTo("returned");
    assertThat(tables.readHistory(handle.id())).containsExactly("async blockUntilReleased SUCCESS");
  }

  @Test
  void cancelInterruptsEveryStepAndRecordsNoFailure() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    var handle = dbos.start(flows::runStepsWithCompensation);
    List.of("a", "b").forEach(eventLog::waitForSignal);
    handle.cancel();
    assertThatThrownBy(handle::result).isInstanceOf(WorkflowCancelledException.class);
    assertThat(eventLog.getEvents()).hasSize(3).endsWith("compensated");
    assertThat(tables.readHistory(handle.id())).noneMatch(entry -> entry.startsWith("async"));
  }

  @Test
  void stepsAndChildrenCanBeAwaitedTogether() {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    var handle = dbos.start(flows::awaitStepAndChild);
    eventLog.release("step");
    eventLog.waitForSignal("completed 1");
    waitForStatus(handle.id(), WAITING);
    dbos.send("child", "go", "child");
    assertThat(handle.result()).containsExactly("step", "child");
    assertThat(eventLog.getEvents()).containsExactly("step", "completed 1", "completed 2");
  }
}
