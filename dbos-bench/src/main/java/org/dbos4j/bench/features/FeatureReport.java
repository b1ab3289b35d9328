package org.dbos4j.bench.features;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.dbos4j.bench.harness.MarkdownTable;
import org.dbos4j.bench.harness.Sample;
import org.dbos4j.bench.harness.Unit;

/// The result table of the feature tasks. Each row is also printed when it is added.
final class FeatureReport {
  private final MarkdownTable table =
      new MarkdownTable(List.of("Task", "Result", "Baseline", "Ratio", "Goal"));

  /// Two observations, whose metrics are reported as ratios.
  record Ratios<T>(FeatureReport report, T result, String baselineTitle, T baseline) {
    void addRatio(String task, Unit unit, Goal goal, ToDoubleFunction<T> metric) {
      Sample resultSample = Sample.of(metric.applyAsDouble(result));
      Sample baselineSample = Sample.of(metric.applyAsDouble(baseline));
      report.addRatio(task, unit, goal, resultSample, baselineTitle, baselineSample);
    }
  }

  void addRatio(
      String task, Unit unit, Goal goal, Sample result, String baselineTitle, Sample baseline) {
    double ratio = result.median() / baseline.median();
    String baselineCell = baselineTitle + ": " + baseline.describe(unit);
    String goalCell = goal.formatResult(ratio, Unit.RATIO);
    add(task, result.describe(unit), baselineCell, Unit.RATIO.format(ratio), goalCell);
  }

  void addSample(String task, Unit unit, Goal goal, Sample result) {
    add(task, result.describe(unit), "", "", goal.formatResult(result.median(), unit));
  }

  void addValue(String task, Unit unit, Goal goal, double result) {
    addSample(task, unit, goal, Sample.of(result));
  }

  void addFailure(String task) {
    add(task, "**failed**", "", "", "");
  }

  private void add(String... cells) {
    System.err.println(table.add(List.of(cells)));
  }

  @Override
  public String toString() {
    return table.toString();
  }
}
