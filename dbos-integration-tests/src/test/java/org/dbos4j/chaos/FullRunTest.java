package org.dbos4j.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import org.dbos4j.chaos.harness.FaultHarness;
import org.dbos4j.chaos.harness.RunPlan;
import org.dbos4j.chaos.harness.RunReport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

/// A long run of the fault harness. The seed is random unless `-Dchaos.seed` is set.
/// `-Dchaos.faults` scales the run.
@Tag("slow")
@Isolated
class FullRunTest {
  @Test
  @Timeout(3600)
  void invariantsHoldWithTwoHundredWorkflowsPerFault() throws Exception {
    long seed = Long.getLong("chaos.seed", new Random().nextInt(1_000_000));
    int faultCount = Integer.getInteger("chaos.faults", 500);
    RunReport report =
        FaultHarness.run(
            RunPlan.of(seed, 58 * faultCount, faultCount, Duration.ofMillis(450L * faultCount)));

    assertThat(report.violations().keySet()).as("%s", report).isEmpty();
    assertThat(report.counts().get("workflows")).isGreaterThanOrEqualTo(200L * faultCount);
    assertThat(report.counts().get("steps re-executed")).isPositive();
    assertThat(report.counts().get("lost replies")).isPositive();
    assertThat(report.featureCounts())
        .allSatisfy((name, count) -> assertThat(count).as(name).isPositive());
  }
}
