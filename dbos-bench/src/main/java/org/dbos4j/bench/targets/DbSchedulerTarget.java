package org.dbos4j.bench.targets;

import module java.base;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/// db-scheduler with lock-and-fetch, immediate execution and a poll every 10 ms.
final class DbSchedulerTarget implements BenchmarkTarget {
  /// db-scheduler does not create its table. This one has only the index that polling needs.
  private static final String CREATE_TABLE =
      """
      CREATE SCHEMA IF NOT EXISTS %1$s;
      CREATE TABLE IF NOT EXISTS %1$s.scheduled_tasks (
        task_name text, task_instance text, PRIMARY KEY (task_name, task_instance),
        version bigint NOT NULL, execution_time timestamptz NOT NULL, picked boolean NOT NULL,
        picked_by text, priority smallint, consecutive_failures int, task_data bytea,
        last_heartbeat timestamptz, last_success timestamptz, last_failure timestamptz);
      CREATE INDEX IF NOT EXISTS due ON %1$s.scheduled_tasks (execution_time)
      """;

  private final String schema;
  private final HikariDataSource pool;
  private final OneTimeTask<Void> noOpTask;
  private final OneTimeTask<Void> pingTask;
  private final Scheduler scheduler;

  DbSchedulerTarget(String url, String schema, JobCounters counters) throws SQLException {
    this.schema = schema;
    pool = PeerPool.open(url);
    noOpTask = Tasks.oneTime("nothing").execute((_, _) -> counters.recordExecution());
    pingTask =
        Tasks.oneTime("ping")
            .execute((job, _) -> counters.recordLatency(Long.parseLong(job.getId())));
    scheduler =
        Scheduler.create(pool, noOpTask, pingTask)
            .tableName(schema + ".scheduled_tasks")
            .threads(PeerPool.WORKER_COUNT)
            .pollUsingLockAndFetch(4, 20)
            .pollingInterval(Duration.ofMillis(10))
            .enableImmediateExecution()
            .build();
  }

  @Override
  public void open(int concurrency) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(CREATE_TABLE.formatted(schema));
    }
  }

  @Override
  public void store(int count) {
    scheduler.scheduleBatch(
        IntStream.range(0, count)
            .<TaskInstance<?>>mapToObj(i -> noOpTask.instance("" + i))
            .toList(),
        Instant.now());
  }

  @Override
  public void startWorkers() {
    scheduler.start();
  }

  @Override
  public void ping(long nanoTime) {
    scheduler.scheduleIfNotExists(pingTask.instance(Long.toString(nanoTime)), Instant.now());
  }

  @Override
  public void close() {
    scheduler.stop();
    pool.close();
  }
}
