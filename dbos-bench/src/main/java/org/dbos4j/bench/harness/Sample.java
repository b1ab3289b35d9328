package org.dbos4j.bench.harness;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.Callable;

/// The values of one measurement, one for each round.
public record Sample(List<Double> values) {
  public Sample {
    values = values.stream().sorted().toList();
  }

  public static Sample of(double value) {
    return new Sample(List.of(value));
  }

  public static Sample measure(int rounds, Callable<Double> measurement) throws Exception {
    return measureEach(List.of(measurement), rounds, Callable::call).firstEntry().getValue();
  }

  /// Returns a sample for each of the distinct `subjects`, whose order rotates between rounds.
  public static <T> SequencedMap<T, Sample> measureEach(
      List<T> subjects, int rounds, Measurement<T> measurement) throws Exception {
    Map<T, List<Double>> values = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (int offset = 0; offset < subjects.size(); offset++) {
        T subject = subjects.get((round + offset) % subjects.size());
        values.computeIfAbsent(subject, _ -> new ArrayList<>()).add(measurement.measure(subject));
      }
    }
    SequencedMap<T, Sample> samples = new LinkedHashMap<>();
    values.forEach((subject, list) -> samples.put(subject, new Sample(list)));
    return samples;
  }

  public double median() {
    return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
  }

  /// Half the range, as a fraction of the median.
  public double spread() {
    return (values.getLast() - values.getFirst()) / 2 / median();
  }

  /// Formats the median, and the spread if there are several values.
  public String describe(Unit unit) {
    String median = unit.format(median());
    return values.size() == 1
        ? median
        : String.format(Locale.ROOT, "%s ±%.0f%%", median, 100 * spread());
  }
}
