package org.dbos4j.tests.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.tests.support.Await.waitUntil;

import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.Jobs;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class WakeFunctionTest extends TestCluster {
  /// The claim that followed the first `wake` call may have skipped the row that the second call
  /// locked.
  @Test
  void secondWakeOfSameTaskAlsoNotifiesQueue() {
    Node<Jobs> node = launch(Jobs.class);
    var handle = node.workQueue().enqueue(node.flows()::receiveMessage);
    waitUntil("the workflow is suspended", () -> handle.status() == WorkflowStatus.WAITING);
    node.stop();
    sql.execute(
        "INSERT INTO waiter SELECT target, 'end', id FROM task, generate_series(-2, -1) target");

    var expectedQueueIds = sql.queryStrings("SELECT queue_id FROM task");
    assertThat(sql.queryStrings("SELECT wake('{-1}', '{}')")).isEqualTo(expectedQueueIds);
    assertThat(sql.queryStrings("SELECT wake('{-2}', '{}')")).isEqualTo(expectedQueueIds);
  }
}
