package org.dbos4j.tests.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import org.dbos4j.DatabaseException;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.internal.jdbc.connect.ConnectionFactory;
import org.dbos4j.tests.support.Await;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.NeedsSession;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The consequences of errors that a healthy server returns.
class ErrorHandlingTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    int returnOne() {
      return 1;
    }

    @Workflow
    String awaitChild() {
      return Durable.start(this::awaitMessage, WorkflowOptions.id("child")).result();
    }

    @Workflow
    String awaitMessage() {
      return receiveGoMessage();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"statement_timeout", "transaction_timeout"})
  @NeedsSession("The timeout is a session's setting")
  void writeMayTakeLongerThanTimeoutOfRole(String setting) {
    migrateSchema();
    HikariDataSource pool = closeAfterTest(new HikariDataSource());
    pool.setDataSource(ConnectionFactory.of(database.url(), null).getDataSource());
    pool.setMaximumPoolSize(4);
    pool.setConnectionInitSql(
        "SELECT set_config(name, '300ms', false) FROM pg_settings WHERE name = '" + setting + "'");
    Flows flows = launch(Flows.class, newConfig().databaseUrl(null).dataSource(pool)).flows();
    createTrigger("INSERT ON workflow", "PERFORM pg_sleep(0.4);");

    assertThat(flows.unlimitedQueue.enqueueAsync(flows::returnOne)).succeedsWithin(Await.TIMEOUT);
  }

  @Test
  void startInReadOnlyTransactionIsNoOutage() throws SQLException {
    Flows flows = launch(Flows.class).flows();
    Connection connection = database.connect();
    connection.setAutoCommit(false);
    connection.setReadOnly(true);

    assertThatThrownBy(
            () -> dbos.start(flows::returnOne, WorkflowOptions.defaults().connection(connection)))
        .hasMessageContainingAll("rejected", "read-only transaction")
        .isInstanceOfSatisfying(DatabaseException.class, e -> assertThat(e.isOutage()).isFalse());
  }

  @Test
  void cancelCountsOnlyAttemptThatCommits() {
    Flows flows = launch(Flows.class).flows();
    String id = dbos.start(flows::awaitChild).id();
    waitForReceiveOrSleep("child");
    // The first attempt marks the parent and fails on the child. The second finds nothing to mark,
    // as if the parent had finished in between.
    sql.execute("CREATE SEQUENCE mark_count");
    createTrigger(
        "UPDATE OF stop ON task",
        """
        CASE nextval('%s.mark_count') WHEN 1 THEN NULL; WHEN 2 THEN RAISE lock_not_available;
        ELSE RETURN NULL; END CASE;
        """
            .formatted(database.schema()));

    assertThat(dbos.workflows().cancel(id)).isFalse();
    assertThat(sql.queryLong("SELECT last_value FROM mark_count")).isEqualTo(3);
  }

  private void createTrigger(String event, String body) {
    sql.execute(
        "CREATE FUNCTION inject() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN "
            + body
            + " RETURN NEW; END$$");
    sql.execute(
        "CREATE TRIGGER inject BEFORE " + event + " FOR EACH ROW EXECUTE FUNCTION inject()");
  }
}
