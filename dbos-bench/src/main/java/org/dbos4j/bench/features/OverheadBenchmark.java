package org.dbos4j.bench.features;

import static org.dbos4j.bench.harness.Unit.BYTES;
import static org.dbos4j.bench.harness.Unit.MEGABYTES;
import static org.dbos4j.bench.harness.Unit.MILLIS;
import static org.dbos4j.bench.harness.Unit.SECONDS;
import static org.dbos4j.bench.harness.Unit.SLOW_RATE;

import module java.base;

import java.lang.management.ManagementFactory;
import org.dbos4j.QueueLimits;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.bench.features.FeatureReport.Ratios;
import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.DelayingProxy;
import org.dbos4j.bench.harness.Jvm;
import org.dbos4j.bench.harness.Measurement;
import org.dbos4j.bench.harness.Sample;
import org.dbos4j.bench.harness.Stopwatch;
import org.dbos4j.bench.harness.WorkerProcess;

/// The library's overhead: idle activity, launch time and write-ahead log volume.
final class OverheadBenchmark {
  /// Allows for noise in a value that should be constant.
  private static final Goal NO_GROWTH = Goal.atMost(1.15);

  private static final int SETTLE_MILLIS = 2_000;
  private static final int IDLE_SECONDS = 15;

  /// The cost of one idle second.
  private record IdleCost(double requests, double bytes, double cpuMillis) {}

  private OverheadBenchmark() {}

  static void measureIdle(BenchmarkContext context) throws Exception {
    IdleCost oneQueue;
    IdleCost hundredQueues;
    FeatureReport report = context.report();
    BenchmarkDatabase database = context.database();
    database.reset();
    try (DelayingProxy proxy = new DelayingProxy(database.url(), Duration.ZERO)) {
      var config = BenchmarkApp.createConfig(database).databaseUrl(proxy.url());
      try (BenchmarkApp app = new BenchmarkApp(database, config, 1, QueueLimits.NONE)) {
        drainWithTimeouts(app, 1_000);
        oneQueue = measureIdleCost(proxy);
      }
      try (BenchmarkApp app = new BenchmarkApp(database, config, 100, QueueLimits.NONE)) {
        drainWithTimeouts(app, 1_000);
        Sample before = Sample.of(Jvm.measureHeapMegabytes());
        drainWithTimeouts(app, context.scaleCount(100_000));
        hundredQueues = measureIdleCost(proxy);
        Sample after = Sample.of(Jvm.measureHeapMegabytes());
        report.addRatio(
            "Heap after workflows with one-hour timeouts",
            MEGABYTES,
            NO_GROWTH,
            after,
            "before",
            before);
      }
    }
    Ratios<IdleCost> idle = new Ratios<>(report, hundredQueues, "1 queue", oneQueue);
    idle.addRatio("Idle round trips, 100 queues", SLOW_RATE, NO_GROWTH, IdleCost::requests);
    idle.addRatio("Sent in an idle second, 100 queues", BYTES, Goal.NONE, IdleCost::bytes);
    idle.addRatio(
        "JVM's CPU in an idle second, 100 queues", MILLIS, Goal.NONE, IdleCost::cpuMillis);
  }

  private static void drainWithTimeouts(BenchmarkApp app, int count) throws Exception {
    app.measureDrainRate(count, _ -> WorkflowOptions.defaults().timeout(Duration.ofHours(1)));
  }

  private static IdleCost measureIdleCost(DelayingProxy proxy) throws InterruptedException {
    Thread.sleep(SETTLE_MILLIS);
    long requests = proxy.getRequestCount();
    long bytes = proxy.getRequestBytes();
    var threads = ManagementFactory.getThreadMXBean();
    Map<Long, Long> cpuBefore = new HashMap<>();
    for (long id : threads.getAllThreadIds()) {
      cpuBefore.put(id, threads.getThreadCpuTime(id));
    }
    Thread.sleep(IDLE_SECONDS * 1000L);
    long cpuNanos = 0;
    for (var thread : threads.dumpAllThreads(false, false, 0)) {
      if (!thread.getThreadName().equals(DelayingProxy.THREAD_NAME)) {
        long id = thread.getThreadId();
        cpuNanos += Math.max(0, threads.getThreadCpuTime(id) - cpuBefore.getOrDefault(id, 0L));
      }
    }
    return new IdleCost(
        (double) (proxy.getRequestCount() - requests) / IDLE_SECONDS,
        (double) (proxy.getRequestBytes() - bytes) / IDLE_SECONDS,
        cpuNanos / 1e6 / IDLE_SECONDS);
  }

  static void measureLaunch(BenchmarkContext context) throws Exception {
    BenchmarkDatabase database = context.database();
    database.reset();
    Callable<Double> coldStart = () -> measureColdStart(context, database);
    String task = "New JVM to first result";
    context.report().addValue(task + ", creating the tables", SECONDS, Goal.NONE, coldStart.call());
    context.measureRounds(task, SECONDS, Goal.NONE, coldStart);
    Callable<Double> warmStart =
        () -> Stopwatch.measureMillis(() -> new BenchmarkApp(database).close());
    context.measureRounds("Launch and close in a warm JVM", MILLIS, Goal.NONE, warmStart);
  }

  /// Returns the seconds from process start to the result of the first workflow.
  static double measureColdStart(
      BenchmarkContext context, BenchmarkDatabase database, String... jvmFlags) throws Exception {
    long start = System.nanoTime();
    try (WorkerProcess worker = context.startWorker(database, jvmFlags)) {
      worker.sendCommand("open", 0);
      worker.sendCommand("call", 1, 1, 1);
      double seconds = Stopwatch.secondsSince(start);
      worker.sendCommand("close");
      return seconds;
    }
  }

  static void measureWal(BenchmarkContext context) throws Exception {
    int count = context.scaleCount(20_000);
    double queuedBytes = measureWalBytes(context, app -> app.measureDrainRate(count)) / count;
    context.report().addValue("WAL for a queued no-op workflow", BYTES, Goal.NONE, queuedBytes);
    double callBytes = measureWalBytes(context, app -> app.measureCallRate(64, count, 3)) / count;
    context.report().addValue("WAL for a 3-step workflow, 64 callers", BYTES, Goal.NONE, callBytes);
  }

  private static double measureWalBytes(BenchmarkContext context, Measurement<BenchmarkApp> load)
      throws Exception {
    String walPositionQuery = "SELECT pg_current_wal_insert_lsn() - '0/0'";
    try (BenchmarkApp app = context.launchOnEmptySchema()) {
      long before = app.database.queryLong(walPositionQuery);
      load.measure(app);
      return (double) (app.database.queryLong(walPositionQuery) - before);
    }
  }
}
