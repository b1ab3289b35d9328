package org.dbos4j.bench.comparison;

import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.Checks;
import org.dbos4j.bench.harness.Stopwatch;
import org.dbos4j.bench.harness.WorkerProcess;
import org.dbos4j.bench.targets.Library;

/// The tasks that measure a rate.
final class ThroughputBenchmark {
  /// For each timed job, this many are drained first under the snapshot, which leaves dead rows.
  private static final int UNTIMED_PER_TIMED = 5;

  private ThroughputBenchmark() {}

  static double measureStore(Round round) throws Exception {
    return round.count() / storeJobs(round, round.open(0), round.count());
  }

  static double measureDrain(Round round) throws Exception {
    boolean isDbos4j = round.library() == Library.DBOS4J;
    return drainAfter(round, isDbos4j ? round.open(0, "-Xmx256m") : round.open(0), 0);
  }

  static double measureLimitedDrain(Round round, int concurrency) throws Exception {
    return drainAfter(round, round.open(concurrency), 0);
  }

  static double measureDrainUnderSnapshot(Round round) throws Exception {
    WorkerProcess worker = round.open(0);
    try (BenchmarkDatabase _ = round.database().holdSnapshot()) {
      return drainAfter(round, worker, round.isWarmUp() ? 0 : UNTIMED_PER_TIMED * round.count());
    }
  }

  /// The measurement ends when the completion of the last job is committed.
  private static double drainAfter(Round round, WorkerProcess worker, int untimedCount)
      throws Exception {
    int totalCount = untimedCount + round.count();
    storeJobs(round, worker, totalCount);
    if (round.library() != Library.DBOS4J) {
      // The peers' tables are analyzed first. dbos4j runs without planner statistics.
      round.database().execute("ANALYZE " + round.library().table);
    }
    double executionSeconds = worker.sendCommand("drain", untimedCount, round.count());
    long lastExecutedNanos = System.nanoTime();
    double commitSeconds =
        Stopwatch.secondsBetween(
            lastExecutedNanos, round.library().awaitFinished(round.database()));
    Checks.checkEqual("executed job count", totalCount, (int) worker.sendCommand("executed-count"));
    round.checkFinished(totalCount, 0);
    return round.count() / (executionSeconds + commitSeconds);
  }

  private static double storeJobs(Round round, WorkerProcess worker, int count) throws Exception {
    double seconds = worker.sendCommand("store", count);
    round.database().checkRowCount(count, round.library().unfinishedRows);
    return seconds;
  }

  static double measureThreeStepWorkflows(Round round, int callerCount) throws Exception {
    double seconds = round.open(0).sendCommand("call", callerCount, round.count(), 3);
    round.checkFinished(round.count(), 3L * round.count());
    return round.count() / seconds;
  }

  static double measureSequentialSteps(Round round) throws Exception {
    double seconds = round.open(0).sendCommand("call", 1, 1, round.count());
    round.checkFinished(1, round.count());
    return round.count() / seconds;
  }
}
