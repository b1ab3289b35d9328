package org.dbos4j.bench.targets;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.bench.harness.Checks;
import org.dbos4j.bench.harness.ConcurrentCalls;
import org.dbos4j.bench.harness.Jvm;
import org.dbos4j.bench.harness.Stopwatch;
import org.dbos4j.bench.harness.Stopwatch.Operation;
import org.dbos4j.bench.harness.WorkerProcess;

/// The main class of a [WorkerProcess]: executes commands for one library on one schema until
/// standard input is closed.
public final class WorkerMain {
  private final JobCounters counters = new JobCounters();
  private final BenchmarkTarget target;

  private WorkerMain(Library library, String url, String schema) throws SQLException {
    target =
        switch (library) {
          case DBOS4J -> new Dbos4jTarget(url, schema, counters);
          case TRANSACT -> new TransactTarget(url, schema, counters);
          case DB_SCHEDULER -> new DbSchedulerTarget(url, schema, counters);
          case GRAPHILE -> throw new IllegalArgumentException("GRAPHILE runs in graphile.js");
        };
  }

  /// The arguments are the library and the schema.
  public static void main(String[] args) {
    Jvm.exitWithParent();
    Jvm.exitOnFailure();
    String url = Objects.requireNonNull(System.getenv(WorkerProcess.URL_VARIABLE));
    WorkerMain worker = null;

    try {
      for (String line; (line = IO.readln()) != null; ) {
        List<String> tokens = List.of(line.split(" ", -1));
        if (worker == null) {
          worker = new WorkerMain(Library.valueOf(args[0]), url, args[1]);
        }
        int[] arguments = tokens.stream().skip(1).mapToInt(Integer::parseInt).toArray();
        System.out.println(
            WorkerProcess.RESPONSE_PREFIX + worker.executeCommand(tokens.getFirst(), arguments));
        if (line.equals("close")) {
          worker = null;
        }
      }
    } catch (Exception e) {
      throw new IllegalStateException(args[0] + " failed.", e);
    }
    System.exit(0);
  }

  /// Returns the command's measurement, or its duration in seconds if it measures nothing else.
  private double executeCommand(String command, int[] arguments) throws Exception {
    return switch (command) {
      case "open" -> Stopwatch.measureSeconds(() -> target.open(arguments[0]));
      case "connect" -> Stopwatch.measureSeconds(target::connect);
      case "store" -> Stopwatch.measureSeconds(() -> target.store(arguments[0]));
      case "start-workers" -> Stopwatch.measureSeconds(target::startWorkers);
      case "drain" -> drain(arguments[0], arguments[1]);
      case "call" -> callWorkflows(arguments[0], arguments[1], arguments[2]);
      case "ping" ->
          repeatWithPauses(arguments[0], arguments[1], () -> target.ping(System.nanoTime()));
      case "receive" ->
          Stopwatch.measureSeconds(
              () -> target.receiveMessages("receiver-" + arguments[0], arguments[1]));
      case "send" ->
          repeatWithPauses(
              arguments[1],
              arguments[2],
              () -> target.send("receiver-" + arguments[0], System.nanoTime()));
      case "suspend" -> Stopwatch.measureSeconds(() -> target.suspendWorkflows(arguments[0]));
      case "median-latency" -> counters.awaitMedianLatency(arguments[0]);
      case "executed-count" -> (double) counters.getExecutedCount();
      case "heap" -> Jvm.measureHeapMegabytes();
      case "close" -> Stopwatch.measureSeconds(target::close);
      default -> throw new IllegalArgumentException("Unknown command: " + command);
    };
  }

  /// Returns the seconds that `timedCount` jobs took, after `untimedCount` others.
  private double drain(int untimedCount, int timedCount) throws Exception {
    long before = counters.getExecutedCount();
    counters.startClockAfter(before + untimedCount);
    target.startWorkers();
    counters.awaitExecutedCount(before + untimedCount + timedCount);
    return counters.getElapsedSeconds();
  }

  private double callWorkflows(int callerCount, int callCount, int stepCount) throws Exception {
    Operation call = () -> Checks.checkResult(stepCount, target.runSteps(stepCount));
    return ConcurrentCalls.measureSeconds(callerCount, callCount, call);
  }

  /// Each pause is random between 1 and 2 times `minPauseMillis`, so that calls never synchronize
  /// with a polling interval.
  private static double repeatWithPauses(int count, int minPauseMillis, Operation operation)
      throws Exception {
    long start = System.nanoTime();
    for (int i = 0; i < count; i++) {
      LockSupport.parkNanos(
          (long) (minPauseMillis * ThreadLocalRandom.current().nextDouble(1e6, 2e6)));
      operation.run();
    }
    return Stopwatch.secondsSince(start);
  }
}
