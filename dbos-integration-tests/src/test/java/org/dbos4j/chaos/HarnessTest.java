package org.dbos4j.chaos;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.dbos4j.chaos.harness.Fault;
import org.dbos4j.chaos.harness.FaultHarness;
import org.dbos4j.chaos.harness.RunPlan;
import org.dbos4j.chaos.harness.RunReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// A short run of the fault harness. `-Dchaos.seed` determines the requests and the faults.
class HarnessTest {
  @Test
  @Timeout(300)
  void invariantsHoldUnderEachKindOfFault() throws Exception {
    long seed = Long.getLong("chaos.seed", 1);
    RunReport report = FaultHarness.run(RunPlan.of(seed, 400, Fault.values().length, ofSeconds(7)));

    assertThat(report.violations().keySet()).as("%s", report).isEmpty();
    assertThat(report.counts().get("workflows")).isGreaterThan(1000);
    assertThat(report.counts().get("takeovers")).isPositive();
    assertThat(report.featureCounts())
        .allSatisfy((name, count) -> assertThat(count).as(name).isPositive());
  }
}
