package org.dbos4j.bench.features;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.concurrent.Callable;
import org.dbos4j.QueueLimits;
import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.BenchmarkOptions;
import org.dbos4j.bench.harness.Measurement;
import org.dbos4j.bench.harness.Sample;
import org.dbos4j.bench.harness.Unit;
import org.dbos4j.bench.harness.WorkerProcess;
import org.dbos4j.bench.targets.Library;

/// The options, databases and report that a task uses.
///
/// @param largeDatabase a second schema, for data that is slow to generate
record BenchmarkContext(
    BenchmarkOptions options,
    BenchmarkDatabase database,
    BenchmarkDatabase largeDatabase,
    FeatureReport report) {

  int scaleCount(int count) {
    return options.scaleCount(count);
  }

  int rounds() {
    return options.rounds;
  }

  /// The round count for a measurement that takes many seconds or has no goal.
  int reducedRounds() {
    return (options.rounds + 2) / 3;
  }

  Comparison createComparison(String task, Unit unit, int rounds, Goal goal) {
    return new Comparison(report, task, unit, rounds, goal, new ArrayList<>());
  }

  /// Calls `measurement` once for each round, and reports the sample.
  void measureRounds(String task, Unit unit, Goal goal, Callable<Double> measurement)
      throws Exception {
    report.addSample(task, unit, goal, Sample.measure(rounds(), measurement));
  }

  BenchmarkApp launchOnEmptySchema() throws SQLException {
    return launchOnEmptySchema(1, QueueLimits.NONE);
  }

  BenchmarkApp launchOnEmptySchema(int queueCount, QueueLimits limits) throws SQLException {
    database.reset();
    return new BenchmarkApp(database, BenchmarkApp.createConfig(database), queueCount, limits);
  }

  /// Returns a function that applies `measurement` to a new application on an empty schema.
  Callable<Double> withEmptySchema(Measurement<BenchmarkApp> measurement) {
    return withEmptySchema(1, QueueLimits.NONE, measurement);
  }

  Callable<Double> withEmptySchema(
      int queueCount, QueueLimits limits, Measurement<BenchmarkApp> measurement) {
    return () -> {
      try (BenchmarkApp app = launchOnEmptySchema(queueCount, limits)) {
        return measurement.measure(app);
      }
    };
  }

  WorkerProcess startWorker(BenchmarkDatabase targetDatabase, String... jvmFlags)
      throws IOException, InterruptedException {
    return Library.DBOS4J.start(options, targetDatabase, jvmFlags);
  }
}
