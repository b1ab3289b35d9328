package org.dbos4j.tests.execution;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import org.dbos4j.Durable;
import org.dbos4j.Schedules;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowFailedException;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

/// Calls that cannot be replayed are rejected, with a message that names the alternative.
class NonReplayableCallTest extends TestCluster {
  static class Flows extends BaseFlows {
    Schedules schedules;

    @Workflow
    int runChild() {
      return 1;
    }

    @Step
    int returnOne() {
      return 1;
    }

    @Workflow
    void attempt(String invalidCall) {
      switch (invalidCall) {
        case "enqueueAsync" -> unlimitedQueue.enqueueAsync(this::runChild).join();
        case "resultAsync" -> Durable.start(this::runChild).resultAsync().join();
        case "readStream" -> dbos.readStream(Durable.workflowId(), "out", String.class).close();
        case "sleep in a step" -> Durable.step("step", () -> Durable.sleep(ZERO));
        case "recv in a step" -> Durable.step("step", () -> Durable.recv("go", String.class, ZERO));
        case "close in a step" -> Durable.step("step", () -> Durable.closeStream("out"));
        case "async without a step" -> Durable.async(() -> 1).result();
        case "async with two steps" -> Durable.async(() -> returnOne() + returnOne()).result();
        case "async with a child" -> Durable.async(this::runChild).result();
        case "step on another thread" -> CompletableFuture.supplyAsync(this::returnOne).join();
        case "continue as another" -> Durable.continueAsNew(this::runChild);
        case "schedules in a field" -> schedules.trigger("nightly");
        case "null message" -> Durable.send(Durable.workflowId(), "topic", null);
        default -> throw new AssertionError(invalidCall);
      }
    }

    @Workflow
    int useFuturesInStep() {
      return Durable.step(
          "step",
          Integer.class,
          () ->
              unlimitedQueue
                  .enqueueAsync(this::runChild)
                  .thenCompose(WorkflowHandle::resultAsync)
                  .join());
    }
  }

  private Flows flows;

  @Test
  void futuresAreRejectedInWorkflowButAllowedInStep() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    assertCallFails("enqueueAsync", "enqueueAsync", "enqueueAll", "Durable.asCompleted");
    assertThat(sql.queryStrings("SELECT id FROM workflow")).hasSize(1);
    assertCallFails("resultAsync", "resultAsync", "enqueueAll", "Durable.asCompleted");
    assertThat(flows.useFuturesInStep()).isEqualTo(1);
  }

  @Test
  void callsInWrongScopeAreRejected() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    flows.schedules = dbos.schedules();
    assertCallFails("schedules in a field", "Managing schedules", "from a step");
    assertCallFails("readStream", "readStream", "from a step");
    assertCallFails("sleep in a step", "Durable.sleep", "not in a step");
    assertCallFails("recv in a step", "Durable.recv", "not in a step");
    assertCallFails("close in a step", "Durable.closeStream", "not in a step");
    assertCallFails("async without a step", "called no step");
    assertCallFails("async with two steps", "one step", "child workflow");
    assertCallFails("async with a child", "Durable.async");
    assertCallFails("step on another thread", "no workflow is running", "Durable.async");
    assertCallFails("continue as another", "continueAsNew", "Flows.attempt");
    assertCallFails("null message", "must not be null");
    assertThatThrownBy(() -> Durable.sleep(ZERO)).hasMessageContaining("no workflow is running");
    assertThatThrownBy(Durable::now).hasMessageContaining("no workflow is running");
  }

  private void assertCallFails(String invalidCall, String... expectedFragments) {
    assertThatThrownBy(dbos.start(() -> flows.attempt(invalidCall))::result, invalidCall)
        .isInstanceOf(WorkflowFailedException.class)
        .hasMessageContainingAll(expectedFragments);
  }
}
