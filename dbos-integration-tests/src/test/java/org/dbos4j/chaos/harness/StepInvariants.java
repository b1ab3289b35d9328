package org.dbos4j.chaos.harness;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.dbos4j.chaos.harness.EffectLog.Kind;
import org.dbos4j.chaos.harness.RunReport.Invariant;
import org.dbos4j.chaos.support.PostgresCluster;

/// Invariants on which steps execute, how often, and on which version.
final class StepInvariants {
  private final VerificationContext context;
  private final PostgresCluster cluster;

  StepInvariants(VerificationContext context) {
    this.context = context;
    cluster = context.cluster;
  }

  void check() throws IOException, SQLException {
    checkReexecutions();
    checkVersions();
    checkRetries();
    checkTimeouts();
    checkImports();
  }

  /// An attempt may execute again only if it has no checkpoint, and either its owner's lease ended
  /// in between or it threw during its owner's shutdown.
  private void checkReexecutions() throws IOException, SQLException {
    Set<String> reported = readLoggedSteps(Kind.CHECKPOINTED);
    Set<String> released = readLoggedSteps(Kind.RELEASED);
    Map<String, Long> retries =
        context.readEffects(Kind.RETRIED).stream()
            .collect(toMap(f -> f[0], f -> Long.parseLong(f[1])));
    Set<String> stored =
        Set.copyOf(
            cluster.queryColumn(
                """
                SELECT workflow_id || ' ' || position || ' ' || value
                FROM dbos.workflow JOIN dbos.step USING (id)
                WHERE mark = 'SUCCESS' AND kind IN ('step', 'async')
                """));
    Map<String, List<List<String>>> leaseEnds =
        cluster.query("SELECT process, at FROM ended_lease").stream()
            .collect(groupingBy(row -> row.getFirst()));
    Map<String, StepExecution> latest = new HashMap<>();
    long reexecutionCount = 0;
    for (StepExecution current : context.executions) {
      boolean retried =
          current.step().equals(BankWorkflows.CLEAR_STEP)
              && current.loadedAt() > retries.getOrDefault(current.workflowId(), Long.MAX_VALUE);
      StepExecution previous =
          latest.put(current.idempotencyKey() + (retried ? " retried" : ""), current);
      if (previous == null) {
        continue;
      }
      boolean sameAttempt = current.attempt() <= previous.attempt();
      // After an in-doubt commit, a transactional step looks up the checkpoint, and may find that
      // of a concurrent execution.
      boolean isCheckpointReported =
          sameAttempt
              && !previous.step().equals(BankWorkflows.POST_STEP)
              && reported.contains(previous.idempotencyKey() + previous.startedAt());
      // On the second database, a re-execution is expected to find the first execution's result and
      // checkpoint that.
      boolean isCheckpointStored =
          !previous.step().equals(BankWorkflows.CREDIT_STEP)
              && stored.contains(
                  previous.workflowId() + " " + previous.position() + " " + previous.startedAt());
      context.require(
          !isCheckpointReported && !isCheckpointStored,
          Invariant.NO_EXECUTION_AFTER_CHECKPOINT,
          previous,
          current);
      reexecutionCount += sameAttempt ? 1 : 0;
      // A step that a cancellation interrupted executes again on resume.
      boolean resumed = previous.workflowId().startsWith(AdminWorkload.RESUMED_PREFIX);
      if (sameAttempt
          && !resumed
          && !released.contains(previous.idempotencyKey() + previous.startedAt())) {
        boolean hasLeaseEnded =
            leaseEnds.getOrDefault(previous.process(), List.of()).stream()
                .map(row -> Long.parseLong(row.get(1)))
                .anyMatch(end -> previous.loadedAt() < end && end < current.loadedAt());
        context.require(hasLeaseEnded, Invariant.REEXECUTION_HAS_A_CAUSE, previous, current);
      }
    }
    context.requireNoRows(
        Invariant.REEXECUTION_HAS_A_CAUSE,
        "SELECT process, 'lost an unexpired lease' FROM ended_lease WHERE NOT (expired OR released)");
    context.counts.put("steps executed", (long) context.executions.size());
    context.counts.put("steps re-executed", reexecutionCount);
    context.counts.put("steps released at shutdown", (long) released.size());
    context.counts.put(
        "takeovers", cluster.queryLong("SELECT count(*) FROM ended_lease WHERE expired"));
  }

