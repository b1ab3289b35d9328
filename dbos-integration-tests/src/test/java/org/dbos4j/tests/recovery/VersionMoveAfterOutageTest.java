package org.dbos4j.tests.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import org.dbos4j.Workflow;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class VersionMoveAfterOutageTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    int runJob(int n) {
      runRecordedStep("job " + n);
      return n;
    }
  }

  @Test
  void moveSkipsLiveExecutorWhoseLeaseAppearsExpired() {
    var node = launch(Flows.class, newConfig().appVersion("old"));
    eventLog.blockAt("job");
    var handle = node.workQueue().enqueue(() -> node.flows().runJob(1));
    eventLog.waitForEvent("job");
    sql.execute("INSERT INTO version (app, name) VALUES ('" + APP_NAME + "', 'new')");
    sql.execute("UPDATE lease SET renewed_at = now() - interval '1 day'");

    assertThat(node.dbos().versions().move("old", "new")).isZero();
    eventLog.release("job");
    assertThat(handle.result()).isEqualTo(1);
    assertThat(eventLog.getEvents()).hasSize(1);
  }
}
