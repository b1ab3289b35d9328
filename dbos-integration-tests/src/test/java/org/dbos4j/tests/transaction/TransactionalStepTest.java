package org.dbos4j.tests.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.defaults;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.dbos4j.ClientConfig;
import org.dbos4j.Config;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.SqlAction;
import org.dbos4j.SqlCall;
import org.dbos4j.StepOptions;
import org.dbos4j.TransactionOptions;
import org.dbos4j.TransactionOptions.Isolation;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.CommitInterceptor;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransactionalStepTest extends TestCluster {
  enum Target {
    SYSTEM_DATABASE,
    OTHER_DATABASE
  }

  static class Bank {
    private final EventLog eventLog;
    volatile TransactionOptions options = TransactionOptions.defaults();
    volatile SqlCall<Integer> body;

    Bank(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Workflow
    int transact() throws SQLException {
      return Durable.transaction("transact", Integer.class, options, body);
    }

    /// Records the event `committed` directly after the commit, where a test can block it.
    @Workflow
    int deposit(String otherUrl, String schema) throws SQLException {
      AtomicBoolean hasWritten = new AtomicBoolean();
      TransactionOptions depositOptions = TransactionOptions.defaults();
      if (otherUrl != null) {
        depositOptions =
            depositOptions.dataSource(
                CommitInterceptor.createDataSource(
                    otherUrl,
                    connection -> {
                      connection.commit();
                      eventLog.record(hasWritten.get() ? "committed" : "table created");
                    }));
      }
      int total =
          Durable.transaction(
              "deposit",
              Integer.class,
              depositOptions,
              connection -> {
                hasWritten.set(true);
                return increment(connection, schema);
              });
      eventLog.record("committed");
      return total;
    }
  }

  private static final String OTHER_DATABASE_NAME =
      "other_" + UUID.randomUUID().toString().replace("-", "");

  private volatile CommitInterceptor.Hook onCommit = Connection::commit;
  private Node<Bank> node;
  private Bank bank;
  private Connection accountConnection;

  @BeforeAll
  static void createOtherDatabase(TestDatabase database) throws SQLException {
    execute(database.connect(), "CREATE DATABASE " + OTHER_DATABASE_NAME + " TEMPLATE template0");
  }

  @AfterAll
  static void dropOtherDatabase(TestDatabase database) throws SQLException {
    execute(database.connect(), "DROP DATABASE " + OTHER_DATABASE_NAME + " WITH (FORCE)");
  }

  @ParameterizedTest
  @EnumSource
  void twentySerializableIncrementsAllSucceed(Target target) throws SQLException {
    launchBank(target, newConfig().maxConnections(8));
    bank.options = bank.options.isolation(Isolation.SERIALIZABLE);
    bank.body =
        connection -> {
          int next = queryInt(connection, "SELECT total + 1 FROM " + getAccountTable());
          eventLog.record("read");
          execute(connection, "UPDATE " + getAccountTable() + " SET total = " + next);
          return next;
        };
    eventLog.blockAt("read");
    var handles = node.workQueue().enqueueAll(range(20), _ -> bank.transact());
    eventLog.waitForEvents("read", 2);
    eventLog.release("read");
    assertThat(handles.stream().map(handle -> handle.result() - 1))
        .containsExactlyInAnyOrderElementsOf(range(20));
    assertThat(readTotal()).isEqualTo(20);
    assertThat(eventLog.countEvents("read")).isGreaterThan(20);
  }

  @ParameterizedTest
  @EnumSource
  void connectionLossNeitherLosesNorRepeatsTransaction(Target target) throws SQLException {
    launchBank(target, createInterceptedConfig());
    assertThat(bank.transact()).isOne();

    interceptNextCommit(CommitInterceptor::abortConnection);
    assertThat(bank.transact()).isEqualTo(2);
    assertThat(eventLog.countEvents("body")).isEqualTo(3);

    interceptNextCommit(connection -> {
      connection.commit();
      CommitInterceptor.abortConnection(connection);
    });
    assertThat(bank.transact()).isEqualTo(3);
    assertThat(eventLog.countEvents("body")).isEqualTo(4);

    bank.body =
        connection -> {
          int total = increment(connection);
          if (eventLog.countEvents("body") == 5) {
            execute(connection, "SELECT pg_terminate_backend(pg_backend_pid())");
          }
          return total;
        };
    assertThat(bank.transact()).isEqualTo(4);
    assertThat(readTotal()).isEqualTo(4);
    assertThat(sql.queryStrings("SELECT mark || attempt FROM step"))
        .hasSize(4)
        .containsOnly("SUCCESS1");
  }

  @ParameterizedTest
  @EnumSource
  void crashAfterCommitDoesNotRepeatTransaction(Target target) throws SQLException {
    createAccountTable(target);
    String url = target == Target.OTHER_DATABASE ? getOtherDatabaseUrl() : null;
    var handle =
        openPollingClient(APP_NAME)
            .enqueue("work", "Bank.deposit", Integer.class, url, database.schema());
    ChildProcess child = startWorker(Bank.class, "committed");
    child.output().waitForEvent("committed");
    child.kill();
    assertThat(sql.queryLong("SELECT count(*) FROM step")).isEqualTo(url == null ? 1 : 0);
    launch(Bank.class);
    assertThat(handle.result()).isOne();
    assertThat(readTotal()).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void failureRollsBackAndFailsStep(Target target) throws SQLException {
    launchBank(target, newConfig());
    Map<String, String> expectedSqlStates =
        Map.of(
            "SELECT 1 / 0",
            "22012",
            "SET LOCAL statement_timeout = 1; SELECT pg_sleep(60)",
            "57014",
            "SELECT count(*) FROM pg_class FOR UPDATE",
            "0A000",
            "INSERT INTO " + getAccountTable() + " SELECT * FROM " + getAccountTable(),
            "23505");
    expectedSqlStates.forEach((statement, expectedSqlState) -> {
      runAfterIncrement(connection -> execute(connection, statement));
      assertThatThrownBy(bank::transact)
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(expectedSqlState));
    });
    runAfterIncrement(Connection::commit);
    assertRejected(bank::transact, "must not call commit");
    runAfterIncrement(_ -> Durable.transaction("inner", _ -> {}));
    assertRejected(bank::transact, "inside another");
    runAfterIncrement(connection -> assertThatThrownBy(() -> execute(connection, "SELECT 1 / 0")));
    assertThatThrownBy(bank::transact).hasMessageContaining("transaction is aborted");
    assertThat(eventLog.countEvents("body")).isEqualTo(7);
    assertThat(readTotal()).isZero();

    bank.options = bank.options.retries(StepOptions.maxAttempts(2).delay(Duration.ZERO));
    runAfterIncrement(
        connection -> execute(connection, "SELECT 1 / " + (eventLog.countEvents("body") - 8)));
    assertThat(bank.transact()).isOne();
    assertRejected(
        () -> bank.options.retries(StepOptions.defaults().timeout(LONG_DURATION)),
        "statement_timeout");
  }

  @ParameterizedTest
  @EnumSource
  void readOnlyTransactionFailsOnce(Target target) throws SQLException {
    launchBank(target, newConfig());
    bank.body =
        connection -> {
          eventLog.record("body");
          execute(connection, "SET TRANSACTION READ ONLY");
          return 1;
        };
    assertThatThrownBy(bank::transact).hasMessageContaining("read-only transaction");
    assertThat(eventLog.countEvents("body")).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void codeThatAlwaysLosesItsConnectionFailsItsAttempt(Target target) throws SQLException {
    launchBank(target, newConfig());
    runAfterIncrement(
        connection -> execute(connection, "SELECT pg_terminate_backend(pg_backend_pid())"));
    assertThatThrownBy(bank::transact).hasMessageContaining("lost its connection 10 times");
    assertThat(eventLog.countEvents("body")).isEqualTo(10);
    assertThat(readTotal()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void onlyUserStatementsHaveNoNetworkTimeout(Target target) throws SQLException {
    launchBank(target, createInterceptedConfig());
    bank.body = Connection::getNetworkTimeout;
    List<Integer> libraryTimeouts = new CopyOnWriteArrayList<>();
    onCommit =
        connection -> {
          libraryTimeouts.add(connection.getNetworkTimeout());
          connection.commit();
        };
    assertThat(bank.transact()).isZero();
    assertThat(libraryTimeouts).containsOnly(60_000);
  }

  @Test
  void fencedOwnerCommitsNothing() throws SQLException {
    launchBank(Target.SYSTEM_DATABASE, newConfig());
    runAfterIncrement(_ -> eventLog.record("written"));
    eventLog.blockAt("written");
    node.dbos().start(bank::transact);
    eventLog.waitForEvent("written");
    sql.execute("UPDATE task SET claim = claim + 1");
    eventLog.release("written");
    assertThat(
            queryInt(accountConnection, "SELECT total FROM " + getAccountTable() + " FOR UPDATE"))
        .isZero();
    assertThat(sql.queryLong("SELECT count(*) FROM step")).isZero();
  }

  @Test
  void enqueueOnStepConnectionCommitsOrRollsBackWithStep() throws SQLException {
    launchBank(Target.SYSTEM_DATABASE, newConfig());
    bank.options = bank.options.retries(StepOptions.maxAttempts(2).delay(Duration.ZERO));
    DBOSClient client = openPollingClient(APP_NAME);
    runAfterIncrement(connection -> {
      client.enqueue(defaults().connection(connection), "mail", "Mail.send", Void.class);
      execute(connection, "SELECT 1 / " + (eventLog.countEvents("body") - 1));
    });
    assertThat(bank.transact()).isOne();
    assertThat(client.workflows().count(WorkflowFilter.all().queue("mail"))).isOne();
  }

  private Config.Builder createInterceptedConfig() {
    return newConfig().databaseUrl(null).dataSource(createDataSource(database.url()));
  }

  private DataSource createDataSource(String url) {
    return CommitInterceptor.createDataSource(
        url, connection -> onCommit.replaceCommit(connection));
  }

  private void interceptNextCommit(CommitInterceptor.Hook hook) {
    onCommit =
        connection -> {
          onCommit = Connection::commit;
          hook.replaceCommit(connection);
        };
  }

  private void launchBank(Target target, Config.Builder config) throws SQLException {
    createAccountTable(target);
    node = launch(Bank.class, config);
    bank = node.flows();
    bank.body = this::increment;
    if (target == Target.OTHER_DATABASE) {
      bank.options = bank.options.dataSource(createDataSource(getOtherDatabaseUrl()));
    }
  }

  /// The table is outside the library's schema, so the other database initially lacks that schema.
  private void createAccountTable(Target target) throws SQLException {
    accountConnection =
        closeAfterTest(
            ClientConfig.of(
                    target == Target.OTHER_DATABASE ? getOtherDatabaseUrl() : database.url())
                .connect());
    execute(
        accountConnection,
        """
        CREATE TABLE %1$s (total int UNIQUE DEFERRABLE INITIALLY DEFERRED);
        INSERT INTO %1$s VALUES (0)
        """
            .formatted(getAccountTable()));
    closeAfterTest(() -> execute(accountConnection, "DROP TABLE " + getAccountTable()));
  }

  private String getOtherDatabaseUrl() {
    return database.url().replaceFirst("(//[^/]*/)[^?]*", "$1" + OTHER_DATABASE_NAME);
  }

  private String getAccountTable() {
    return getAccountTable(database.schema());
  }

  private static String getAccountTable(String schema) {
    return "public.account_" + schema;
  }

  private void runAfterIncrement(SqlAction action) {
    bank.body =
        connection -> {
          int total = increment(connection);
          action.run(connection);
          return total;
        };
  }

  private int increment(Connection connection) throws SQLException {
    eventLog.record("body");
    return increment(connection, database.schema());
  }

  private static int increment(Connection connection, String schema) throws SQLException {
    return queryInt(
        connection, "UPDATE " + getAccountTable(schema) + " SET total = total + 1 RETURNING total");
  }

  private int readTotal() throws SQLException {
    return queryInt(accountConnection, "SELECT total FROM " + getAccountTable());
  }

  private static int queryInt(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getInt(1);
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
