package org.dbos4j.chaos.harness;

import static java.time.temporal.ChronoUnit.DAYS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.dbos4j.chaos.harness.EffectLog.Kind;
import org.dbos4j.chaos.harness.RunReport.Invariant;
import org.dbos4j.chaos.support.PostgresCluster;

/// Verifies the processes' effect logs against the database. No invariant depends on the machine's
/// speed: starvation that outlasts a lease counts as one more fault.
final class InvariantChecker {
  private final VerificationContext context;
  private final PostgresCluster cluster;

  InvariantChecker(PostgresCluster cluster, Path directory) throws IOException {
    this.cluster = cluster;
    context = new VerificationContext(cluster, directory);
  }

  RunReport check(RunPlan plan, int lostReplyCount) throws IOException, SQLException {
    cluster.query("ANALYZE");
    checkOutcomes();
    new StepInvariants(context).check();
    new TransactionInvariants(context).check();
    new QueueInvariants(context).check();
    checkPurges();
    checkScheduledRuns();
    checkBackfills();
    checkMessages();
    checkLeftovers();
    context.counts.put("lost replies", (long) lostReplyCount);
    return new RunReport(plan, context.counts, context.featureCounts, context.violations);
  }

  private void checkOutcomes() throws IOException, SQLException {
    Map<String, String> outcomes = new HashMap<>();
    cluster
        .query(
            """
            SELECT workflow_id, CASE WHEN status = 'SUCCESS' THEN 'SUCCESS ' || value ELSE status END
            FROM dbos.workflow JOIN dbos.outcome USING (id)
            """)
        .forEach(row -> outcomes.put(row.get(0), row.get(1)));
    context.counts.put("workflows", (long) outcomes.size());
    for (String[] acknowledged : context.readEffects(Kind.ACKNOWLEDGED)) {
      context.require(
          outcomes.containsKey(acknowledged[0]),
          Invariant.ACKNOWLEDGED_WORKFLOW_FINISHES,
          acknowledged[0]);
    }
    for (String[] observed : context.readEffects(Kind.OBSERVED_OUTCOME)) {
      String stored = outcomes.get(observed[0]);
      context.require(
          observed[1].equals(stored),
          Invariant.ONE_OUTCOME,
          observed[0],
          "observed",
          observed[1],
          "stored",
          stored);
    }
    context.requireNoRows(
        Invariant.ONE_OUTCOME,
        """
        SELECT workflow_id, 'is not the sum of its history', o.value
        FROM dbos.workflow JOIN dbos.outcome o USING (id)
        WHERE status = 'SUCCESS' AND o.value::numeric IS DISTINCT FROM (
          SELECT sum(value::numeric) FROM dbos.step
          WHERE id = o.id AND mark = 'SUCCESS' AND kind IN ('step', 'async', 'result'))
        """);
    context.requireNoRows(
        Invariant.EXPECTED_OUTCOME,
        """
        SELECT workflow_id, status, left(o.value, 500)
        FROM dbos.workflow w JOIN dbos.outcome o USING (id)
          LEFT JOIN dbos.attribute allowed ON allowed.id = w.id AND allowed.name = 'allowed-status'
        WHERE status IS DISTINCT FROM allowed.value AND CASE
          WHEN (arguments::jsonb ->> 2)::int % 20 = 0
            THEN status <> 'ERROR' OR o.value NOT LIKE '%Declined%'
          ELSE status <> 'SUCCESS' END
        """);
  }

  /// A purge that deletes too much, or only part of a workflow, violates other invariants.
  private void checkPurges() throws IOException, SQLException {
    context.requireNoRows(
        Invariant.PURGE_DELETES_EXPIRED_WORKFLOWS,
        "SELECT workflow_id FROM dbos.workflow WHERE workflow_id LIKE '%"
            + BankWorkflows.EXPIRED_SUFFIX
            + "'");
    context.featureCounts.put("purged", (long) context.readEffects(Kind.PURGED).size());
  }

