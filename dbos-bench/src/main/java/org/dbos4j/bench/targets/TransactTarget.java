package org.dbos4j.bench.targets;

import com.zaxxer.hikari.HikariDataSource;
import dev.dbos.transact.DBOS;
import dev.dbos.transact.StartWorkflowOptions;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.workflow.Queue;
import dev.dbos.transact.workflow.Workflow;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import org.dbos4j.bench.harness.ConcurrentCalls;
import org.jspecify.annotations.Nullable;

/// DBOS Transact, polling every 10 ms. It has no pause, so it is relaunched to serve the queue.
public final class TransactTarget implements BenchmarkTarget {
  private static final String QUEUE = "work";
  private static final StartWorkflowOptions ON_QUEUE = new StartWorkflowOptions().withQueue(QUEUE);

  /// The library intercepts calls through an interface.
  public interface Jobs {
    void doNothing();

    void ping(long sentNanoTime);

    int runSteps(int count);

    void receiveMessages(int count);
  }

  /// The same workflows as [ComparisonWorkflows].
  public record JobsImpl(DBOS dbos, JobCounters counters) implements Jobs {
    @Workflow
    @Override
    public void doNothing() {
      counters.recordExecution();
    }

    @Workflow
    @Override
    public void ping(long sentNanoTime) {
      counters.recordLatency(sentNanoTime);
    }

    @Workflow
    @Override
    public int runSteps(int count) {
      int sum = 0;
      for (int i = 0; i < count; i++) {
        int before = sum;
        sum = dbos.runStep(() -> before + 1, "increment");
      }
      return sum;
    }

    @Workflow
    @Override
    public void receiveMessages(int count) {
      for (int i = 0; i < count; i++) {
        counters.recordLatency(
            dbos.<Number>recv(ComparisonWorkflows.TOPIC, ComparisonWorkflows.LONG_TIMEOUT)
                .orElseThrow()
                .longValue());
      }
    }
  }

  private record Instance(DBOS dbos, Jobs jobs) {}

  private final HikariDataSource pool;
  private final DBOSConfig config;
  private final JobCounters counters;
  private Queue queue = new Queue(QUEUE).withPollingInterval(Duration.ofMillis(10));
  private @Nullable Instance instance;

  TransactTarget(String url, String schema, JobCounters counters) throws SQLException {
    this.counters = counters;
    pool = PeerPool.open(url);
    config =
        DBOSConfig.defaults("bench")
            .withDataSource(pool)
            .withDatabaseSchema(schema)
            .withAppVersion("1")
            .withExecutorId("process-" + ProcessHandle.current().pid());
  }

  @Override
  public void open(int concurrency) {
    if (concurrency > 0) {
      queue = queue.withConcurrency(concurrency);
    }
    launch(config.withListenQueue("none"));
  }

  @Override
  public void startWorkers() {
    dbos().close();
    launch(config);
  }

  private void launch(DBOSConfig launchConfig) {
    DBOS dbos = new DBOS(launchConfig);
    instance = new Instance(dbos, dbos.registerProxy(Jobs.class, new JobsImpl(dbos, counters)));
    dbos.registerQueue(queue);
    dbos.launch();
  }

  /// The library has no bulk API, so many threads store concurrently.
  @Override
  public void store(int count) throws Exception {
    ConcurrentCalls.measureSeconds(
        PeerPool.WORKER_COUNT, count, () -> dbos().startWorkflow(jobs()::doNothing, ON_QUEUE));
  }

  @Override
  public void ping(long nanoTime) {
    dbos().startWorkflow(() -> jobs().ping(nanoTime), ON_QUEUE);
  }

  @Override
  public int runSteps(int count) {
    return jobs().runSteps(count);
  }

  @Override
  public void receiveMessages(String workflowId, int count) {
    dbos().startWorkflow(() -> jobs().receiveMessages(count), new StartWorkflowOptions(workflowId));
  }

  @Override
  public void send(String workflowId, long nanoTime) {
    dbos().send(workflowId, nanoTime, ComparisonWorkflows.TOPIC);
  }

  private DBOS dbos() {
    return Objects.requireNonNull(instance).dbos();
  }

  private Jobs jobs() {
    return Objects.requireNonNull(instance).jobs();
  }

  @Override
  public void close() {
    dbos().close();
    pool.close();
  }
}
