package org.dbos4j.internal.db.write;

import module java.base;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.Serializer;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.model.QueueState;
import org.dbos4j.internal.model.request.NewWorkflow;
import org.dbos4j.internal.model.request.StartOptions;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// Builds the statements that insert the new workflows of a batch, in the order of their requests.
final class InsertWorkflowsSql {
  /// The number of reply rows that are certain to fit a socket buffer.
  private static final int MAX_BUFFERED_REPLY_ROWS = 50;

  private static final SqlFile SQL = SqlFile.load(InsertWorkflowsSql.class);
  private static final SqlTemplate INSERT = SQL.getStatement("insert");
  private static final SqlTemplate INSERT_IF_ABSENT = SQL.getStatement("insert", "may_exist");
  private static final SqlTemplate LOOK_UP = SQL.getStatement("look_up");
  private static final SqlTemplate INSERT_EACH = SQL.getStatement("insert_each");

  /// One workflow of one write. Its numeric accessors return 0 for a null column.
  private record Row(InsertWorkflows write, int index, NewWorkflow workflow) {
    StartOptions options() {
      return workflow.options();
    }

    long getFromParent(ToLongFunction<InsertWorkflows.Parent> column) {
      return write.parent == null ? 0 : column.applyAsLong(write.parent);
    }

    long getLeaseId() {
      return write.owner == null ? 0 : write.owner.lease().getId();
    }

    long getRevisionPlusOne() {
      QueueState queue = write.owner == null ? null : write.owner.queue();
      return queue == null ? 0 : queue.revision() + 1L;
    }

    boolean isDetached() {
      return write.parent != null && (options().detached() || write.parent.detachesAll());
    }

    /// The value of `task.dedup_key`. The prefix ensures that a debounce merges only calls of the
    /// same workflow, and never collides with a deduplication key.
    @Nullable String getUniqueKey() {
      return switch (options().uniqueness()) {
        case null -> null;
        case StartOptions.Deduplication(String key, _) -> " " + key;
        case StartOptions.Debounce(String key, _) -> workflow.typeId() + " " + key;
      };
    }
  }

  private InsertWorkflowsSql() {}

  static void addTo(WriteBatch batch, List<InsertWorkflows> writes) {
    List<Row> setBased = new ArrayList<>();
    List<Row> unclaimed = new ArrayList<>(writes.size());
    boolean batchable = !batch.inCallersTransaction;
    for (InsertWorkflows write : writes) {
      for (int i = 0; i < write.workflows.size(); i++) {
        NewWorkflow workflow = write.workflows.get(i);
        write.results[i] = null;
        (write.owner == null ? unclaimed : setBased).add(new Row(write, i, workflow));
        batchable &= workflow.options().isBatchable();
        if (workflow.message() != null) {
          batch.sends.add(write.createSend(i));
        }
      }
    }
    addNotifications(batch, unclaimed);
    if (batchable) {
      setBased.addAll(unclaimed);
    } else {
      // One statement inserts them all, because splitting them would change their order.
      BoundStatement insertEach = bindInsertEach(unclaimed);
      boolean valuesFollow = !batch.sends.isEmpty() || !setBased.isEmpty();
      batch.statements.add(
          valuesFollow && unclaimed.size() > MAX_BUFFERED_REPLY_ROWS
              ? insertEach.endRoundTrip()
              : insertEach);
    }
    if (!setBased.isEmpty()) {
      addSetBasedInsert(batch, setBased);
    }
  }

  private static void addNotifications(WriteBatch batch, List<Row> rows) {
    int lastQueueId = -1;
    for (Row row : rows) {
      if (row.write.parent != null && row.index == 0) {
        batch.notifyAfterCommit(Notification.SLOT_DELEGATED, row.workflow.queueId());
      }
      if (!row.options().delay().isZero() || batch.app.equals(AppScope.UNASSIGNED)) {
        batch.notifyAfterCommit(Notification.POLL_QUEUES, Notification.ALL);
      } else if (row.workflow.queueId() != lastQueueId) {
        lastQueueId = row.workflow.queueId();
        batch.notifyAfterCommit(Notification.TASK_ENQUEUED, lastQueueId);
      }
    }
  }

