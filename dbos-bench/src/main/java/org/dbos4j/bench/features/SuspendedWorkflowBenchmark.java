package org.dbos4j.bench.features;

import static org.dbos4j.bench.harness.Unit.COUNT;
import static org.dbos4j.bench.harness.Unit.MEGABYTES;
import static org.dbos4j.bench.harness.Unit.RATE;
import static org.dbos4j.bench.harness.Unit.SECONDS;

import java.util.concurrent.Callable;
import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.WorkerProcess;

/// The cost of a million suspended workflows.
final class SuspendedWorkflowBenchmark {
  private static final String SMALL_HEAP = "-Xmx64m";
  private static final String IS_SUSPENDED = "state = 'started' AND owner IS NULL";

  private SuspendedWorkflowBenchmark() {}

  static void run(BenchmarkContext context) throws Exception {
    int count = context.scaleCount(1_000_000);
    String waiting = COUNT.format(count) + " waiting";
    BenchmarkDatabase largeDatabase = context.largeDatabase();
    FeatureReport report = context.report();
    largeDatabase.reset();
    try (WorkerProcess worker =
        context.startWorker(largeDatabase, SMALL_HEAP, "-XX:+ExitOnOutOfMemoryError")) {
      worker.sendCommand("open", 0);
      double seconds = worker.sendCommand("suspend", count);
      largeDatabase.awaitNoRows("task WHERE NOT (" + IS_SUSPENDED + ") ORDER BY id DESC");
      report.addValue("Store and start, until " + waiting, RATE, Goal.NONE, count / seconds);
      report.addValue("Heap, " + waiting, MEGABYTES, Goal.atMost(64), worker.sendCommand("heap"));
      worker.sendCommand("close");
    }
    Callable<Double> coldStart =
        () -> OverheadBenchmark.measureColdStart(context, largeDatabase, SMALL_HEAP);
    context.measureRounds(
        "New JVM to first result, " + waiting, SECONDS, Goal.atMost(3), coldStart);
    LargeTableBenchmark.compareDrain(context, waiting, Goal.atLeast(0.9));
    largeDatabase.checkRowCount(count, "task WHERE " + IS_SUSPENDED);
  }
}
