package org.dbos4j.internal.db.task;

import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.util.Preconditions;

/// Finds a workflow by its ID, within the caller's [AppScope].
public record WorkflowLookup(Database database, AppScope scope) {
  private static final SqlFile SQL = SharedSql.load(WorkflowLookup.class);

  public long getRowId(String workflowId) {
    return find("find_row_id", workflowId, row -> row.getLong(1));
  }

  public WorkflowStatus getStatus(String workflowId) {
    return find("find_status", workflowId, row -> WorkflowStatus.valueOf(row.getString(1)));
  }

  public static WorkflowNotFoundException createNotFoundError(String workflowId) {
    return new WorkflowNotFoundException(
        workflowId, "There is no workflow with the ID '" + workflowId + "'.");
  }

  private <T> T find(String statement, String workflowId, BoundStatement.RowMapper<T> mapper) {
    return database
        .findFirst(
            scope
                .bind(SQL.bind(statement))
                .with("workflowId", Preconditions.checkName("workflowId", workflowId)),
            mapper)
        .orElseThrow(() -> createNotFoundError(workflowId));
  }
}
