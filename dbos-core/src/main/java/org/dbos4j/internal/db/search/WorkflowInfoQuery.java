package org.dbos4j.internal.db.search;

import static java.util.Objects.requireNonNull;

import module java.base;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.StoredValue;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.util.Micros;

/// Reads [WorkflowInfo] records, with their values truncated to `maxChars`.
public final class WorkflowInfoQuery {
  private static final SqlTemplate READ =
      SharedSql.load(WorkflowInfoQuery.class).getStatement("read");

  private WorkflowInfoQuery() {}

  /// In the order of `rowIds`, without those that have been deleted.
  public static List<WorkflowInfo> read(Database database, List<Long> rowIds, int maxChars) {
    return database.list(
        READ.with("chars", maxChars).withLongs("ids", rowIds), WorkflowInfoQuery::readInfo);
  }

  /// Reads one workflow with its complete values.
  public static Optional<WorkflowInfo> find(Session session, long rowId) throws SQLException {
    return session.findFirst(
        READ.with("chars", Integer.MAX_VALUE).withLongs("ids", List.of(rowId)),
        WorkflowInfoQuery::readInfo);
  }

  private static WorkflowInfo readInfo(ResultSet row) throws SQLException {
    WorkflowStatus status = WorkflowStatus.valueOf(row.getString("status"));
    String cancelReason = row.getString("stop");
    Long timeoutMicros = row.getObject("timeout", Long.class);
    boolean failed = status == WorkflowStatus.ERROR;
    StoredValue outcome = ResultSets.getStoredValue(row, "outcome");
    return new WorkflowInfo(
        row.getString("workflow_id"),
        row.getString("name"),
        ResultSets.getName(row, "app"),
        ResultSets.getName(row, "queue"),
        status,
        cancelReason == null ? null : WorkflowStatus.valueOf(cancelReason),
        row.getString("version"),
        row.getString("executor_id"),
        Micros.toInstant(row.getLong("created_at")),
        ResultSets.getInstant(row, "started_at"),
        ResultSets.getInstant(row, "finished_at"),
        ResultSets.getInstant(row, "wake_at"),
        row.getInt("priority"),
        row.getString("key"),
        timeoutMicros == null || timeoutMicros == 0 ? null : Micros.toDuration(timeoutMicros),
        row.getInt("generation"),
        row.getString("parent"),
        row.getString("forked_from"),
        toMap(ResultSets.getTexts(row, "attributes")),
        requireNonNull(ResultSets.getStoredValue(row, "arguments")),
        failed ? null : outcome,
        failed ? outcome : null,
        failed ? ResultSets.getReason(row, "error") : row.getString("halt_reason"),
        failed ? row.getObject("failed_position", Integer.class) : null);
  }

  private static Map<String, String> toMap(List<String> namesAndValues) {
    Map<String, String> attributes = new TreeMap<>();
    for (int i = 0; i < namesAndValues.size(); i += 2) {
      attributes.put(namesAndValues.get(i), namesAndValues.get(i + 1));
    }
    return Collections.unmodifiableMap(attributes);
  }
}
