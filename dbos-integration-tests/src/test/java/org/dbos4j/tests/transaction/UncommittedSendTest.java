package org.dbos4j.tests.transaction;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import org.dbos4j.Durable;
import org.dbos4j.SendOptions;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class UncommittedSendTest extends TestCluster {
  static class Receiver {
    private final EventLog eventLog;

    Receiver(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Workflow
    String receive() {
      Durable.step("first", () -> eventLog.record("first"));
      Durable.step("second", () -> eventLog.record("second"));
      return Durable.recv("topic", String.class, ofDays(1)).orElseThrow();
    }
  }

  @Test
  void uncommittedSendAtRepeatableReadDoesNotBlockReceiverCheckpoints() throws SQLException {
    eventLog.blockAt("first");
    Node<Receiver> node = launch(Receiver.class);
    var receiver = node.dbos().start(node.flows()::receive);
    eventLog.waitForEvent("first");

    Connection connection = closeAfterTest(database.connect());
    connection.setAutoCommit(false);
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    node.dbos()
        .send(receiver.id(), "topic", "hello", SendOptions.defaults().connection(connection));
    eventLog.release("first");
    eventLog.waitForEvent("second");

    connection.commit();
    assertThat(receiver.result()).isEqualTo("hello");
  }

  @Test
  void receiversSuspendAndAreCancelledWhileSendsAreUncommitted() throws SQLException {
    eventLog.blockAt("first");
    Node<Receiver> node = launch(Receiver.class, newNotifyOnlyConfig());
    var byJava = dbos.start(node.flows()::receive);
    var bySql = dbos.start(node.flows()::receive);
    var cancelled = dbos.start(node.flows()::receive);
    Connection connection = closeAfterTest(database.connect());
    connection.setAutoCommit(false);
    SendOptions inTransaction = SendOptions.defaults().connection(connection);
    dbos.send(byJava.id(), "topic", "java", inTransaction);
    dbos.send(cancelled.id(), "topic", "unread", inTransaction);
    sql.execute("BEGIN");
    sql.execute("SELECT send(?, 'topic', to_jsonb(text 'sql'))", bySql.id());

    eventLog.release("first");
    waitForStatus(byJava.id(), WorkflowStatus.WAITING);
    waitForStatus(bySql.id(), WorkflowStatus.WAITING);
    cancelled.cancel();
    waitForStatus(cancelled.id(), WorkflowStatus.CANCELLED);

    connection.commit();
    assertThat(byJava.result()).isEqualTo("java");
    sql.execute("COMMIT");
    assertThat(bySql.result()).isEqualTo("sql");
  }
}
