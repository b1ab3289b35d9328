package org.dbos4j.tests.execution;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.defaults;
import static org.dbos4j.WorkflowOptions.id;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.dbos4j.ChangeOptions;
import org.dbos4j.DBOSClient;
import org.dbos4j.DuplicateWorkflowException;
import org.dbos4j.Durable;
import org.dbos4j.Schedule;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A chosen workflow ID never matches a derived one, whichever is stored first.
class DerivedIdTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    String sendMail(String name) {
      runRecordedStep(name);
      return "mail to " + name;
    }

    @Workflow
    String order() {
      return sendMail("ann");
    }

    @Workflow
    List<String> orderMany() {
      return unlimitedQueue
          .enqueueAll(List.of("ann", "amy"), this::sendMail, _ -> defaults().attribute("a", "b"))
          .stream()
          .map(WorkflowHandle::result)
          .toList();
    }

    @Workflow
    String orderWithChosenId(String childId) {
      return Durable.start(() -> sendMail("bob"), id(childId)).result();
    }

    @Workflow
    String chooseThenDerive() {
      String first = Durable.start(() -> sendMail("bob"), id(Durable.workflowId() + "-2")).result();
      return first + ", " + sendMail("ann");
    }

    @Workflow
    String deriveThenChoose() {
      return sendMail("ann")
          + Durable.start(() -> sendMail("bob"), id(Durable.workflowId() + "-0")).result();
    }

    @Workflow
    void orderAndBlock() {
      var _ = Durable.start(() -> sendMail("ann"));
      runBlockingStep("parent");
    }
  }

  private static final Instant FIRE_TIME = Instant.parse("2020-01-01T00:00:00Z");
  private static final String RUN_ID = "tests:mail@" + FIRE_TIME;

  private Flows flows;

  @BeforeEach
  void launchFlows() {
    flows = launch(Flows.class).flows();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyStartRejectsDerivedIds(boolean schemaVersion1) throws SQLException {
    dbos.start(flows::order, id("order-7")).result();
    createSchedule();
    dbos.handle(backfill().getFirst(), String.class).result();
    simulateSchemaVersion1(schemaVersion1);

    assertEveryStartIsRejected("order-7-0", "a child of workflow 'order-7'");
    assertEveryStartIsRejected(RUN_ID, "a run of schedule 'mail'");
    assertThat(backfill()).containsExactly(RUN_ID);
    assertThat(eventLog.getEvents()).containsExactly("ann", "all");
    assertThat(sql.queryLong("SELECT count(*) FROM message")).isZero();
  }

  private void assertEveryStartIsRejected(String derivedId, String owner) throws SQLException {
    WorkflowOptions options = id(derivedId);
    DBOSClient client = openClient();
    try (Connection transaction = database.connect()) {
      transaction.setAutoCommit(false);
      List<ThrowingCallable> starts =
          List.of(
              () -> dbos.start(() -> flows.sendMail("bob"), options),
              () -> dbos.start(() -> flows.sendMail("bob"), options.attribute("a", "b")),
              () -> dbos.start(() -> flows.sendMail("bob"), options.message("note", "!")),
              () -> dbos.start(() -> flows.sendMail("bob"), options.connection(transaction)),
              () -> flows.serialQueue.enqueue(() -> flows.sendMail("bob"), options),
              () -> flows.serialQueue.enqueueAll(List.of("bob"), flows::sendMail, _ -> options),
              () -> client.enqueue(options, "plain", "Flows.sendMail", String.class, "bob"),
              () -> flows.orderWithChosenId(derivedId));
      for (ThrowingCallable start : starts) {
        assertThatThrownBy(start)
            .isInstanceOf(DuplicateWorkflowException.class)
            .hasMessageContainingAll(derivedId, owner);
      }
      transaction.commit();
    }
    assertThatThrownBy(flows.serialQueue.enqueueAsync(() -> flows.sendMail("bob"), options)::join)
        .hasCauseInstanceOf(DuplicateWorkflowException.class);
    assertThatThrownBy(() -> enqueueWithSql(derivedId))
        .rootCause()
        .hasMessageContaining(owner)
        .hasFieldOrPropertyWithValue("SQLState", "23505");
    assertThatThrownBy(
            () -> dbos.workflows().fork("order-7", 0, derivedId, ChangeOptions.defaults()))
        .isInstanceOf(DuplicateWorkflowException.class);
  }

  @Test
  void hashedIdAndIdOfDeletedParentStayDerived() {
    dbos.start(flows::order, id("x".repeat(1024))).result();
    String hashedId = sql.queryString("SELECT workflow_id FROM workflow WHERE parent_id > 0");
    for (boolean schemaVersion1 : List.of(false, true)) {
      simulateSchemaVersion1(schemaVersion1);
      assertRejected(() -> dbos.start(() -> flows.sendMail("bob"), id(hashedId)), "a child of");
    }

    dbos.start(flows::order, id("order-7")).result();
    dbos.workflows().delete("order-7", ChangeOptions.defaults().children(false));
    assertRejected(
        () -> dbos.start(() -> flows.sendMail("bob"), id("order-7-0")), "a deleted workflow");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void derivedIdsAvoidChosenOnes(boolean schemaVersion1) {
    dbos.start(() -> flows.sendMail("bob"), id("a-0")).result();
    enqueueWithSql("b-0-1");
    dbos.workflows().fork("a-0", 0, "c-0", ChangeOptions.defaults());
    flows.orderWithChosenId(RUN_ID);
    dbos.start(() -> flows.sendMail("bob"), id(RUN_ID + ".1")).result();
    simulateSchemaVersion1(schemaVersion1);

    assertThat(dbos.start(flows::order, id("a")).result()).isEqualTo("mail to ann");
    assertThat(dbos.start(flows::orderMany, id("b")).result())
        .containsExactly("mail to ann", "mail to amy");
    assertThat(dbos.start(flows::order, id("c")).result()).isEqualTo("mail to ann");

    createSchedule();
    assertThat(backfill()).containsExactly(RUN_ID + ".1.1").isEqualTo(backfill());
    assertThat(dbos.handle(RUN_ID + ".1.1", String.class).result()).isEqualTo("mail to all");
  }

  @Test
  void backfillCountIgnoresChosenId() {
    dbos.start(() -> flows.sendMail("bob"), id(RUN_ID)).result();
    createSchedule();
    Instant end = FIRE_TIME.plus(ofHours(1));
    assertThat(dbos.schedules().countBackfill("mail", FIRE_TIME, end)).isOne();
    assertThat(backfill()).containsExactly(RUN_ID + ".1");
    assertThat(dbos.schedules().countBackfill("mail", FIRE_TIME, end)).isZero();
  }

  @Test
  void idsOfSameParentDoNotMatch() {
    assertThat(dbos.start(flows::chooseThenDerive, id("a")).result())
        .isEqualTo("mail to bob, mail to ann");
    assertThat(dbos.handle("a-2", String.class).result()).isEqualTo("mail to bob");
    assertThatThrownBy(flows::deriveThenChoose).isInstanceOf(DuplicateWorkflowException.class);
  }

  @Test
  void chosenIdOfChildMatchesOtherStarts() {
    dbos.start(() -> flows.orderWithChosenId("a-5"), id("a")).result();
    assertThat(dbos.start(() -> flows.sendMail("eve"), id("a-5")).result()).endsWith("bob");
    assertThat(flows.orderWithChosenId("a-5")).endsWith("bob");
    assertThat(enqueueWithSql("a-5")).isEqualTo("a-5");
    assertThat(eventLog.getEvents()).containsExactly("bob");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void repeatedStartFindsItsOwnChild(boolean schemaVersion1) {
    dbos.start(flows::orderAndBlock, id("a"));
    eventLog.waitForSignal("parent");
    dbos.handle("a-0", String.class).result();
    dbos.close(ZERO);
    // As after a crash between the child's insert and the parent's next checkpoint.
    sql.execute("DELETE FROM step WHERE kind = 'start'");
    simulateSchemaVersion1(schemaVersion1);
    eventLog.release("parent");

    launchFlows();
    dbos.handle("a", Void.class).result();
    assertThat(sql.queryStrings("SELECT workflow_id FROM workflow ORDER BY id"))
        .containsExactly("a", "a-0");
  }

  private void simulateSchemaVersion1(boolean enabled) {
    if (enabled) {
      sql.execute("UPDATE workflow SET derived_id = NULL");
    }
  }

  private String enqueueWithSql(String workflowId) {
    return sql.queryString(
        "SELECT enqueue('plain', 'Flows.sendMail', '[\"bob\"]', id => ?, app => 'tests')",
        workflowId);
  }

  private void createSchedule() {
    dbos.schedules().create(Schedule.of("mail", "@yearly", "Flows.sendMail").arguments("all"));
  }

  private List<String> backfill() {
    return dbos.schedules().backfill("mail", FIRE_TIME, FIRE_TIME.plus(ofHours(1)));
  }
}
