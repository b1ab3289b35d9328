package org.dbos4j.tests.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.id;
import static org.dbos4j.tests.support.Await.waitUntil;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.dbos4j.Config;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.internal.jdbc.connect.ConnectionFactory;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.NeedsSession;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Settings and failures of system database connections are invisible to workflow code.
class DataSourceTest extends TestCluster {
  /// Intercepts each method call on an interface.
  private interface Interceptor {
    Object call(String method, Callable<Object> original) throws Exception;
  }

  static class Flows {
    private final EventLog eventLog;

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Workflow
    int runJob(int n) {
      eventLog.record("begin");
      Durable.step("first", () -> eventLog.record("first " + n));
      Durable.step("second", () -> eventLog.record("second " + n));
      return n;
    }

    @Step
    void queryUserDatabase() throws SQLException {
      eventLog.record("query");
      throw new SQLException("the user database is unavailable", "08006");
    }

    @Workflow
    void buildReport() throws SQLException {
      queryUserDatabase();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "false, TRANSACTION_READ_COMMITTED",
    "true, TRANSACTION_SERIALIZABLE",
    "false, TRANSACTION_SERIALIZABLE"
  })
  void autocommitAndIsolationLevelDoNotAffectResults(boolean autoCommit, String isolation)
      throws SQLException {
    HikariDataSource pool = closeAfterTest(new HikariDataSource());
    pool.setDataSource(createUnpooledDataSource());
    pool.setMaximumPoolSize(6);
    pool.setAutoCommit(autoCommit);
    pool.setTransactionIsolation(isolation);
    workQueueLimits = workQueueLimits.concurrency(3);
    var peer = launch(Flows.class, newConfigWith(pool));
    var node = launch(Flows.class, newConfigWith(pool));

    assertThat(
            node.workQueue().enqueueAll(range(30), node.flows()::runJob).stream()
                .map(WorkflowHandle::result))
        .isEqualTo(range(30));
    assertThat(eventLog.getEvents("first")).hasSize(30);
    assertThat(sql.queryLong("SELECT count(*) FROM outcome")).isEqualTo(30);
    peer.stop();
    node.stop();
    waitUntil(
        "all connections are returned to the pool",
        () -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
    assertThat(pool.isClosed()).isFalse();
  }

  @Test
  void connectionIsReturnedWithOriginalSettings() {
    List<String> settingsAtClose = new CopyOnWriteArrayList<>();
    DataSource source =
        createProxy(
            DataSource.class,
            createUnpooledDataSource(),
            (_, open) -> {
              Connection connection = (Connection) open.call();
              connection.setAutoCommit(false);
              connection.setNetworkTimeout(Runnable::run, 77_000);
              return createProxy(
                  Connection.class,
                  connection,
                  (method, original) -> {
                    if (method.equals("close") && !connection.isClosed()) {
                      settingsAtClose.add(
                          connection.getAutoCommit() + " " + connection.getNetworkTimeout());
                    }
                    return original.call();
                  });
            });
    assertThat(launch(Flows.class, newConfigWith(source)).flows().runJob(1)).isOne();
    assertThat(Set.copyOf(settingsAtClose)).containsExactly("false 77000");
  }

  @Test
  void uncheckedConnectionFailureDoesNotPropagateToReplay() {
    eventLog.blockAt("second");
    var first = launch(Flows.class);
    first.dbos().start(() -> first.flows().runJob(1), id("a"));
    eventLog.waitForEvent("second");
    first.stop();
    eventLog.release("second");
    DataSource source =
        createProxy(
            DataSource.class,
            createUnpooledDataSource(),
            (_, open) -> {
              boolean replaying =
                  eventLog.countEvents("begin") == 2
                      && Thread.currentThread().getName().equals("dbos-worker");
              if (replaying && eventLog.countEvents("rejected") == 0) {
                eventLog.record("rejected");
                throw new IllegalStateException("the credentials are being rotated");
              }
              return open.call();
            });
    launch(Flows.class, newConfigWith(source));

    assertThat(openClient().handle("a", Integer.class).result()).isOne();
    assertThat(eventLog.countEvents("rejected")).isOne();
    assertThat(eventLog.countEvents("first")).isOne();
  }

  @Test
  void connectionFailureInStepCodeFailsStep() {
    assertThatThrownBy(launch(Flows.class).flows()::buildReport)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("08006"));
    assertThat(eventLog.getEvents()).containsExactly("query");
  }

  @Test
  @NeedsSession("A pooler's backends serve the other tests too")
  void terminatedBackendsFailNoWorkflowAndRepeatNoStep() {
    String url =
        database.url()
            + (database.url().contains("?") ? "&" : "?")
            + "application_name="
            + database.schema();
    workQueueLimits = workQueueLimits.concurrency(5);
    var node = launch(Flows.class, newConfig().databaseUrl(url));
    List<WorkflowHandle<Integer>> handles = new ArrayList<>();
    long terminatedCount = 0;
    for (int iteration : range(10)) {
      handles.addAll(
          node.workQueue().enqueueAll(range(20), n -> node.flows().runJob(20 * iteration + n)));
      eventLog.waitForEvents("first", 20 * iteration + 10);
      terminatedCount +=
          sql.queryLong(
              "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE application_name = current_schema");
    }

    assertThat(terminatedCount).isGreaterThanOrEqualTo(10);
    assertThat(handles.stream().map(WorkflowHandle::result)).isEqualTo(range(200));
    assertThat(eventLog.getEvents("first")).hasSize(200);
    assertThat(eventLog.getEvents("second")).hasSize(200);
  }

  private DataSource createUnpooledDataSource() {
    return ConnectionFactory.of(database.url(), null).getDataSource();
  }

  private Config.Builder newConfigWith(DataSource source) {
    return newConfig().databaseUrl(null).dataSource(source);
  }

  private static <T> T createProxy(Class<T> type, T target, Interceptor interceptor) {
    InvocationHandler handler =
        (_, method, args) ->
            interceptor.call(
                method.getName(),
                () -> {
                  try {
                    return method.invoke(target, args);
                  } catch (InvocationTargetException e) {
                    throw e.getCause() instanceof Exception cause ? cause : e;
                  }
                });
    return type.cast(
        Proxy.newProxyInstance(
            DataSourceTest.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
