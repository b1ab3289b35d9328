package org.dbos4j.bench.features;

import module java.base;

import org.dbos4j.bench.harness.Sample;
import org.dbos4j.bench.harness.Unit;

/// Measures variants of a task in rotating order, and compares each with the first, the baseline.
record Comparison(
    FeatureReport report, String task, Unit unit, int rounds, Goal goal, List<Variant> variants) {
  record Variant(String title, Callable<Double> measurement) {}

  /// Each call of `measurement` is one round.
  Comparison addVariant(String title, Callable<Double> measurement) {
    variants.add(new Variant(title, measurement));
    return this;
  }

  void run() throws Exception {
    Variant baseline = variants.getFirst();
    baseline.measurement.call(); // Warms up.
    var samples = Sample.measureEach(variants, rounds, variant -> variant.measurement.call());
    Sample baselineSample = Objects.requireNonNull(samples.remove(baseline));
    samples.forEach((variant, sample) ->
        report.addRatio(
            task + ", " + variant.title, unit, goal, sample, baseline.title, baselineSample));
  }
}
