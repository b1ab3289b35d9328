package org.dbos4j.bench.features;

import static org.dbos4j.bench.harness.Unit.MEGABYTES;
import static org.dbos4j.bench.harness.Unit.RATE;

import java.util.ArrayList;
import java.util.List;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.bench.features.FeatureReport.Ratios;
import org.dbos4j.bench.harness.Jvm;
import org.dbos4j.bench.harness.Stopwatch;

/// Stores and runs workflows at full speed, with no manual vacuum, to detect degradation over time.
final class SteadyLoadBenchmark {
  private static final int PERIOD_COUNT = 10;
  private static final int BATCH_SIZE = 2_000;
  private static final int MAX_BACKLOG = 10_000;

  private record Period(double rate, double tableMegabytes, double heapMegabytes) {}

  private SteadyLoadBenchmark() {}

  static void run(BenchmarkContext context) throws Exception {
    List<Period> periods = new ArrayList<>();
    try (BenchmarkApp app = context.launchOnEmptySchema()) {
      ProgressTracker progress = app.trackProgress();
      long storedCount = 0;
      for (int i = 0; i < PERIOD_COUNT; i++) {
        long start = System.nanoTime();
        long executedBefore = app.counters.getExecutedCount();
        do {
          app.store(BATCH_SIZE, _ -> WorkflowOptions.defaults());
          storedCount += BATCH_SIZE;
          app.counters.awaitExecutedCount(storedCount - MAX_BACKLOG);
        } while (Stopwatch.secondsSince(start) * PERIOD_COUNT < context.options().steadySeconds);
        double rate =
            (app.counters.getExecutedCount() - executedBefore) / Stopwatch.secondsSince(start);
        double tableMegabytes =
            app.database.queryLong("SELECT pg_total_relation_size('task')") / 1048576.0;
        periods.add(new Period(rate, tableMegabytes, Jvm.measureHeapMegabytes()));
        System.err.println(periods.get(i));
      }
      progress.awaitSuccesses(storedCount);
    }
    String task = "Last tenth of " + context.options().steadySeconds + " s of load";
    var trend = new Ratios<>(context.report(), periods.getLast(), "second tenth", periods.get(1));
    trend.addRatio(task, RATE, Goal.atLeast(0.85), Period::rate);
    trend.addRatio(task + ", hot table", MEGABYTES, Goal.NONE, Period::tableMegabytes);
    trend.addRatio(task + ", heap", MEGABYTES, Goal.NONE, Period::heapMegabytes);
  }
}
