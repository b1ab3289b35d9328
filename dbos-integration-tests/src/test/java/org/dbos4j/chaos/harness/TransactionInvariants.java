package org.dbos4j.chaos.harness;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.dbos4j.chaos.harness.EffectLog.Kind;
import org.dbos4j.chaos.harness.RunReport.Invariant;
import org.dbos4j.chaos.support.PostgresCluster;

/// Invariants on what commits atomically with the application's own rows.
final class TransactionInvariants {
  private final VerificationContext context;
  private final PostgresCluster cluster;

  TransactionInvariants(VerificationContext context) {
    this.context = context;
    cluster = context.cluster;
  }

  void check() throws IOException, SQLException {
    checkMoney();
    checkExternalTransfers();
    checkCallerTransactions();
  }

  private void checkMoney() throws SQLException {
    context.requireNoRows(
        Invariant.MONEY_IS_CONSERVED,
        """
        SELECT workflow_id, status, arguments, posted
        FROM dbos.workflow JOIN dbos.outcome USING (id),
          LATERAL (SELECT (arguments::jsonb ->> 2)::bigint AS due) ordered,
          LATERAL (SELECT array_agg(amount ORDER BY amount) AS posted FROM posting
            WHERE transfer = workflow_id COLLATE "default") p
        WHERE due IS NOT NULL AND CASE
          WHEN status = 'SUCCESS' THEN posted IS DISTINCT FROM ARRAY[-due, due]
          ELSE EXISTS (SELECT FROM posting WHERE transfer = workflow_id COLLATE "default"
            GROUP BY account HAVING sum(amount) <> 0) END
        """);
    long localBalance = cluster.queryLong("SELECT sum(balance) FROM account");
    String externalBalance =
        querySecondDatabase("SELECT coalesce(sum(amount), 0) FROM credit").getFirst();
    context.require(
        localBalance + Long.parseLong(externalBalance) == 0,
        Invariant.MONEY_IS_CONSERVED,
        localBalance,
        "and in the second database",
        externalBalance);
    context.counts.put("postings", cluster.queryLong("SELECT count(*) FROM posting"));
  }

  /// Each transfer is debited once and credited once in the second database, by the execution whose
  /// timestamp was checkpointed.
  private void checkExternalTransfers() throws SQLException {
    String externalTransfers =
        """
        FROM dbos.workflow w, LATERAL (SELECT (arguments::jsonb ->> 1)::bigint AS due) ordered
        WHERE type_id = (SELECT id FROM dbos.workflow_type WHERE name = 'BankWorkflows.transferExternally')
        """;
    context.requireNoRows(
        Invariant.MONEY_IS_CONSERVED,
        """
        SELECT workflow_id, 'was not debited once' %s AND ARRAY[-due] <> ARRAY(
          SELECT amount FROM posting WHERE transfer = workflow_id COLLATE "default")
        """
            .formatted(externalTransfers));
    List<String> credits =
        querySecondDatabase("SELECT concat_ws(' ', transfer, amount, started_at) FROM credit");
    context.requireSameElements(
        Invariant.MONEY_IS_CONSERVED,
        cluster.queryColumn(
            """
            SELECT concat_ws(' ', workflow_id, due,
              (SELECT value FROM dbos.step WHERE id = w.id AND name = '%s')) %s
            """
                .formatted(BankWorkflows.CREDIT_STEP, externalTransfers)),
        credits);
    context.featureCounts.put("external credits", (long) credits.size());
  }

  /// A workflow exists, and has run, if and only if its caller's own row was committed.
  private void checkCallerTransactions() throws IOException, SQLException {
    List<String> committed = cluster.queryColumn("TABLE caller_row");
    context.requireSameElements(
        Invariant.ENQUEUE_COMMITS_WITH_CALLER,
        committed,
        cluster.queryColumn(
            "SELECT workflow_id FROM dbos.workflow WHERE workflow_id LIKE '%s%%'"
                .formatted(TransactionalWorkload.ID_PREFIX)));
    context.requireSameElements(
        Invariant.ENQUEUE_COMMITS_WITH_CALLER,
        committed,
        context.executions.stream()
            .map(StepExecution::workflowId)
            .filter(id -> id.startsWith(TransactionalWorkload.ID_PREFIX))
            .distinct()
            .toList());
    for (String id : committed) {
      context.require(
          !id.endsWith(TransactionalWorkload.ROLLED_BACK_SUFFIX),
          Invariant.ENQUEUE_COMMITS_WITH_CALLER,
          id);
    }
    for (TransactionalWorkload.Api api : TransactionalWorkload.Api.values()) {
      long count = committed.stream().filter(id -> id.contains(api.name())).count();
      context.featureCounts.put("committed by " + api, count);
    }
    context.featureCounts.put("rolled back", (long) context.readEffects(Kind.ROLLED_BACK).size());
  }

  private List<String> querySecondDatabase(String query) throws SQLException {
    return PostgresCluster.queryRows(HarnessSchema.toSecondDatabaseUrl(cluster.url()), query)
        .stream()
        .map(row -> row.getFirst())
        .toList();
  }
}
