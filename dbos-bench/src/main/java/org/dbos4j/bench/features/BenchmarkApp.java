package org.dbos4j.bench.features;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.Queue;
import org.dbos4j.QueueLimits;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.bench.harness.AsyncCalls;
import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.Checks;
import org.dbos4j.bench.harness.ConcurrentCalls;
import org.dbos4j.bench.harness.Stopwatch;
import org.dbos4j.bench.harness.Stopwatch.Operation;
import org.dbos4j.bench.targets.ComparisonWorkflows;
import org.dbos4j.bench.targets.Dbos4jTarget;
import org.dbos4j.bench.targets.JobCounters;

/// A launched application in this process, with the two throughput measurements that many tasks
/// share.
final class BenchmarkApp implements AutoCloseable {
  final JobCounters counters = new JobCounters();
  final Semaphore requests = new Semaphore(0);
  final BenchmarkDatabase database;
  final DBOS dbos;
  final ComparisonWorkflows comparisonWorkflows;
  final FeatureWorkflows featureWorkflows;
  final List<Queue> queues = new ArrayList<>();

  BenchmarkApp(BenchmarkDatabase database) {
    this(database, createConfig(database), 1, QueueLimits.NONE);
  }

  BenchmarkApp(
      BenchmarkDatabase database, Config.Builder config, int queueCount, QueueLimits limits) {
    this.database = database;
    dbos = new DBOS(config.build());
    comparisonWorkflows = dbos.register(ComparisonWorkflows.class, counters);
    featureWorkflows = dbos.register(FeatureWorkflows.class, requests);
    for (int i = 0; i < queueCount; i++) {
      queues.add(
          dbos.queue(Dbos4jTarget.QUEUE + (i == 0 ? "" : "-" + i)).limits(limits).register());
    }
    dbos.launch();
  }

  static Config.Builder createConfig(BenchmarkDatabase database) {
    return Dbos4jTarget.createConfig(database.url(), database.schema());
  }

  Queue queue() {
    return queues.getFirst();
  }

  ProgressTracker trackProgress() throws SQLException {
    return new ProgressTracker(database);
  }

  /// Stores `count` no-op workflows, round-robin over the queues.
  void store(int count, IntFunction<WorkflowOptions> options) {
    AsyncCalls.submitAll(
        count,
        i -> {
          Queue queue = queues.get(i % queues.size());
          return queue.enqueueAsync(comparisonWorkflows::doNothing, options.apply(i));
        });
  }

  double measureDrainRate(int count) throws Exception {
    return measureDrainRate(count, _ -> WorkflowOptions.defaults());
  }

  double measureDrainRate(int count, IntFunction<WorkflowOptions> options) throws Exception {
    ProgressTracker progress = trackProgress();
    long expectedExecutedCount = counters.getExecutedCount() + count;
    queues.forEach(Queue::pause);
    store(count, options);
    long start = System.nanoTime();
    queues.forEach(Queue::resume);
    counters.awaitExecutedCount(expectedExecutedCount);
    double seconds = Stopwatch.secondsBetween(start, progress.awaitSuccesses(count));
    Checks.checkEqual(
        "executed workflow count", expectedExecutedCount, counters.getExecutedCount());
    return count / seconds;
  }

  /// Returns workflows per second, for direct calls of a workflow with `stepCount` steps.
  double measureCallRate(int callerCount, int callCount, int stepCount) throws Exception {
    ProgressTracker progress = trackProgress();
    Operation call = () -> Checks.checkResult(stepCount, comparisonWorkflows.runSteps(stepCount));
    double seconds = ConcurrentCalls.measureSeconds(callerCount, callCount, call);
    progress.awaitSuccesses(callCount);
    progress.checkRowCount((long) callCount * stepCount, "step");
    return callCount / seconds;
  }

  @Override
  public void close() {
    dbos.close();
  }
}
