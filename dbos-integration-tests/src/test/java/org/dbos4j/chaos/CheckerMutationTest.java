package org.dbos4j.chaos;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.dbos4j.chaos.harness.Fault;
import org.dbos4j.chaos.harness.FaultHarness;
import org.dbos4j.chaos.harness.RunPlan;
import org.dbos4j.chaos.harness.RunReport;
import org.dbos4j.chaos.harness.RunReport.Invariant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

/// Shows that the invariant checker can fail: the proxy removes one safeguard from the library's
/// SQL, and the checker must report a violation.
@Tag("slow")
@Isolated
@Timeout(900)
class CheckerMutationTest {
  /// The SQL rewrites. Each has a regular expression for the safeguard, its replacement, the fault
  /// to inject, and the invariant that must then be violated.
  private enum Mutation {
    REMOVED_FENCING_CHECK(
        "AND claim = i.claim FOR NO KEY UPDATE\\) AS stop",
        "FOR NO KEY UPDATE) AS stop",
        Fault.FREEZE,
        Invariant.NO_EXECUTION_AFTER_CHECKPOINT),
    ASYNCHRONOUS_COMMIT(
        "CASE WHEN current_setting\\('synchronous_commit'\\) = 'off' THEN .*? END",
        "set_config('synchronous_commit', 'off', true)",
        Fault.POSTGRES_CRASH,
        Invariant.ACKNOWLEDGED_WORKFLOW_FINISHES),
    REMOVED_QUEUE_LOCK(
        "(\\.queue WHERE id = \\$\\d+) FOR NO KEY UPDATE",
        "$1 FOR KEY SHARE",
        Fault.CLOSED_CONNECTIONS,
        Invariant.LIMITS_HOLD),
    IGNORED_KEY_RATE(
        "AND key <> '' GROUP BY key",
        "AND false GROUP BY key",
        Fault.CLOSED_CONNECTIONS,
        Invariant.LIMITS_HOLD),
    IGNORED_PAUSE(
        "paused = (\\$\\d+)",
        "paused = $1 AND name <> 'night'",
        Fault.CLOSED_CONNECTIONS,
        Invariant.PAUSED_QUEUE_STARTS_NOTHING),
    IGNORED_RETIREMENT(
        "SELECT retired FROM",
        "SELECT false FROM",
        Fault.CLOSED_CONNECTIONS,
        Invariant.RETIRED_VERSION_STARTS_NOTHING);

    final String pattern;
    final String replacement;
    final Fault fault;
    final Invariant invariant;

    Mutation(String pattern, String replacement, Fault fault, Invariant invariant) {
      this.pattern = pattern;
      this.replacement = replacement;
      this.fault = fault;
      this.invariant = invariant;
    }
  }

  @Test
  void detectsRemovedFencingCheck() throws Exception {
    assertDetected(Mutation.REMOVED_FENCING_CHECK);
  }

  @Test
  void detectsAsynchronousCommit() throws Exception {
    assertDetected(Mutation.ASYNCHRONOUS_COMMIT);
  }

  @Test
  void detectsRemovedQueueLock() throws Exception {
    assertDetected(Mutation.REMOVED_QUEUE_LOCK);
  }

  @Test
  void detectsIgnoredKeyRate() throws Exception {
    assertDetected(Mutation.IGNORED_KEY_RATE);
  }

  @Test
  void detectsIgnoredPause() throws Exception {
    assertDetected(Mutation.IGNORED_PAUSE);
  }

  @Test
  void detectsIgnoredRetirement() throws Exception {
    assertDetected(Mutation.IGNORED_RETIREMENT);
  }

  /// A missing safeguard causes a violation only in some interleavings, so this tries five seeds.
  private static void assertDetected(Mutation mutation) throws Exception {
    AtomicBoolean matched = new AtomicBoolean();
    UnaryOperator<String> rewriter =
        sql -> {
          String mutated = sql.replaceAll(mutation.pattern, mutation.replacement);
          matched.compareAndSet(false, !mutated.equals(sql));
          return mutated;
        };
    var faults = Collections.nCopies(5, mutation.fault);
    RunReport report;
    int seed = 0;
    do {
      report =
          FaultHarness.run(
              new RunPlan(++seed, 1500, faults, ofSeconds(10), ofSeconds(5), rewriter));
      assertThat(matched)
          .withFailMessage(
              "The pattern of mutation %s matched no SQL statement. Update it to match the library's SQL: %s",
              mutation, mutation.pattern)
          .isTrue();
    } while (!report.violations().containsKey(mutation.invariant) && seed < 5);
    assertThat(report.violations()).containsKey(mutation.invariant);
  }
}
