package org.dbos4j.tests.children;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.Await;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class LargeResultsTest extends TestCluster {
  private static final int RESULT_COUNT = 120;
  private static final int RESULT_LENGTH = 1 << 19;

  static class Flows extends BaseFlows {
    @Workflow
    String createResult() {
      return "x".repeat(RESULT_LENGTH);
    }

    @Workflow
    int readFirstResult() {
      List<WorkflowHandle<String>> handles =
          range(RESULT_COUNT).stream().map(n -> dbos.handle("result-" + n, String.class)).toList();
      return Durable.asCompleted(handles).iterator().next().result().length();
    }
  }

  @Test
  void asCompletedDoesNotLoadResultsThatTogetherExceedTheHeap() {
    Flows flows = launch(Flows.class).flows();
    range(RESULT_COUNT)
        .forEach(n -> dbos.start(flows::createResult, WorkflowOptions.id("result-" + n)).result());
    dbos.close();
    DBOSClient client = openClient();
    startWorker("child", LONG_DURATION, Flows.class);

    assertThat(client.enqueue("work", "Flows.readFirstResult", Integer.class).result(Await.TIMEOUT))
        .isEqualTo(RESULT_LENGTH);
  }
}
