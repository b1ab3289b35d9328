package org.dbos4j.bench.features;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.dbos4j.bench.harness.Unit.COUNT;
import static org.dbos4j.bench.harness.Unit.RATE;
import static org.dbos4j.bench.harness.Unit.SECONDS;

import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.bench.harness.Checks;
import org.dbos4j.bench.harness.ConcurrentCalls;
import org.dbos4j.bench.harness.Measurement;
import org.dbos4j.bench.harness.Stopwatch;
import org.dbos4j.bench.harness.Stopwatch.Operation;
import org.dbos4j.bench.targets.ComparisonWorkflows;

/// How cost grows with the size of one workflow.
final class WorkflowSizeBenchmark {
  private static final Goal LINEAR = Goal.atMost(12);

  private WorkflowSizeBenchmark() {}

  static void measureValueSize(BenchmarkContext context) throws Exception {
    String task = "A value as argument, step and result, 16 callers";
    context
        .createComparison(task, RATE, context.reducedRounds(), Goal.NONE)
        .addVariant("100 B", createEchoMeasurement(context, 100, 8_000))
        .addVariant("10 KB", createEchoMeasurement(context, 10_000, 2_000))
        .addVariant("1 MB", createEchoMeasurement(context, 1_000_000, 48))
        .run();
  }

  static void measureRecord(BenchmarkContext context) throws Exception {
    int callCount = context.scaleCount(20_000);
    Invoice invoice = Invoice.createSample();
    String text = "x".repeat(500);
    context
        .createComparison(
            "500 B through 3 steps, 16 callers", RATE, context.reducedRounds(), Goal.NONE)
        .addVariant(
            "a string",
            context.withEmptySchema(
                app -> measureEchoRate(app, FeatureWorkflows::echoInThreeSteps, text, callCount)))
        .addVariant(
            "a record",
            context.withEmptySchema(app ->
                measureEchoRate(
                    app, FeatureWorkflows::echoInvoiceInThreeSteps, invoice, callCount)))
        .run();
  }

  private static Callable<Double> createEchoMeasurement(
      BenchmarkContext context, int valueLength, int count) {
    // Partly compressible, like real application data.
    StringBuilder text = new StringBuilder();
    for (Random random = new Random(1); text.length() < valueLength; ) {
      text.append("{order: ").append(random.nextInt()).append(", status: shipped}");
    }
    String value = text.substring(0, valueLength);
    int callCount = context.scaleCount(count);
    return context.withEmptySchema(
        app -> measureEchoRate(app, FeatureWorkflows::echo, value, callCount));
  }

  private static <T> double measureEchoRate(
      BenchmarkApp app, BiFunction<FeatureWorkflows, T, T> workflow, T value, int callCount)
      throws Exception {
    ProgressTracker progress = app.trackProgress();
    Operation echo =
        () ->
            Checks.checkState(
                workflow.apply(app.featureWorkflows, value).equals(value),
                "echo returned a different value");
    double seconds = ConcurrentCalls.measureSeconds(16, callCount, echo);
    progress.awaitSuccesses(callCount);
    return callCount / seconds;
  }

  static void measureStepCount(BenchmarkContext context) throws Exception {
    Comparison comparison =
        context.createComparison("Steps from one caller", RATE, context.reducedRounds(), Goal.NONE);
    addStepsVariant(context, comparison, 1, context.scaleCount(1_000));
    addStepsVariant(context, comparison, 100, context.scaleCount(40));
    addStepsVariant(context, comparison, context.scaleCount(10_000), 1);
    comparison.run();
  }

  private static void addStepsVariant(
      BenchmarkContext context, Comparison comparison, int stepCount, int workflowCount) {
    comparison.addVariant(
        "workflows of " + COUNT.format(stepCount),
        context.withEmptySchema(
            app -> stepCount * app.measureCallRate(1, workflowCount, stepCount)));
  }

  static void measureChildCount(BenchmarkContext context) throws Exception {
    compareSizes(context, "A parent", "children", count -> app -> measureParent(app, count));
  }

  static void measureWaitCount(BenchmarkContext context) throws Exception {
    compareSizes(context, "A step and a wait", "times", count -> app -> measureWaits(app, count));
  }

  /// Compares the seconds that a workflow takes at two sizes, which differ by a factor of 10.
  private static void compareSizes(
      BenchmarkContext context,
      String task,
      String sizeUnit,
      IntFunction<Measurement<BenchmarkApp>> measurementOfSize)
      throws Exception {
    int smallSize = context.scaleCount(1_000);
    Comparison comparison =
        context.createComparison(task, SECONDS, context.reducedRounds(), LINEAR);
    for (int size : List.of(smallSize, 10 * smallSize)) {
      String title = COUNT.format(size) + " " + sizeUnit;
      comparison.addVariant(title, context.withEmptySchema(measurementOfSize.apply(size)));
    }
    comparison.run();
  }

  private static double measureParent(BenchmarkApp app, int childCount) throws Exception {
    ProgressTracker progress = app.trackProgress();
    double seconds =
        Stopwatch.measureSeconds(
            () -> Checks.checkResult(childCount, app.featureWorkflows.startChildren(childCount)));
    progress.awaitSuccesses(childCount + 1);
    return seconds;
  }

  private static double measureWaits(BenchmarkApp app, int messageCount) throws Exception {
    long start = System.nanoTime();
    WorkflowHandle<Integer> handle =
        app.dbos.start(() -> app.featureWorkflows.exchangeMessages(messageCount));
    for (int i = 0; i < messageCount; i++) {
      Checks.checkState(
          app.requests.tryAcquire(1, MINUTES), "The workflow requested no message for 1 minute");
      app.dbos.send(handle.id(), ComparisonWorkflows.TOPIC, 1);
    }
    Checks.checkResult(messageCount, handle.result());
    return Stopwatch.secondsSince(start);
  }
}