  private void checkScheduledRuns() throws SQLException {
    context.requireNoRows(
        Invariant.ONE_RUN_PER_FIRE_TIME,
        """
        SELECT count(*), min(fire_time), max(fire_time) FROM (
          SELECT (arguments::jsonb ->> 0)::timestamptz AS fire_time FROM dbos.workflow
          WHERE type_id = (SELECT id FROM dbos.workflow_type WHERE name = 'BankWorkflows.runOnSchedule')) runs
        HAVING count(*) IS DISTINCT FROM 1 + extract(epoch FROM max(fire_time) - min(fire_time))
        """);
  }

  /// The schedule is paused, so it has exactly one run for each backfilled day.
  private void checkBackfills() throws IOException, SQLException {
    List<String> days = new ArrayList<>();
    for (String[] period : context.readEffects(Kind.BACKFILLED)) {
      Instant end = Instant.parse(period[1]);
      for (Instant day = Instant.parse(period[0]); day.isBefore(end); day = day.plus(1, DAYS)) {
        days.add(day.toString());
      }
    }
    List<String> fireTimes =
        cluster.queryColumn(
            """
            SELECT arguments::jsonb ->> 0 FROM dbos.workflow
            WHERE type_id = (SELECT id FROM dbos.workflow_type WHERE name = 'BankWorkflows.runOnBackfill')
            """);
    context.requireSameElements(
        Invariant.ONE_RUN_PER_FIRE_TIME, days.stream().distinct().toList(), fireTimes);
    context.featureCounts.put("backfilled", (long) fireTimes.size());
  }

  private void checkMessages() throws IOException, SQLException {
    String expectedItems =
        IntStream.range(0, BankWorkflows.MESSAGE_COUNT).boxed().toList().toString();
    for (String[] read : context.readEffects(Kind.READ_STREAM)) {
      context.require(
          read[2].equals(expectedItems),
          Invariant.MESSAGES_ONCE_AND_IN_ORDER,
          read[0],
          read[1],
          read[2]);
    }
    context.requireNoRows(
        Invariant.MESSAGES_ONCE_AND_IN_ORDER,
        "SELECT id, topic, value, state FROM dbos.message WHERE state <> 'SUCCESS'");
    context.counts.put("messages", cluster.queryLong("SELECT count(*) FROM dbos.message"));
  }

  private void checkLeftovers() throws IOException, SQLException {
    context.requireNoRows(
        Invariant.NO_LEFTOVER_ROWS,
        "SELECT workflow_id, t FROM dbos.task t JOIN dbos.workflow USING (id)");
    context.requireNoRows(Invariant.NO_LEFTOVER_ROWS, "SELECT 'waiter', w FROM dbos.waiter w");
    context.requireNoRows(
        Invariant.NO_LEFTOVER_ROWS,
        """
        SELECT 'rows of no workflow', id FROM (
          SELECT id FROM dbos.step UNION SELECT id FROM dbos.outcome
          UNION SELECT id FROM dbos.message UNION SELECT id FROM dbos.output
          UNION SELECT id FROM dbos.attribute
          EXCEPT SELECT id FROM dbos.workflow) orphans
        UNION ALL SELECT 'neither task nor outcome', id FROM (
          SELECT id FROM dbos.workflow
          EXCEPT SELECT id FROM dbos.outcome EXCEPT SELECT id FROM dbos.task) lost
        """);
    for (String[] clientError : context.readEffects(Kind.CLIENT_ERROR)) {
      context.require(false, Invariant.NO_ERRORS, clientError[0]);
    }
    try (var logs = Files.newDirectoryStream(context.directory, "worker*.log")) {
      for (Path log : logs) {
        for (String line : Files.readAllLines(log)) {
          boolean isError = line.contains("] ERROR ") || line.startsWith("Exception in thread");
          // Some workflows fail on purpose, and other invariants check which.
          boolean isWorkflowFailure = line.contains(".FailureLog - ");
          context.require(
              !isError || isWorkflowFailure, Invariant.NO_ERRORS, log.getFileName(), line);
        }
      }
    }
  }
}
