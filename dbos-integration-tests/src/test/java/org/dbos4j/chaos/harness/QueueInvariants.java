package org.dbos4j.chaos.harness;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.dbos4j.chaos.harness.EffectLog.Kind;
import org.dbos4j.chaos.harness.RunReport.Invariant;
import org.dbos4j.chaos.support.PostgresCluster;

/// Invariants on which workflows a queue may start, and when.
final class QueueInvariants {
  private static final String FROM_FINISHED = "FROM dbos.outcome JOIN dbos.workflow w USING (id)";

  private final VerificationContext context;
  private final PostgresCluster cluster;

  QueueInvariants(VerificationContext context) {
    this.context = context;
    cluster = context.cluster;
  }

  void check() throws IOException, SQLException {
    checkLimits();
    checkRates();
    checkSlotDelegation();
    checkPauses();
    checkRetirements();
  }

  private void checkLimits() throws IOException, SQLException {
    Map<String, String> keys = new HashMap<>();
    cluster
        .query("SELECT workflow_id, key FROM dbos.workflow WHERE key IS NOT NULL")
        .forEach(row -> keys.put(row.get(0), row.get(1)));
    checkConcurrency(findExecutions("concurrency"), BankWorkflows.CONCURRENCY);
    findExecutions("key-concurrency").stream()
        .collect(groupingBy(execution -> keys.getOrDefault(execution.workflowId(), "")))
        .values()
        .forEach(keyExecutions -> checkConcurrency(keyExecutions, 1));
    for (String[] peak : context.readEffects(Kind.LOADED)) {
      boolean isWithinLimit =
          !peak[0].equals("worker-concurrency")
              || Integer.parseInt(peak[1]) <= BankWorkflows.WORKER_CONCURRENCY;
      context.require(
          isWithinLimit, Invariant.LIMITS_HOLD, "one process had", peak[1], "of", peak[0]);
    }
  }

  private void checkRates() throws SQLException {
    String rateStarts = buildStartsSql("rate", BankWorkflows.RATE_PER_SECOND);
    String keyRateStarts = buildStartsSql("key-rate", BankWorkflows.KEY_RATE_PER_SECOND);
    for (String starts : List.of(rateStarts, keyRateStarts)) {
      // `started_at` is the statement's start time, slightly before the start counts against the
      // rate.
      context.requireNoRows(
          Invariant.LIMITS_HOLD,
          "SELECT 'too many starts', * " + starts + " WHERE started_at - earlier < 900000");
    }
    context.featureCounts.put(
        "delayed by keyRate",
        cluster.queryLong(
            "SELECT count(*) " + keyRateStarts + " WHERE created_at - earlier < 900000"));
  }

  /// Pairs each start with the earlier start of its key that must leave the rate window first.
  private static String buildStartsSql(String queue, int rate) {
    return """
    FROM (SELECT key, w.created_at, started_at,
        lag(started_at, %s) OVER (PARTITION BY key ORDER BY started_at) AS earlier
      FROM dbos.outcome JOIN dbos.workflow w USING (id) WHERE %s) starts
    """
        .formatted(rate, buildQueueFilter(queue));
  }

  /// The queue has one concurrency slot, so a child can only have run in its parent's.
  private void checkSlotDelegation() throws SQLException {
    checkConcurrency(findExecutions("single-slot"), 1);
    context.featureCounts.put(
        "slots delegated",
        cluster.queryLong(
            "SELECT count(parent_id) "
                + FROM_FINISHED
                + " WHERE "
                + buildQueueFilter("single-slot")));
  }

  private void checkPauses() throws IOException, SQLException {
    String pausedPeriods =
        FROM_FINISHED
            + " JOIN "
            + buildPeriodsSql(Kind.PAUSED)
            + " ON "
            + buildQueueFilter("night");
    context.requireNoRows(
        Invariant.PAUSED_QUEUE_STARTS_NOTHING,
        "SELECT workflow_id, started_at " + pausedPeriods + " WHERE started_at <@ period");
    context.featureCounts.put(
        "delayed by a pause",
        cluster.queryLong("SELECT count(*) " + pausedPeriods + " WHERE w.created_at <@ period"));
  }

  /// Among the workflows that started and finished during a retirement, only pinned ones may run on
  /// the old version: children, forks, and those moved, resumed or retried.
  private void checkRetirements() throws IOException, SQLException {
    String unpinned =
        """
        %s JOIN %s ON started_at <@ period AND finished_at <@ period
        WHERE parent_id IS NULL AND forked_from IS NULL AND workflow_id NOT LIKE '%s%%'
          AND type_id <> (SELECT id FROM dbos.workflow_type WHERE name = 'BankWorkflows.failUntilCleared')
          AND NOT EXISTS (SELECT FROM moved WHERE workflow_id = w.workflow_id COLLATE "default")
        """
            .formatted(FROM_FINISHED, buildPeriodsSql(Kind.RETIRED), AdminWorkload.RESUMED_PREFIX);
    context.requireNoRows(
        Invariant.RETIRED_VERSION_STARTS_NOTHING,
        """
        SELECT workflow_id, started_at, period %s
          AND version_id = (SELECT id FROM dbos.version WHERE name = '%s')
        """
            .formatted(unpinned, AdminWorkload.OLD_VERSION));
    context.featureCounts.put(
        "run during a retirement", cluster.queryLong("SELECT count(*) " + unpinned));
  }

  /// Renders the periods that the client logged as a SQL table.
  private String buildPeriodsSql(Kind kind) throws IOException {
    return context.readEffects(kind).stream()
        .map(period -> "int8range(%s, %s)".formatted(period[0], period[1]))
        .collect(joining(", ", "unnest(ARRAY[", "]::int8range[]) period"));
  }

  private static String buildQueueFilter(String queue) {
    return "queue_id = (SELECT id FROM dbos.queue WHERE name = '" + queue + "')";
  }

  private List<StepExecution> findExecutions(String queue) {
    return context.executions.stream()
        .filter(execution -> execution.queue().equals(queue))
        .toList();
  }

  /// A workflow holds its slot at least from its first load until its last owner's last step. A
  /// delegate's time counts as its delegator's.
  private void checkConcurrency(List<StepExecution> executions, int slotCount) {
    Map<String, Long> acquiredAt = new HashMap<>();
    Map<String, Long> releasedAt = new HashMap<>();
    executions.stream()
        .collect(groupingBy(StepExecution::workflowId))
        .forEach((id, steps) -> {
          String holder = id.replace(BankWorkflows.DELEGATE_SUFFIX, "");
          acquiredAt.merge(holder, steps.getFirst().loadedAt(), Math::min);
          releasedAt.merge(holder, steps.getLast().startedAt(), Math::max);
        });
    TreeMap<Long, Integer> changes = new TreeMap<>();
    acquiredAt.values().forEach(time -> changes.merge(time, 1, Integer::sum));
    releasedAt.values().forEach(time -> changes.merge(time, -1, Integer::sum));
    int usedSlotCount = 0;
    for (Map.Entry<Long, Integer> change : changes.entrySet()) {
      usedSlotCount += change.getValue();
      context.require(
          usedSlotCount <= slotCount,
          Invariant.LIMITS_HOLD,
          usedSlotCount,
          "of",
          slotCount,
          "slots used at",
          change.getKey());
    }
  }
}
