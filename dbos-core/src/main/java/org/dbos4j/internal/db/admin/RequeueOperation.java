package org.dbos4j.internal.db.admin;

import static java.util.Objects.requireNonNullElse;

import module java.base;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// Enqueues halted and finished workflows again. An outcome is identified by its finish time, so a
/// repeat after a lost reply does not requeue a workflow that has since ended again.
public record RequeueOperation(Database database, NotificationBus notifications) {
  private static final SqlFile SQL = SharedSql.load(RequeueOperation.class);
  private static final SqlTemplate FIND_BY_ROW_ID = SQL.getStatement("find_candidates");
  private static final SqlTemplate FIND_BY_PARENT =
      SQL.getStatement("find_candidates", "by_parent");

  public List<ResumeCandidate> findCandidates(Collection<Long> rowIds, @Nullable String version) {
    return find(FIND_BY_ROW_ID, rowIds, version);
  }

  public List<ResumeCandidate> findAttachedChildren(
      Collection<Long> parentRowIds, @Nullable String version) {
    return find(FIND_BY_PARENT, parentRowIds, version);
  }

  private List<ResumeCandidate> find(
      SqlTemplate template, Collection<Long> rowIds, @Nullable String version) {
    return rowIds.isEmpty()
        ? List.of()
        : database.list(
            template
                .with("cascadeMarker", CancelOperation.CASCADE_MARKER)
                .with("version", version)
                .withLongs("ids", List.copyOf(rowIds)),
            RequeueOperation::readCandidate);
  }

  private static ResumeCandidate readCandidate(ResultSet row) throws SQLException {
    return new ResumeCandidate(
        row.getLong("id"),
        row.getObject("parent_id", Long.class),
        row.getString("workflow_id"),
        row.getString("app"),
        WorkflowStatus.valueOf(row.getString("status")),
        row.getBoolean("cancelling"),
        ResultSets.getInstant(row, "finished_at"),
        row.getBoolean("cancelled_with_parent"),
        row.getBoolean("compensated"),
        row.getInt("failed_position"),
        row.getObject("awaited_child", Long.class),
        row.getBoolean("has_later_effects"),
        row.getObject("requested_version", Integer.class));
  }

  /// Returns the row IDs of the workflows that were requeued.
  public Set<Long> requeue(List<ResumeCandidate> workflows) {
    Set<Long> requeued = new HashSet<>();
    if (workflows.isEmpty()) {
      return requeued;
    }
    // Sorting by row ID keeps their order, with each parent ahead of its children.
    Map<Long, ResumeCandidate> distinct = new TreeMap<>();
    workflows.forEach(workflow -> distinct.put(workflow.rowId(), workflow));
    database.runTransaction(
        session -> requeued.addAll(requeue(session, List.copyOf(distinct.values()))));
    notifications.publishPoll();
    return requeued;
  }

  private static Set<Long> requeue(Session session, List<ResumeCandidate> workflows)
      throws SQLException {
    Set<Long> rowIds = new HashSet<>();
    session.run(
        SQL.bind("lock").withLongs("ids", workflows, ResumeCandidate::rowId),
        SQL.bind("requeue")
            .withLongs("ids", workflows, ResumeCandidate::rowId)
            .withLongs(
                "times",
                workflows,
                each -> Micros.of(requireNonNullElse(each.finishedAt(), Instant.EPOCH)))
            .withInts(
                "versions", workflows, each -> requireNonNullElse(each.requestedVersionId(), 0))
            .onRow(row -> rowIds.add(row.getLong(1))));
    List<ResumeCandidate> requeued =
        workflows.stream().filter(each -> rowIds.contains(each.rowId())).toList();
    session.run(
        SQL.bind("supersede_entries")
            .withLongs("ids", requeued, ResumeCandidate::rowId)
            .withInts("positions", requeued, ResumeCandidate::failedPosition));
    return rowIds;
  }
}
