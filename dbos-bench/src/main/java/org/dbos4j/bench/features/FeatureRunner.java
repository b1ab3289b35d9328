package org.dbos4j.bench.features;

import module java.base;

import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.BenchmarkOptions;
import org.dbos4j.bench.harness.Checks;
import org.dbos4j.bench.harness.Jvm;
import org.dbos4j.bench.harness.WorkerProcess;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;

/// Runs the tasks that have no peer, in a JVM that is shared with neither embedded Postgres nor the
/// comparison.
public final class FeatureRunner {
  @FunctionalInterface
  private interface Benchmark {
    void run(BenchmarkContext context) throws Exception;
  }

  private record Task(String id, Benchmark benchmark) {}

  /// This task takes ten minutes, so it runs only when `--tasks` names it.
  private static final String STEADY = "steady";

  private static final List<Task> ALL =
      List.of(
          new Task("idle", OverheadBenchmark::measureIdle),
          new Task("launch", OverheadBenchmark::measureLaunch),
          new Task("wal", OverheadBenchmark::measureWal),
          new Task("baseline", BaselineBenchmark::run),
          new Task("values", WorkflowSizeBenchmark::measureValueSize),
          new Task("record", WorkflowSizeBenchmark::measureRecord),
          new Task("lengths", WorkflowSizeBenchmark::measureStepCount),
          new Task("children", WorkflowSizeBenchmark::measureChildCount),
          new Task("waits", WorkflowSizeBenchmark::measureWaitCount),
          new Task("keys", ScalingBenchmark::measureKeys),
          new Task("limited-snapshot", ScalingBenchmark::measureLimitUnderSnapshot),
          new Task("queues", ScalingBenchmark::measureQueues),
          new Task("processes", ScalingBenchmark::measureProcesses),
          new Task("client", ClientBenchmark::measureEnqueueAndSend),
          new Task("streams", ClientBenchmark::measureStreams),
          new Task("network-latency", NetworkLatencyBenchmark::run),
          new Task("retention", LargeTableBenchmark::measureRetention),
          new Task("waiting", SuspendedWorkflowBenchmark::run),
          new Task("full", LargeTableBenchmark::run),
          new Task("console", context -> ConsoleBenchmark.run(context, 10)),
          new Task("console-backlog", context -> ConsoleBenchmark.run(context, 50)),
          new Task(STEADY, SteadyLoadBenchmark::run));

  private FeatureRunner() {}

  public static List<String> listTaskNames() {
    return ALL.stream().map(Task::id).toList();
  }

  public static void runInOwnJvm(BenchmarkOptions options, String[] args, String url)
      throws IOException, InterruptedException {
    if (!selectTasks(options).isEmpty()) {
      ProcessBuilder child =
          new ProcessBuilder(
              Jvm.buildCommand(options.jdk, options.jvmFlags, FeatureRunner.class, args));
      child.environment().put(WorkerProcess.URL_VARIABLE, url);
      Checks.checkState(
          child.inheritIO().start().waitFor() == 0, "A feature task failed; see the log above");
    }
  }

  private static List<Task> selectTasks(BenchmarkOptions options) {
    boolean isGroupSelected = options.tasks.contains(BenchmarkOptions.FEATURES);
    return ALL.stream()
        .filter(task ->
            options.tasks.contains(task.id()) || (isGroupSelected && !task.id().equals(STEADY)))
        .toList();
  }

  public static void main(String[] args) throws Exception {
    Jvm.exitWithParent();
    Jvm.exitOnFailure();
    BenchmarkOptions options = CommandLine.populateCommand(new BenchmarkOptions(), args);
    String url = Objects.requireNonNull(System.getenv(WorkerProcess.URL_VARIABLE));
    boolean allPassed = true;
    try (BenchmarkDatabase database = new BenchmarkDatabase(url, BenchmarkDatabase.SCHEMA);
        BenchmarkDatabase largeDatabase =
            new BenchmarkDatabase(url, BenchmarkDatabase.SCHEMA + "_full")) {
      BenchmarkContext context =
          new BenchmarkContext(options, database, largeDatabase, new FeatureReport());
      try (BenchmarkApp app = context.launchOnEmptySchema()) {
        app.measureDrainRate(context.scaleCount(200_000));
        app.measureCallRate(64, context.scaleCount(20_000), 3);
      }
      for (Task task : selectTasks(options)) {
        allPassed &= runTask(task, context);
        largeDatabase.reset();
      }
      System.out.println(context.report());
      database.reset();
    }
    System.exit(allPassed ? 0 : 1);
  }

  /// Returns whether `task` succeeded. A failure is reported, and the other tasks still run.
  private static boolean runTask(Task task, BenchmarkContext context) {
    try {
      task.benchmark().run(context);
      return true;
    } catch (Exception e) {
      LoggerFactory.getLogger(FeatureRunner.class).error("Task {} failed", task.id(), e);
      context.report().addFailure(task.id());
      return false;
    }
  }
}
