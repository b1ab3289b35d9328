package org.dbos4j.internal.db.admin;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.dbos4j.DBOSException;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.search.CatalogQuery;
import org.dbos4j.internal.db.search.WorkflowInfoQuery;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// Enqueues copies of workflows, each with the history before a position.
public final class ForkOperation {
  private static final SqlFile SQL = SharedSql.load(ForkOperation.class);

  /// @param firstCompensated the lowest position whose effect a compensation has reverted
  private record Source(
      int queueId,
      @Nullable Integer versionId,
      int historyLength,
      @Nullable Integer firstCompensated) {}

  private final Database database;
  private final NotificationBus notifications;
  private final int position;
  private final @Nullable String version;

  /// @param version null to keep the version of each original
  public ForkOperation(
      Database database, NotificationBus notifications, int position, @Nullable String version) {
    Preconditions.checkArgument(position >= 0, "fromPosition", "zero or positive", position);
    this.database = database;
    this.notifications = notifications;
    this.position = position;
    this.version = version;
  }

  public void fork(long rowId, String newId) {
    WorkflowCopyWriter writer = new WorkflowCopyWriter(newId);
    int queueId = database.runTransaction(session -> fork(session, rowId, writer));
    notifications.publish(Notification.TASK_ENQUEUED, queueId);
    notifications.publishPoll();
  }

  private int fork(Session session, long rowId, WorkflowCopyWriter writer) throws SQLException {
    session.run(SQL.bind("lock").with("id", rowId));
    WorkflowInfo original =
        WorkflowInfoQuery.find(session, rowId)
            .orElseThrow(() -> new DBOSException("The workflow to fork has been deleted."));
    // A copy without a history does not depend on the original's code.
    String pinnedVersion = version != null || position == 0 ? version : original.version();
    Source source =
        session
            .list(
                SQL.bind("read_source").with("id", rowId).with("version", pinnedVersion),
                ForkOperation::readSource)
            .getFirst();
    if (pinnedVersion != null && source.versionId == null) {
      throw CatalogQuery.createUnknownNameError(
          "version", pinnedVersion, requireNonNullElse(original.app(), ""));
    }
    checkPosition(original, source);
    var placement =
        new WorkflowCopyWriter.Placement(
            source.queueId, source.versionId, position > 0, original.id(), null);
    Optional<Long> copyRowId =
        writer.insert(session, WorkflowExport.Request.of(original), placement);
    if (copyRowId.isPresent()) {
      session.run(
          SQL.bind("copy_history")
              .with("id", rowId)
              .with("copy", copyRowId.get())
              .with("position", position));
    }
    return source.queueId;
  }

  private static Source readSource(ResultSet row) throws SQLException {
    return new Source(
        row.getInt("queue_id"),
        row.getObject("version_id", Integer.class),
        row.getInt("history_length"),
        row.getObject("first_compensated", Integer.class));
  }

  private void checkPosition(WorkflowInfo original, Source source) {
    Integer compensated = source.firstCompensated;
    String reason = null;
    if (position > source.historyLength) {
      reason = "its history is shorter. The last position to fork from is " + source.historyLength;
    } else if (compensated != null && position > 0 && !original.status().isFinished()) {
      reason = "its compensations have begun. Wait until it has ended, or fork from 0";
    } else if (compensated != null && position > compensated) {
      reason = "its compensations have run. The last position to fork from is " + compensated;
    }
    if (reason != null) {
      throw new DBOSException(
          "Workflow '%s' cannot be forked from position %s: %s."
              .formatted(original.id(), position, reason));
    }
  }
}
