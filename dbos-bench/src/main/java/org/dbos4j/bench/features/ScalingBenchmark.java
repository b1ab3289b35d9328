package org.dbos4j.bench.features;

import static org.dbos4j.bench.harness.Unit.COUNT;
import static org.dbos4j.bench.harness.Unit.RATE;

import java.util.ArrayList;
import java.util.List;
import org.dbos4j.QueueLimits;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.Checks;
import org.dbos4j.bench.harness.Measurement;
import org.dbos4j.bench.harness.Stopwatch;
import org.dbos4j.bench.harness.WorkerProcess;

/// Drain throughput with many keys, dead rows under a concurrency limit, queues or processes.
final class ScalingBenchmark {
  private static final QueueLimits LIMITED = QueueLimits.NONE.concurrency(24);

  private ScalingBenchmark() {}

  static void measureKeys(BenchmarkContext context) throws Exception {
    int keyCount = context.scaleCount(10_000);
    Measurement<BenchmarkApp> drain = app -> app.measureDrainRate(2 * keyCount);
    Measurement<BenchmarkApp> keyedDrain =
        app -> app.measureDrainRate(2 * keyCount, i -> WorkflowOptions.defaults().key("k" + i / 2));
    String keyedTitle = COUNT.format(keyCount) + " keys with keyConcurrency 1";
    context
        .createComparison("Drain with concurrency 24", RATE, context.rounds(), Goal.atLeast(0.5))
        .addVariant("no keys", context.withEmptySchema(1, LIMITED, drain))
        .addVariant(keyedTitle, context.withEmptySchema(1, LIMITED.keyConcurrency(1), keyedDrain))
        .run();
  }

  static void measureLimitUnderSnapshot(BenchmarkContext context) throws Exception {
    Measurement<BenchmarkApp> drain = app -> app.measureDrainRate(context.scaleCount(100_000));
    Measurement<BenchmarkApp> underSnapshot =
        app -> {
          try (BenchmarkDatabase _ = app.database.holdSnapshot()) {
            return drain.measure(app);
          }
        };
    context
        .createComparison("Drain with concurrency 24", RATE, context.reducedRounds(), Goal.NONE)
        .addVariant("no old snapshot", context.withEmptySchema(1, LIMITED, drain))
        .addVariant("under an old snapshot", context.withEmptySchema(1, LIMITED, underSnapshot))
        .run();
  }

  static void measureQueues(BenchmarkContext context) throws Exception {
    Measurement<BenchmarkApp> drain = app -> app.measureDrainRate(context.scaleCount(100_000));
    context
        .createComparison("Drain", RATE, context.rounds(), Goal.NONE)
        .addVariant("1 queue", context.withEmptySchema(drain))
        .addVariant("100 queues", context.withEmptySchema(100, QueueLimits.NONE, drain))
        .run();
  }

  static void measureProcesses(BenchmarkContext context) throws Exception {
    List<WorkerProcess> workers = new ArrayList<>();
    try {
      for (int i = 0; i < 8; i++) {
        workers.add(context.startWorker(context.database()));
      }
      measureDrainRate(context, workers, context.scaleCount(300_000)); // Warms up every process.
      int count = context.scaleCount(100_000);
      context
          .createComparison("Drain", RATE, context.reducedRounds(), Goal.NONE)
          .addVariant("1 process", () -> measureDrainRate(context, workers.subList(0, 1), count))
          .addVariant("4 processes", () -> measureDrainRate(context, workers.subList(0, 4), count))
          .addVariant("8 processes", () -> measureDrainRate(context, workers, count))
          .run();
    } finally {
      for (WorkerProcess worker : workers) {
        worker.close();
      }
    }
  }

  private static double measureDrainRate(
      BenchmarkContext context, List<WorkerProcess> workers, int count) throws Exception {
    context.database().reset();
    for (WorkerProcess worker : workers) {
      worker.sendCommand("open", 0);
    }
    ProgressTracker progress = new ProgressTracker(context.database());
    workers.getFirst().sendCommand("store", count);
    long start = System.nanoTime();
    workers.getFirst().sendCommand("start-workers");
    double seconds = Stopwatch.secondsBetween(start, progress.awaitSuccesses(count));
    int executedCount = 0;
    for (WorkerProcess worker : workers) {
      executedCount += (int) worker.sendCommand("executed-count");
      worker.sendCommand("close");
    }
    Checks.checkEqual("executed workflow count", count, executedCount);
    return count / seconds;
  }
}