  private static void addSetBasedInsert(WriteBatch batch, List<Row> rows) {
    boolean allNew = true;
    for (Row row : rows) {
      allNew &= row.workflow.generatedId() && !row.write.isRetry() && row.write.parent == null;
    }
    long[] leaseIds =
        rows.getFirst().write.owner == null
            ? new long[0]
            : rows.stream().mapToLong(Row::getLeaseId).distinct().toArray();
    BoundStatement insert =
        bind(allNew ? INSERT : INSERT_IF_ABSENT, rows)
            .with("leases", leaseIds)
            .withSparseLongs("owners", rows, Row::getLeaseId)
            .withSparseLongs("claims", rows, row -> row.write.claim)
            .withSparseLongs("revisions", rows, Row::getRevisionPlusOne)
            .specializeFor(rows);
    batch.statements.add(insert);
    if (allNew) {
      insert.onRow(result -> readInserted(result, rows, batch.app));
    } else {
      batch.longReplies.add(
          bindIds(LOOK_UP, rows)
              .withSparseLongs("claims", rows, row -> row.write.claim)
              .onRow(result -> readStored(result, rows)));
    }
  }

  private static void readInserted(ResultSet result, List<Row> rows, String app)
      throws SQLException {
    Long[] rowIds = (Long[]) result.getArray("ids").getArray();
    var rejected = result.getArray("rejected_claims");
    Set<Long> rejectedClaims = rejected == null ? Set.of() : Set.of((Long[]) rejected.getArray());
    for (int i = 0; i < rowIds.length; i++) {
      Row row = rows.get(i);
      boolean claimed = row.write.claimsTask() && !rejectedClaims.contains(rowIds[i]);
      row.write.results[row.index] =
          new StoredWorkflow(
              rowIds[i], row.workflow.workflowId(), row.workflow.typeId(), app, null, claimed);
    }
  }

  private static BoundStatement bindInsertEach(List<Row> rows) {
    return bind(INSERT_EACH, rows)
        .withTexts("uniqueKeys", rows, Row::getUniqueKey)
        .withTexts("attributes", rows, row -> toJson(row.options().attributes()))
        .withSparseLongs(
            "maxDelays",
            rows,
            row ->
                row.options().uniqueness() instanceof StartOptions.Debounce debounce
                    ? Micros.of(debounce.maxDelay())
                    : 0)
        .onRow(result -> readStored(result, rows));
  }

  private static @Nullable String toJson(Map<String, String> attributes) {
    return attributes.isEmpty() ? null : Serializer.json().serialize(attributes, Object.class);
  }

  private static void readStored(ResultSet result, List<Row> rows) throws SQLException {
    Row row = rows.get(result.getInt("n"));
    String workflowId = result.getString("workflow_id");
    row.write.results[row.index] =
        new StoredWorkflow(
            result.getLong("id"),
            workflowId,
            result.getInt("type_id"),
            result.getString("app"),
            workflowId.equals(row.workflow.workflowId()) ? result.getString("id_conflict") : null,
            row.write.claimsTask() && result.getLong("claim") == row.write.claim);
  }

  private static BoundStatement bindIds(SqlTemplate template, List<Row> rows) {
    return template
        .with("count", rows.size())
        .withTexts("workflowIds", rows, row -> row.workflow.workflowId())
        .withSparseLongs("derivedIds", rows, row -> row.workflow.hasDerivedId() ? 1 : 0)
        .withSparseLongs(
            "parents", rows, row -> row.getFromParent(parent -> parent.token().rowId()));
  }

  private static BoundStatement bind(SqlTemplate template, List<Row> rows) {
    return bindIds(template, rows)
        .withInts("queues", rows, row -> row.workflow.queueId())
        .withInts("types", rows, row -> row.workflow.typeId())
        .withTexts("arguments", rows, row -> row.workflow.arguments())
        .withTexts("traces", rows, row -> row.workflow.trace())
        .withTexts("keys", rows, row -> row.options().key())
        .withSparseLongs("priorities", rows, row -> row.options().priority())
        .withSparseLongs("delays", rows, row -> Micros.of(row.options().delay()))
        .withSparseLongs("timeouts", rows, row -> Micros.of(row.options().timeout()))
        .withSparseLongs(
            "versions", rows, row -> row.getFromParent(InsertWorkflows.Parent::versionId))
        .withSparseLongs(
            "parentClaims", rows, row -> row.getFromParent(parent -> parent.token().claim()))
        .withSparseLongs(
            "parentGenerations", rows, row -> row.getFromParent(InsertWorkflows.Parent::generation))
        .withSparseLongs("detached", rows, row -> row.isDetached() ? 1 : 0);
  }
}
