package org.dbos4j.tests.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.WorkflowStatus.ENQUEUED;

import org.dbos4j.DBOSClient;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.queue.DispatchTest.Flows;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

/// A process's cached queue state is an optimization only: a stale value never violates a limit.
class StaleQueueStateTest extends TestCluster {
  /// Launches an instance with an idle queue. It detects changes only at its next poll.
  private Node<Flows> launchWithoutNotifications() {
    var node = launch(Flows.class, newConfig().useListenNotify(false));
    node.workQueue().enqueue(() -> node.flows().runJob(0)).result();
    return node;
  }

  @Test
  void pauseByOtherProcessAppliesImmediately() {
    var node = launchWithoutNotifications();
    DBOSClient client = openClient();
    client.queues().get("work").pause();
    var handle = node.workQueue().enqueue(() -> node.flows().runJob(1));

    assertThat(handle.status()).isEqualTo(ENQUEUED);
    assertThat(sql.queryStrings("SELECT version_id FROM task"))
        .as("pinned version")
        .containsExactly((String) null);
    client.queues().get("work").resume();
    assertThat(handle.result()).isEqualTo(1);
  }

  @Test
  void limitSetByOtherProcessAppliesImmediately() {
    var node = launchWithoutNotifications();
    eventLog.blockAt("job 1");
    node.workQueue().enqueue(() -> node.flows().runJob(1));
    eventLog.waitForEvent("job 1");
    openClient().queues().get("work").changeLimits(limits -> limits.concurrency(1));
    var second = node.workQueue().enqueue(() -> node.flows().runJob(2));

    assertThat(second.status()).isEqualTo(ENQUEUED);
    eventLog.release("job 1");
    assertThat(second.result()).isEqualTo(2);
  }

  @Test
  void versionRetiredByOtherProcessClaimsNoNewWorkflow() {
    var node = launchWithoutNotifications();
    sql.execute("UPDATE version SET retired = true");

    assertThat(node.workQueue().enqueue(() -> node.flows().runJob(1)).status()).isEqualTo(ENQUEUED);
  }

  @Test
  void oldConcurrencySlotsStillCountAfterThousandsOfCompletions() {
    workQueueLimits = workQueueLimits.concurrency(50);
    var node = launch(Flows.class);
    eventLog.blockAt("job -");
    node.workQueue().enqueue(() -> node.flows().runJob(-1), WorkflowOptions.defaults().key("k"));
    node.workQueue().enqueue(() -> node.flows().runJob(-2));
    eventLog.waitForEvents("job -", 2);
    node.workQueue().enqueueAll(range(2500), node.flows()::runJob).forEach(WorkflowHandle::result);

    node.workQueue().enqueueAll(range(60).stream().map(n -> -3 - n).toList(), node.flows()::runJob);
    eventLog.waitForEvents("job -", 50);
    assertThat(sql.queryLong("SELECT count(owner) FROM task")).isEqualTo(50);
  }
}
