package org.dbos4j.bench.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.dbos4j.bench.targets.Library.DBOS4J;
import static org.dbos4j.bench.targets.Library.GRAPHILE;
import static org.dbos4j.bench.targets.Library.TRANSACT;

import java.util.List;
import java.util.Map;
import org.dbos4j.bench.harness.Sample;
import org.dbos4j.bench.harness.Unit;
import org.dbos4j.bench.targets.Library;
import org.junit.jupiter.api.Test;

class ResultTest {
  private static final Map<Library, Sample> THREE_LIBRARIES =
      Map.of(DBOS4J, createSample(8.0), GRAPHILE, createSample(4.0), TRANSACT, createSample(2.0));

  @Test
  void sampleReportsMedianAndHalfRange() {
    assertThat(createSample(1300.0, 900.0, 1000.0).describe(Unit.RATE)).isEqualTo("1,000/s ±20%");
    assertThat(createSample(4.0, 1.0, 9.0, 2.0).median()).isEqualTo(3);
    assertThat(createSample(1.5).describe(Unit.MILLIS)).isEqualTo("1.50 ms");
  }

  @Test
  void subjectsAreMeasuredInRotatingOrder() throws Exception {
    StringBuilder order = new StringBuilder();
    var samples =
        Sample.measureEach(List.of("a", "b", "c"), 2, subject -> order.append(subject).length());
    assertThat(order).hasToString("abcbca");
    assertThat(samples)
        .containsExactly(
            entry("a", createSample(1.0, 6.0)),
            entry("b", createSample(2.0, 4.0)),
            entry("c", createSample(3.0, 5.0)));
  }

  @Test
  void fastestPeerHasHighestRateOrLowestTime() {
    assertThat(createResult(Unit.RATE, THREE_LIBRARIES).speedup()).hasValue(2);
    assertThat(createResult(Unit.MILLIS, THREE_LIBRARIES).speedup()).hasValue(0.25);
  }

  @Test
  void speedupIsEmptyUnlessDbos4jAndPeerRan() {
    assertThat(createResult(Unit.RATE, Map.of(DBOS4J, createSample(1.0))).speedup()).isEmpty();
    assertThat(createResult(Unit.RATE, Map.of(GRAPHILE, createSample(1.0))).speedup()).isEmpty();
  }

  @Test
  void barWidthIsProportionalToSpeedup() {
    assertThat(
            Chart.renderSvg(
                List.of(
                    createResult(Unit.RATE, THREE_LIBRARIES),
                    createResult(Unit.MILLIS, THREE_LIBRARIES))))
        .containsSubsequence("width=\"400.0\"", "2.00×", "width=\"50.0\"", "0.25×", "M500.0");
  }

  private static Sample createSample(Double... values) {
    return new Sample(List.of(values));
  }

  private static Result createResult(Unit unit, Map<Library, Sample> samples) {
    return new Result(unit == Unit.RATE ? Task.DRAIN : Task.LATENCY, samples);
  }
}
