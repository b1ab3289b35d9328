package org.dbos4j.tests.children;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.WorkflowOptions.id;
import static org.dbos4j.WorkflowStatus.HALTED;
import static org.dbos4j.WorkflowStatus.WAITING;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.util.List;
import org.dbos4j.ChangeOptions;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowException;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

/// A slot that was delegated through a chain stays delegated when the intermediate workflows halt
/// or are deleted.
class SlotDelegationChainTest extends TestCluster {
  static class Flows extends BaseFlows {
    volatile boolean hasCodeChanged;

    @Workflow
    void runRoot(int intermediateCount) {
      try {
        serialQueue
            .enqueue(
                () -> runIntermediate(intermediateCount), id("intermediate " + intermediateCount))
            .result();
      } catch (WorkflowException _) {
        runRecordedStep("root");
      }
    }

    @Workflow
    void runIntermediate(int depth) {
      if (hasCodeChanged) {
        runRecordedStep("a call that the history lacks");
      }
      if (depth > 1) {
        serialQueue
            .enqueue(() -> runIntermediate(depth - 1), id("intermediate " + (depth - 1)))
            .result();
      } else {
        serialQueue.enqueue(this::runLeaf, id("leaf"));
        Durable.getEvent("leaf", "ready", Boolean.class, ofDays(1));
      }
    }

    @Workflow
    void runLeaf() {
      receiveGoMessage();
      Durable.setEvent("ready", true);
      Durable.recv("end", String.class, ofDays(1));
      runRecordedStep("leaf");
    }
  }

  private Flows flows;

  @Test
  void slotStaysDelegatedWhenIntermediateWorkflowHalts() {
    WorkflowHandle<?> root = startDelegationChain(1);
    flows.hasCodeChanged = true;
    dbos.send("leaf", "go", "go");
    waitForStatus("intermediate 1", HALTED);
    assertWaitsForLeaf(root);
  }

  @Test
  void slotStaysDelegatedWhenIntermediateWorkflowsAreDeleted() {
    WorkflowHandle<?> root = startDelegationChain(2);
    dbos.workflows()
        .delete(
            WorkflowFilter.all().ids(List.of("intermediate 1", "intermediate 2")),
            ChangeOptions.defaults());
    dbos.send("leaf", "go", "go");
    assertWaitsForLeaf(root);
  }

  private WorkflowHandle<?> startDelegationChain(int intermediateCount) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    WorkflowHandle<?> root = flows.serialQueue.enqueue(() -> flows.runRoot(intermediateCount));
    waitForStatus("leaf", WAITING);
    return root;
  }

  private void assertWaitsForLeaf(WorkflowHandle<?> root) {
    String waiterQuery =
        """
        SELECT 1 FROM waiter JOIN workflow ON id = target
        WHERE workflow_id = 'leaf' AND subject = 'end'
        """;
    waitUntil(
        "the root waits for the leaf or continues",
        () -> eventLog.isSignalSet("root") || !sql.queryStrings(waiterQuery).isEmpty());
    dbos.send("leaf", "end", "end");
    root.result();
    assertThat(eventLog.getEvents()).containsExactly("leaf", "root");
  }
}
