package org.dbos4j.tests.recovery;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.Await;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The database loses its latest commits under a live process, as in a restore or a failover to a
/// lagging standby.
class RewindTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    String greet(String name) {
      Durable.setEvent("name", name);
      return receiveGoMessage() + " " + name;
    }

    /// Returns the number of the last execution of the step `pay`.
    @Workflow
    int payThen(String nextWrite, int paidBefore) throws SQLException {
      if (paidBefore > 0) {
        return paidBefore;
      }
      runBlockingStep("claimed");
      int paidNow =
          Durable.step(
              "pay",
              Integer.class,
              () -> {
                eventLog.record("pay");
                return eventLog.countEvents("pay");
              });

      eventLog.blockUntilReleased("paid");
      int paid = paidNow;
      switch (nextWrite) {
        case "step" -> Durable.step("ship", () -> {});
        case "transaction" -> Durable.transaction("ship", _ -> {});
        case "child" -> paid = Durable.start(() -> payThen(nextWrite, paidNow)).result();
        case "send" -> {
          Durable.send(Durable.workflowId(), "paid", paidNow);
          paid = Durable.recv("paid", Integer.class, Await.TIMEOUT).orElseThrow();
        }
        case "continueAsNew" -> Durable.continueAsNew(() -> payThen(nextWrite, paidNow));
        default -> {}
      }
      return paid;
    }

    @Workflow
    int countExecutions() {
      runBlockingStep("claimed");
      eventLog.record("execution");
      return eventLog.countEvents("execution");
    }
  }

  private static final List<String> TABLES =
      List.of("workflow", "task", "step", "outcome", "message", "output", "waiter", "version");

  @Test
  void handlesAndWaitsDoNotReachWorkflowThatReusesRowId() {
    Flows flows = launch(Flows.class).flows();
    takeBackup();
    WorkflowHandle<String> alice =
        dbos.start(() -> flows.greet("Alice"), WorkflowOptions.id("alice"));
    long rowId = sql.queryLong("SELECT id FROM workflow");
    waitForStatus("alice", WorkflowStatus.WAITING);
    restoreBackup();
    WorkflowHandle<String> bob = dbos.start(() -> flows.greet("Bob"), WorkflowOptions.id("bob"));
    assertThat(sql.queryLong("SELECT id FROM workflow")).isEqualTo(rowId);

    assertThatThrownBy(alice::cancel).isInstanceOf(WorkflowNotFoundException.class);
    CompletableFuture<String> resultWhileBobRuns = alice.resultAsync();
    dbos.send("bob", "go", "Hello");
    assertThat(bob.result()).isEqualTo("Hello Bob");
    assertThatThrownBy(resultWhileBobRuns::join)
        .hasCauseInstanceOf(WorkflowNotFoundException.class);
    assertThatThrownBy(alice::result).isInstanceOf(WorkflowNotFoundException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"step", "transaction", "child", "send", "continueAsNew", "outcome"})
  void workflowThatLostCheckpointsIsReplayed(String nextWrite) {
    Flows flows = launch(Flows.class).flows();
    WorkflowHandle<Integer> handle = dbos.start(() -> flows.payThen(nextWrite, 0));
    eventLog.waitForSignal("claimed");
    takeBackup();
    eventLog.release("claimed");
    eventLog.waitForSignal("paid");
    restoreBackup();
    eventLog.release("paid");

    assertThat(handle.result()).isEqualTo(2);
    if (!nextWrite.equals("continueAsNew")) {
      assertThat(tables.readHistory(handle.id()))
          .startsWith("step claimed SUCCESS", "step pay SUCCESS");
    }
  }

  @Test
  void claimThatWasReleasedAfterBackupIsReleasedAgain() {
    Flows flows = launch(Flows.class, newConfig().leaseDuration(ofMillis(500))).flows();
    WorkflowHandle<Integer> handle = dbos.start(flows::countExecutions);
    eventLog.waitForSignal("claimed");
    takeBackup();
    eventLog.release("claimed");
    assertThat(handle.result()).isOne();
    restoreBackup();

    assertThat(handle.result(Await.TIMEOUT)).isEqualTo(2);
  }

  @Test
  void executorThatLostItsVersionIdStopsAndReportsDown() {
    migrateSchema();
    takeBackup();
    launch(Flows.class);
    long versionId = sql.queryLong("SELECT id FROM version");
    restoreBackup();
    sql.execute(
        "INSERT INTO version (id, app, name) OVERRIDING SYSTEM VALUE VALUES ("
            + versionId
            + ", 'other', 'v2')");

    Await.waitUntil("health is down", () -> !dbos.health().isUp());
    // The launch of a peer takes longer than the replacement of a lease would.
    launch(Flows.class, newConfig().executorId("peer"));
    assertThat(sql.queryStrings("SELECT executor_id FROM lease")).containsExactly("peer");
  }

  @Test
  void launchAdvancesSequencesThatAreBehindTheRows() {
    Flows before = launch(Flows.class).flows();
    dbos.start(() -> before.greet("Alice"), WorkflowOptions.id("alice"));
    dbos.close();
    sql.execute("ALTER SEQUENCE turn RESTART; ALTER TABLE version ALTER id RESTART");

    Flows after = launch(Flows.class, newConfig().appVersion("next")).flows();
    WorkflowHandle<String> bob = dbos.start(() -> after.greet("Bob"));
    dbos.send(bob.id(), "go", "Hello");
    assertThat(bob.result()).isEqualTo("Hello Bob");
  }

  private void takeBackup() {
    TABLES.forEach(table -> sql.execute("CREATE TABLE backup_" + table + " AS TABLE " + table));
    sql.execute("CREATE TABLE backup_lease AS TABLE lease");
    sql.execute("CREATE TABLE backup_turn AS SELECT last_value, is_called FROM turn");
  }

  private void restoreBackup() {
    sql.execute("BEGIN");
    // A concurrent heartbeat would miss a lease that is deleted and inserted again.
    sql.execute("DELETE FROM lease WHERE id NOT IN (SELECT id FROM backup_lease)");
    for (String table : TABLES) {
      sql.execute("DELETE FROM " + table);
      sql.execute("INSERT INTO " + table + " OVERRIDING SYSTEM VALUE TABLE backup_" + table);
    }
    sql.execute("SELECT setval('turn', last_value, is_called) FROM backup_turn; COMMIT");
  }
}
