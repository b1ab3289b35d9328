package org.dbos4j.tests.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.management.ManagementFactory;
import java.util.List;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.dbos4j.Step;
import org.dbos4j.StepTimeoutException;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.tests.support.Await;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class CpuBoundStepTest extends TestCluster {
  static class Flows {
    volatile boolean stopped;

    @Workflow
    void runSpinningStep() {
      spin();
    }

    @Step(timeoutMillis = 300)
    void spin() {
      while (!stopped && !Thread.currentThread().isInterrupted()) {
        Thread.onSpinWait();
      }
    }
  }

  @Test
  void stepsThatOccupyEveryCarrierThreadTimeOut() {
    var scheduler = ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
    int parallelism = scheduler.getParallelism();
    Node<Flows> node = launch(Flows.class);
    closeAfterTest(() -> node.flows().stopped = true);

    List<WorkflowHandle<Void>> handles =
        node.workQueue()
            .enqueueAll(
                range(2 * parallelism),
                _ -> {
                  node.flows().runSpinningStep();
                  return null;
                });

    for (WorkflowHandle<Void> handle : handles) {
      assertThatThrownBy(() -> handle.result(Await.TIMEOUT))
          .hasCauseInstanceOf(StepTimeoutException.class);
    }
    dbos.close();
    assertThat(scheduler.getParallelism()).isEqualTo(parallelism);
  }
}
