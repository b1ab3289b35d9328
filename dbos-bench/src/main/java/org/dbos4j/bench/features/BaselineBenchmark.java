package org.dbos4j.bench.features;

import static org.dbos4j.bench.harness.Unit.MILLIS;
import static org.dbos4j.bench.harness.Unit.RATE;

import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import org.dbos4j.bench.harness.ConcurrentCalls;
import org.dbos4j.bench.harness.Sample;
import org.dbos4j.bench.harness.Stopwatch;
import org.dbos4j.bench.harness.Stopwatch.Operation;

/// Compares single writes with the cheapest durable write: a prepared `INSERT` of one row.
final class BaselineBenchmark {
  private static final String BASELINE_TITLE = "a single-row INSERT";
  private static final int IDLE_MILLIS = 18;

  private BaselineBenchmark() {}

  static void run(BenchmarkContext context) throws Exception {
    try (BenchmarkApp app = context.launchOnEmptySchema()) {
      app.database.execute("CREATE TABLE baseline (id bigserial PRIMARY KEY)");
      try (PreparedStatement insert = app.database.prepare("INSERT INTO baseline DEFAULT VALUES")) {
        compare(context, app, insert::execute);
      }
    }
  }

  private static void compare(BenchmarkContext context, BenchmarkApp app, Operation insert)
      throws Exception {
    int count = context.scaleCount(6_000);
    Operation enqueue = () -> app.queue().enqueue(app.comparisonWorkflows::doNothing);
    Operation runSteps = () -> app.comparisonWorkflows.runSteps(count);
    ConcurrentCalls.measureSeconds(1, count, enqueue); // Warms up.
    context
        .createComparison("Sequential commits", RATE, context.rounds(), Goal.NONE)
        .addVariant(BASELINE_TITLE, () -> count / ConcurrentCalls.measureSeconds(1, count, insert))
        .addVariant("steps", () -> count / Stopwatch.measureSeconds(runSteps))
        .run();
    context
        .createComparison("One commit after an idle period", MILLIS, context.rounds(), Goal.NONE)
        .addVariant(BASELINE_TITLE, () -> measureMedianMillis(context.scaleCount(60), insert))
        .addVariant("enqueue", () -> measureMedianMillis(context.scaleCount(60), enqueue))
        .run();
  }

  private static double measureMedianMillis(int count, Operation operation) throws Exception {
    List<Double> millis = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Thread.sleep(IDLE_MILLIS);
      millis.add(Stopwatch.measureMillis(operation));
    }
    return new Sample(millis).median();
  }
}
