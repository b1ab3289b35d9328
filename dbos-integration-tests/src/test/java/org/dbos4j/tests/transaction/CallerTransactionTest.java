package org.dbos4j.tests.transaction;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.defaults;
import static org.dbos4j.WorkflowOptions.id;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.dbos4j.DBOSClient;
import org.dbos4j.DatabaseException;
import org.dbos4j.QueueLimits;
import org.dbos4j.SendOptions;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowOptions.OnDuplicate;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.Jobs;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.Polling;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallerTransactionTest extends TestCluster {
  private Node<Jobs> node;
  private Connection connection;

  @BeforeEach
  void launchAndOpenConnection() throws SQLException {
    workQueueLimits = QueueLimits.NONE.concurrency(2);
    node = launch(Jobs.class, newConfig().outcomePollInterval(Polling.FALLBACK_INTERVAL));
    connection = closeAfterTest(database.connect());
    connection.setAutoCommit(false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"})
  void workflowsAndMessagesCommitOrRollBackWithCallerTransaction(String isolation)
      throws SQLException {
    var receiver = node.dbos().start(node.flows()::receiveMessage, defaults().delay(ofHours(1)));
    beginTransaction(isolation);
    var rolledBack = enqueue("rolled back", defaults().connection(connection));
    send(receiver, "rolled back");
    connection.rollback();
    assertThatThrownBy(rolledBack::result).isInstanceOf(WorkflowNotFoundException.class);

    beginTransaction(isolation);
    send(receiver, "committed");
    var committed = enqueue("committed", defaults().connection(connection));
    var started =
        node.dbos().start(() -> node.flows().run("started"), id("s").connection(connection));
    assertThat(eventLog.getEvents()).isEmpty();
    connection.commit();
    assertThat(List.of(committed.result(), started.result()))
        .containsExactly("committed", "started");
    clock.advanceBy(ofHours(1));
    assertThat(receiver.result()).isEqualTo("committed");
    assertThat(eventLog.countEvents("run")).isEqualTo(2);
  }

  @Test
  void staleSnapshotCannotLoseNotification() throws SQLException {
    var receiver =
        node.workQueue().enqueue(node.flows()::receiveMessage, defaults().delay(ofHours(1)));
    beginTransaction("REPEATABLE READ");
    clock.advanceBy(ofHours(1));
    waitUntil("the workflow is suspended", () -> receiver.status() == WorkflowStatus.WAITING);
    assertThatThrownBy(() -> send(receiver, "stale"))
        .isInstanceOf(DatabaseException.class)
        .hasMessageContaining("could not serialize");
    connection.rollback();
    beginTransaction("REPEATABLE READ");
    send(receiver, "again");
    connection.commit();
    assertThat(receiver.result()).isEqualTo("again");
  }

  @Test
  void snapshotMayPredateQueue() throws SQLException {
    DBOSClient client = openPollingClient("new-app");
    beginTransaction("REPEATABLE READ");
    WorkflowOptions options = id("l").message("topic", "hello").connection(connection);
    var handle = client.enqueue(options, "work", "Jobs.receiveMessage", String.class);
    connection.commit();
    assertThat(sql.queryLong("SELECT count(*) FROM message")).isOne();
    launch(Jobs.class, newConfig().appName("new-app"));
    assertThat(handle.result()).isEqualTo("hello");
  }

  @Test
  void longRunningTransactionBlocksNoOtherCaller() throws SQLException {
    WorkflowOptions deduplicated = defaults().deduplicate("k", OnDuplicate.RETURN_EXISTING);
    var receiver = node.workQueue().enqueue(node.flows()::receiveMessage);
    node.dbos().getEvent(receiver.id(), "listening", Boolean.class, LONG_DURATION);
    var uncommitted = enqueue("uncommitted", deduplicated.connection(connection));
    send(receiver, "hello");
    var duplicate =
        node.workQueue().enqueueAsync(() -> node.flows().run("duplicate"), deduplicated);

    waitForResults(node.workQueue().enqueueAll(range(20), _ -> node.flows().run("other")));
    assertThat(launch(Jobs.class).flows().run("other")).isEqualTo("other");
    node.workQueue().changeLimits(old -> old.concurrency(3));
    assertThat(duplicate).isNotDone();

    eventLog.blockAt("run uncommitted");
    connection.commit();
    assertThat(duplicate.join().id()).isEqualTo(uncommitted.id());
    eventLog.release("run uncommitted");
    assertThat(List.of(uncommitted.result(), receiver.result()))
        .containsExactly("uncommitted", "hello");
  }

  @Test
  void rejectedCallLeavesTransactionUsable() throws SQLException {
    WorkflowOptions deduplicated =
        defaults().deduplicate("k", OnDuplicate.REFUSE).connection(connection);
    var first = enqueue("first", deduplicated);
    assertRejected(() -> enqueue("second", deduplicated), "deduplication key");
    assertRejected(() -> send(node.dbos().handle("nobody", String.class), "lost"), "nobody");
    connection.commit();
    assertThat(first.result()).isEqualTo("first");
  }

  private void beginTransaction(String isolation) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET TRANSACTION ISOLATION LEVEL " + isolation + "; SELECT 1");
    }
  }

  private WorkflowHandle<String> enqueue(String label, WorkflowOptions options) {
    return node.workQueue().enqueue(() -> node.flows().run(label), options);
  }

  private void send(WorkflowHandle<?> receiver, String message) {
    node.dbos()
        .send(receiver.id(), "topic", message, SendOptions.defaults().connection(connection));
  }
}
