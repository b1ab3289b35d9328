package org.dbos4j.tests.support;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.dbos4j.ClientConfig;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSClient;
import org.dbos4j.DBOSException;
import org.dbos4j.DBOSListener;
import org.dbos4j.QueueLimits;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/// The base class of the feature tests. It starts instances, clients and worker JVMs on a schema of
/// the test's own, and closes them in reverse order after the test.
@WithPostgres
@Timeout(120)
public abstract class TestCluster {
  protected static final String APP_NAME = "tests";

  /// Longer than any test, so a lease or a poll of this duration cannot be what makes a test pass.
  protected static final Duration LONG_DURATION = ofMinutes(30);

  protected final EventLog eventLog = new EventLog();
  protected TestDatabase database;
  protected SqlSession sql;
  protected SystemTables tables;
  protected TestClock clock;

  /// The instance that was launched last.
  protected DBOS dbos;

  /// The limits of the queue `work` in the instances and workers that are started from now on.
  protected QueueLimits workQueueLimits = QueueLimits.NONE;

  private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();

  @BeforeEach
  final void useDatabase(TestDatabase database) {
    this.database = database;
    sql = new SqlSession(database);
    tables = new SystemTables(sql);
    clock = new TestClock(sql);
  }

  @AfterEach
  final void closeResources() throws Exception {
    eventLog.clearBlockedPrefixes();
    while (!resources.isEmpty()) {
      resources.pop().close();
    }
  }

  protected final <T extends AutoCloseable> T closeAfterTest(T resource) {
    resources.push(resource);
    return resource;
  }

  /// Returns the default settings. The lease does not expire during the test.
  protected final Config.Builder newConfig() {
    return database
        .config(APP_NAME)
        .maxConnections(3)
        .leaseDuration(LONG_DURATION)
        .shutdownTimeout(Duration.ZERO);
  }

  /// Returns settings under which only a notification ends a wait, if the server supports LISTEN.
  protected final Config.Builder newNotifyOnlyConfig() {
    return database
        .config(APP_NAME)
        .maxConnections(4)
        .outcomePollInterval(Polling.FALLBACK_INTERVAL)
        .shutdownTimeout(Duration.ZERO);
  }

  protected final <T> Node<T> launch(Class<T> type) {
    return launch(type, newConfig());
  }

  protected final <T> Node<T> launch(
      Class<T> type, Config.Builder config, DBOSListener... listeners) {
    return launch(type, config, eventLog, listeners);
  }

  /// Launches an instance that registers `type` and the queues of a [Node].
  protected final <T> Node<T> launch(
      Class<T> type, Config.Builder config, EventLog nodeEventLog, DBOSListener... listeners) {
    return launch(
        config,
        instance -> {
          List.of(listeners).forEach(instance::addListener);
          return Node.register(instance, type, nodeEventLog, workQueueLimits);
        });
  }

  /// Launches an instance with only what `setup` registers, and returns the result of `setup`.
  protected final <T> T launch(Config.Builder config, Function<DBOS, T> setup) {
    DBOS instance = closeAfterTest(new DBOS(config.build()));
    dbos = instance;
    T result = setup.apply(instance);
    instance.launch();
    return result;
  }

  /// Closes [#dbos], and launches an instance with the same settings and no listeners.
  protected final <T> Node<T> restart(Class<T> type) {
    dbos.close();
    return launch(type, dbos.config().toBuilder());
  }

  /// Restarts, with the clock `downtime` ahead of the real time.
  protected final <T> Node<T> restartAfter(Class<T> type, Duration downtime) {
    dbos.close();
    clock.setOffset(downtime);
    return launch(type, dbos.config().toBuilder());
  }

  /// Starts a [WorkerMain] with the executor ID `child` and a lease of one second.
  protected final ChildProcess startWorker(Class<?> type, String... blockedPrefixes) {
    return startWorker("child", ofSeconds(1), type, blockedPrefixes);
  }

  protected final ChildProcess startWorker(
      String executorId, Duration leaseDuration, Class<?> type, String... blockedPrefixes) {
    List<String> arguments = new ArrayList<>();
    arguments.addAll(List.of(database.url(), database.schema(), type.getName(), executorId));
    arguments.add(leaseDuration.toString());
    arguments.add(String.valueOf(workQueueLimits.concurrency()));
    arguments.addAll(List.of(blockedPrefixes));
    return closeAfterTest(ChildProcess.startJvm(WorkerMain.class, arguments));
  }

  protected final void migrateSchema() {
    DBOS.migrate(newConfig().build());
  }

  /// Opens a client of [#APP_NAME] that listens for notifications.
  protected final DBOSClient openClient() {
    return openClient(newClientConfig(APP_NAME).useListenNotify(true).build());
  }

  /// Opens a client of `appName` that polls every 20 ms.
  protected final DBOSClient openPollingClient(String appName) {
    return openClient(newClientConfig(appName).outcomePollInterval(Duration.ofMillis(20)).build());
  }

  /// Migrates the schema, and opens a client.
  protected final DBOSClient openClient(ClientConfig config) {
    migrateSchema();
    return closeAfterTest(new DBOSClient(config));
  }

  /// Waits until the workflow exists and [#dbos] reads one of `expectedStatuses` for it.
  protected final void waitForStatus(String workflowId, WorkflowStatus... expectedStatuses) {
    WorkflowHandle<Object> handle = dbos.handle(workflowId, Object.class);
    List<WorkflowStatus> expected = List.of(expectedStatuses);
    Await.waitUntil(
        "workflow '" + workflowId + "' has a status in " + expected,
        () -> {
          try {
            return expected.contains(handle.status());
          } catch (WorkflowNotFoundException _) {
            return false;
          }
        });
  }

  protected final void waitForReceiveOrSleep(String workflowId) {
    Await.waitUntil(
        "workflow '" + workflowId + "' is in a receive or a sleep",
        () -> tables.isInReceiveOrSleep(workflowId));
  }

  protected static void waitForResults(List<? extends WorkflowHandle<?>> handles) {
    handles.forEach(WorkflowHandle::result);
  }

  protected static void assertRejected(ThrowingCallable call, String... messageParts) {
    assertThatThrownBy(call)
        .isInstanceOf(DBOSException.class)
        .hasMessageContainingAll(messageParts);
  }

  /// Returns the integers from 0 to `count - 1`.
  protected static List<Integer> range(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  private ClientConfig.Builder newClientConfig(String appName) {
    return database.clientConfig().toBuilder().appName(appName).maxConnections(2);
  }
}
