package org.dbos4j.tests.cancellation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.WorkflowStatus.CANCELLED;
import static org.dbos4j.WorkflowStatus.HALTED;
import static org.dbos4j.WorkflowStatus.WAITING;

import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HaltedCancellationTest extends TestCluster {
  static class Flows extends BaseFlows {
    volatile String stepName = "charge";

    @Workflow
    void placeOrder() {
      Durable.onFailure(() -> {
        runRecordedStep("compensating");
        receiveGoMessage();
        runRecordedStep("refund");
      });
      runRecordedStep(stepName);
      receiveGoMessage();
    }
  }

  private Flows flows;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void resumingCancelledAndHaltedWorkflowRunsItsCompensations(boolean haltsDuringCompensation) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    var order = dbos.start(flows::placeOrder);
    waitForStatus(order.id(), WAITING);
    if (haltsDuringCompensation) {
      order.cancel();
      eventLog.waitForSignal("compensating");
      waitForStatus(order.id(), WAITING);
      flows.stepName = "renamed";
    } else {
      flows.stepName = "renamed";
      order.cancel();
    }
    dbos.send(order.id(), "go", "go");
    waitForStatus(order.id(), HALTED);

    flows.stepName = "charge";
    assertThat(dbos.workflows().resume(order.id())).isTrue();

    waitForStatus(order.id(), CANCELLED);
    assertThat(eventLog.getEvents()).containsExactly("charge", "compensating", "refund");
  }
}
