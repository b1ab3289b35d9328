package org.dbos4j.bench.comparison;

import static org.dbos4j.bench.harness.Unit.MILLIS;
import static org.dbos4j.bench.harness.Unit.RATE;
import static org.dbos4j.bench.targets.Library.DBOS4J;
import static org.dbos4j.bench.targets.Library.DB_SCHEDULER;
import static org.dbos4j.bench.targets.Library.GRAPHILE;
import static org.dbos4j.bench.targets.Library.TRANSACT;

import java.util.Locale;
import java.util.Map;
import org.dbos4j.bench.harness.Unit;
import org.dbos4j.bench.targets.Library;

/// The rows of the comparison table.
enum Task {
  DRAIN("Drain no-op workflows", RATE, 2),
  STORE("Store no-op workflows", RATE, 2),
  LATENCY("Enqueue to start, one process", MILLIS, 2),
  LATENCY_ACROSS("Enqueue to start, across processes", MILLIS, 1),
  SNAPSHOT("Drain under an old snapshot", RATE, 4),
  LIMITED("Drain with global concurrency 24", RATE, 20),
  CALLERS_64("3-step workflows, 64 callers", RATE, 10),
  CALLERS_1000("3-step workflows, 1,000 callers", RATE, 20),
  STEPS("Steps of one workflow", RATE, 2),
  MESSAGE("Message to a workflow in another process", MILLIS, 2);

  final String title;

  /// A rate (higher is better) or a time (lower is better).
  final Unit unit;

  /// The expected speedup of dbos4j over the fastest peer.
  final double goal;

  Task(String title, Unit unit, double goal) {
    this.title = title;
    this.unit = unit;
    this.goal = goal;
  }

  /// The name in `--tasks`.
  String getId() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /// The participating libraries, and each one's job count in a round. Slower libraries get fewer
  /// jobs, so that a round takes seconds. The job queues skip the tasks that need workflows.
  Map<Library, Integer> getJobCounts() {
    return switch (this) {
      case DRAIN ->
          Map.of(DBOS4J, 200_000, GRAPHILE, 100_000, DB_SCHEDULER, 25_000, TRANSACT, 3_000);
      case STORE ->
          Map.of(DBOS4J, 200_000, GRAPHILE, 200_000, DB_SCHEDULER, 200_000, TRANSACT, 3_000);
      case LATENCY, LATENCY_ACROSS ->
          Map.of(DBOS4J, 60, GRAPHILE, 60, DB_SCHEDULER, 30, TRANSACT, 30);
      case SNAPSHOT -> Map.of(DBOS4J, 60_000, GRAPHILE, 60_000, DB_SCHEDULER, 4_000);
      case LIMITED -> Map.of(DBOS4J, 30_000, TRANSACT, 1_200);
      case CALLERS_64 -> Map.of(DBOS4J, 20_000, TRANSACT, 2_000);
      case CALLERS_1000 -> Map.of(DBOS4J, 40_000, TRANSACT, 2_500);
      case STEPS -> Map.of(DBOS4J, 6_000, TRANSACT, 3_000);
      case MESSAGE -> Map.of(DBOS4J, 60, TRANSACT, 60);
    };
  }

  double measure(Round round) throws Exception {
    return switch (this) {
      case DRAIN -> ThroughputBenchmark.measureDrain(round);
      case STORE -> ThroughputBenchmark.measureStore(round);
      case LATENCY -> LatencyBenchmark.openInOneProcess(round).measureEnqueueToStart();
      case LATENCY_ACROSS -> LatencyBenchmark.openInTwoProcesses(round).measureEnqueueToStart();
      case SNAPSHOT -> ThroughputBenchmark.measureDrainUnderSnapshot(round);
      case LIMITED -> ThroughputBenchmark.measureLimitedDrain(round, 24);
      case CALLERS_64 -> ThroughputBenchmark.measureThreeStepWorkflows(round, 64);
      case CALLERS_1000 -> ThroughputBenchmark.measureThreeStepWorkflows(round, 1_000);
      case STEPS -> ThroughputBenchmark.measureSequentialSteps(round);
      case MESSAGE -> LatencyBenchmark.openInTwoProcesses(round).measureMessage();
    };
  }
}
