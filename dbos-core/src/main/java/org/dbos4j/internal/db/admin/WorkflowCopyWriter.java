package org.dbos4j.internal.db.admin;

import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.util.Optional;
import org.dbos4j.DuplicateWorkflowException;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.model.CancelReason;
import org.jspecify.annotations.Nullable;

/// Inserts one enqueued workflow that a fork or an import then gives a history.
final class WorkflowCopyWriter {
  /// Where and how the copy runs.
  ///
  /// @param versionId null for any version
  /// @param mayCompensate whether its history may have registered compensations
  record Placement(
      int queueId,
      @Nullable Integer versionId,
      boolean mayCompensate,
      @Nullable String forkedFrom,
      @Nullable CancelReason cancelReason) {}

  private static final SqlFile SQL = SqlFile.load(WorkflowCopyWriter.class);

  private final String workflowId;
  private Optional<Long> lastInserted = Optional.empty();

  WorkflowCopyWriter(String workflowId) {
    this.workflowId = workflowId;
  }

  /// Returns the new row ID, or empty if an earlier attempt, whose reply was lost, has committed
  /// the copy.
  Optional<Long> insert(Session session, WorkflowExport.Request original, Placement placement)
      throws SQLException {
    session.run(SQL.bind("assign_transaction_id"));
    BoundStatement insert =
        SQL.bind("insert")
            .with("workflowId", workflowId)
            .with("name", original.name())
            .with("arguments", original.arguments())
            .with("priority", original.priority())
            .with("key", original.key())
            .with("timeout", original.timeout())
            .with("generation", original.generation())
            .with("names", original.attributes().keySet().toArray(String[]::new))
            .with("values", original.attributes().values().toArray(String[]::new))
            .with("queue", placement.queueId)
            .with("version", requireNonNullElse(placement.versionId, 0))
            .with("mayCompensate", placement.mayCompensate)
            .with("forkedFrom", placement.forkedFrom)
            .with(
                "cancelReason",
                placement.cancelReason == null ? null : placement.cancelReason.name());
    Optional<Long> inserted = session.findFirst(insert, row -> row.getLong(1));
    if (inserted.isPresent()) {
      lastInserted = inserted;
      return inserted;
    }
    if (lastInserted.isPresent()
        && lastInserted.equals(
            session.findFirst(
                SQL.bind("find_row_id").with("workflowId", workflowId), row -> row.getLong(1)))) {
      return Optional.empty();
    }
    throw new DuplicateWorkflowException(
        workflowId, "A workflow with the ID '" + workflowId + "' exists. Choose another ID.");
  }
}
