package org.dbos4j.internal.db.queue;

import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.StatementBatch;

/// Moves stored tasks to the tail of a ready queue, in bounded batches, and deletes expired
/// rate-limit permits.

public final class QueueMaintenance {
  private static final SqlFile SQL = SharedSql.load(QueueMaintenance.class);

  private final Database database;
  private final NotificationBus notifications;
  private final int versionId;
  private final int[] typeIds;

  public QueueMaintenance(
      Database database, NotificationBus notifications, int versionId, int[] typeIds) {
    this.database = database;
    this.notifications = notifications;
    this.versionId = versionId;
    this.typeIds = typeIds;
  }

  /// Enqueues the delayed tasks that are due, including unassigned ones. Returns their count.
  public long promoteDelayed(int queueId) {
    return move(queueId, SQL.bind("promote_delayed").with("own", true))
        + move(queueId, SQL.bind("promote_delayed").with("own", false));
  }

  /// Assigns to this application the unassigned tasks that this process can run. Returns their
  /// count.
  public long adoptUnassigned(int queueId, int unassignedQueueId) {
    return move(
        queueId,
        SQL.bind("adopt_unassigned")
            .with("unassigned", unassignedQueueId)
            .with("version", versionId)
            .with("types", typeIds));
  }

  public void deleteExpiredPermits(int queueId) {
    database.execute(
        StatementBatch.of(SQL.bind("delete_expired_permits").with("queue", queueId))
            .withoutDurability());
  }

  private long move(int queueId, BoundStatement statement) {
    long movedCount =
        database.list(statement.with("queue", queueId), row -> row.getLong(1)).getFirst();
    if (movedCount > 0) {
      notifications.publish(Notification.TASK_ENQUEUED, queueId);
    }
    return movedCount;
  }
}
