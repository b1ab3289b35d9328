package org.dbos4j.chaos.harness;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// The statistics of one run, and the violations that the checker found.
///
/// @param featureCounts how often each rare feature took effect; at 0, its invariant was not tested
public record RunReport(
    RunPlan plan,
    Map<String, Long> counts,
    Map<String, Long> featureCounts,
    Map<Invariant, List<String>> violations) {
  /// The properties that must hold after any run.
  public enum Invariant {
    ACKNOWLEDGED_WORKFLOW_FINISHES,
    ONE_OUTCOME,
    EXPECTED_OUTCOME,
    NO_EXECUTION_AFTER_CHECKPOINT,
    REEXECUTION_HAS_A_CAUSE,
    ONE_VERSION_UNTIL_MOVED,
    RETRY_REEXECUTES_FAILED_STEP,
    HUNG_STEP_TIMES_OUT,
    IMPORTED_WORKFLOW_REPLAYS,
    PURGE_DELETES_EXPIRED_WORKFLOWS,
    MONEY_IS_CONSERVED,
    ENQUEUE_COMMITS_WITH_CALLER,
    MESSAGES_ONCE_AND_IN_ORDER,
    ONE_RUN_PER_FIRE_TIME,
    LIMITS_HOLD,
    PAUSED_QUEUE_STARTS_NOTHING,
    RETIRED_VERSION_STARTS_NOTHING,
    NO_LEFTOVER_ROWS,
    NO_ERRORS
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("Seed " + plan.seed() + ": " + counts + "\n");
    text.append(featureCounts).append("\n");
    text.append(new TreeMap<>(plan.faults().stream().collect(groupingBy(f -> f, counting()))));
    violations.forEach((invariant, cases) -> {
      text.append("\n").append(cases.size()).append(" violations of ").append(invariant);
      cases.stream().limit(5).forEach(evidence -> text.append("\n  ").append(evidence));
    });
    return text.toString();
  }
}