  private Set<String> readLoggedSteps(Kind kind) throws IOException {
    return context.readEffects(kind).stream().map(fields -> fields[0] + fields[1]).collect(toSet());
  }

  /// A step runs on the version of its workflow's last step or last move, whichever was later.
  private void checkVersions() throws SQLException {
    Set<String> continued =
        Set.copyOf(
            cluster.queryColumn("SELECT workflow_id FROM dbos.workflow WHERE generation > 0"));
    Map<String, TreeMap<Long, String>> pins = new HashMap<>();
    for (List<String> move : cluster.query("TABLE moved")) {
      pins.computeIfAbsent(move.get(0), _ -> new TreeMap<>())
          .put(Long.parseLong(move.get(1)), move.get(2));
    }
    context.featureCounts.put("moved", (long) pins.size());
    for (StepExecution execution : context.executions) {
      TreeMap<Long, String> workflowPins =
          pins.computeIfAbsent(execution.workflowId(), _ -> new TreeMap<>());
      Map.Entry<Long, String> pin = workflowPins.floorEntry(execution.loadedAt());
      boolean isUnpinned = pin == null || continued.contains(execution.workflowId());
      context.require(
          isUnpinned || pin.getValue().equals(execution.version()),
          Invariant.ONE_VERSION_UNTIL_MOVED,
          pin,
          execution);
      workflowPins.put(execution.loadedAt(), execution.version());
    }
  }

  /// [#checkReexecutions] verifies that the preceding step was not executed again.
  private void checkRetries() throws IOException, SQLException {
    context.requireNoRows(
        Invariant.RETRY_REEXECUTES_FAILED_STEP,
        """
        SELECT workflow_id, array_agg(mark) FROM dbos.workflow JOIN dbos.step USING (id)
        WHERE name = '%s' GROUP BY 1 HAVING array_agg(mark ORDER BY mark) <> '{ERROR,SUCCESS}'
        """
            .formatted(BankWorkflows.CLEAR_STEP));
    context.executions.stream()
        .filter(execution -> execution.step().equals(BankWorkflows.CLEAR_STEP))
        .collect(
            groupingBy(StepExecution::workflowId, mapping(StepExecution::idempotencyKey, toSet())))
        .forEach((id, keys) ->
            context.require(keys.size() == 1, Invariant.RETRY_REEXECUTES_FAILED_STEP, id, keys));
    context.featureCounts.put("retried", (long) context.readEffects(Kind.RETRIED).size());
  }

  private void checkTimeouts() throws SQLException {
    String firstAttempts =
        "FROM dbos.workflow JOIN dbos.step USING (id) WHERE name = '%s' AND attempt = 1"
            .formatted(BankWorkflows.TIMEOUT_STEP);
    String timedOut = "(mark = 'RETRY' AND value LIKE '%StepTimeoutException%')";
    context.requireNoRows(
        Invariant.HUNG_STEP_TIMES_OUT,
        "SELECT workflow_id, mark, left(value, 500) " + firstAttempts + " AND NOT " + timedOut);
    context.featureCounts.put(
        "steps timed out", cluster.queryLong("SELECT count(*) " + firstAttempts));
  }

  /// An imported copy has its original's offer, and executes only the step after the approval.
  private void checkImports() throws SQLException {
    String copies =
        """
        FROM dbos.workflow original
          JOIN dbos.workflow copy ON copy.workflow_id = original.workflow_id || '%s'
        """
            .formatted(AdminWorkload.IMPORTED_SUFFIX);
    context.requireNoRows(
        Invariant.IMPORTED_WORKFLOW_REPLAYS,
        """
        SELECT copy.workflow_id, 'has a different offer' %s
        WHERE (SELECT value FROM dbos.step WHERE id = copy.id AND position = 0)
          IS DISTINCT FROM (SELECT value FROM dbos.step WHERE id = original.id AND position = 0)
        """
            .formatted(copies));
    for (StepExecution execution : context.executions) {
      boolean isReexecuted =
          execution.position() == 0
              && execution.workflowId().endsWith(AdminWorkload.IMPORTED_SUFFIX);
      context.require(!isReexecuted, Invariant.IMPORTED_WORKFLOW_REPLAYS, execution);
    }
    context.featureCounts.put("imported", cluster.queryLong("SELECT count(*) " + copies));
  }
}
