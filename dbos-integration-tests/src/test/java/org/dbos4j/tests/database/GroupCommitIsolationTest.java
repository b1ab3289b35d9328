package org.dbos4j.tests.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.id;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.dbos4j.DatabaseException;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHaltedException;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// The writes in one group commit, and their callbacks, cannot fail or block each other.
class GroupCommitIsolationTest extends TestCluster {
  static class Flows {
    private final EventLog eventLog;

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Workflow
    int runJob(int n) {
      return Durable.step(
          "step " + n,
          Integer.class,
          () -> {
            eventLog.record("job");
            return n;
          });
    }
  }

  private Node<Flows> node;

  @BeforeEach
  void launchNode() {
    node = launch(Flows.class);
  }

  @Test
  void rejectedEnqueueDoesNotFailOthersInBatch() {
    sql.execute("ALTER TABLE workflow ADD CHECK (workflow_id <> 'id-13')");
    var enqueued =
        range(40).stream()
            .map(n -> node.workQueue().enqueueAsync(() -> node.flows().runJob(n), id("id-" + n)))
            .toList();

    for (int n : range(40)) {
      if (n == 13) {
        assertThatThrownBy(enqueued.get(n)::join).hasCauseInstanceOf(DatabaseException.class);
      } else {
        assertThat(enqueued.get(n).join().result()).isEqualTo(n);
      }
    }
  }

  @Test
  void permanentlyFailingCheckpointHaltsOnlyItsWorkflow() {
    sql.execute("ALTER TABLE step ADD CHECK (1 / (name <> 'step 13')::int = 1)");
    eventLog.blockAt("job");
    var handles = node.workQueue().enqueueAll(range(40), node.flows()::runJob);
    eventLog.waitForEvents("job", 40);
    eventLog.release("job");

    for (int n : range(40)) {
      if (n == 13) {
        assertThatThrownBy(handles.get(n)::result).isInstanceOf(WorkflowHaltedException.class);
      } else {
        assertThat(handles.get(n).result()).isEqualTo(n);
      }
    }
    assertThat(eventLog.getEvents()).hasSize(40);
  }

  @Test
  void lockedRowDelaysOnlyItsWorkflow() {
    eventLog.blockAt("job");
    var handles = node.workQueue().enqueueAll(range(10), node.flows()::runJob);
    eventLog.waitForEvents("job", 10);
    sql.execute("BEGIN; SELECT FROM task ORDER BY id LIMIT 1 FOR UPDATE");
    eventLog.release("job");

    assertThat(handles.subList(1, 10).stream().map(WorkflowHandle::result))
        .isEqualTo(range(10).subList(1, 10));
    assertThat(handles.getFirst().status()).isEqualTo(WorkflowStatus.RUNNING);
    sql.execute("COMMIT");
    assertThat(handles.getFirst().result()).isZero();
  }

  @Test
  void blockingCallbacksDoNotDelayOtherWork() {
    eventLog.blockAt("callback").blockAt("job");
    List<CompletableFuture<Void>> callbacks = new ArrayList<>();
    // The lock and blockAt ensure that each callback is registered before its future completes.
    sql.execute("BEGIN; LOCK workflow IN SHARE MODE");
    for (int n : range(5)) {
      var enqueued = node.workQueue().enqueueAsync(() -> node.flows().runJob(n), id("id-" + n));
      callbacks.add(enqueued.thenRun(() -> eventLog.record("callback")));
    }
    sql.execute("COMMIT");
    eventLog.waitForEvents("callback", 5);
    for (int n : range(5)) {
      var result = node.dbos().handle("id-" + n, Integer.class).resultAsync();
      callbacks.add(result.thenRun(() -> eventLog.record("callback")));
    }
    eventLog.release("job");
    eventLog.waitForEvents("callback", 10);

    assertThat(
            node.workQueue()
                .enqueueAsync(() -> node.flows().runJob(7))
                .thenCompose(WorkflowHandle::resultAsync)
                .join())
        .isEqualTo(7);
    eventLog.release("callback");
    callbacks.forEach(CompletableFuture::join);
  }
}
