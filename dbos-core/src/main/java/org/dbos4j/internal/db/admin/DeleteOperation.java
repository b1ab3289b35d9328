package org.dbos4j.internal.db.admin;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;

/// Deletes workflows with all their rows, so that a reused ID starts empty.
public record DeleteOperation(Database database, NotificationBus notifications) {
  static final SqlFile SQL = SharedSql.load(DeleteOperation.class);

  /// Returns how many of `rowIds` existed.
  public long delete(List<Long> rowIds, boolean cascade) {
    Set<Long> deleted = new HashSet<>();
    database.runTransaction(session -> deleteTree(session, rowIds, cascade, deleted));
    for (long rowId : deleted) {
      notifications.publish(Notification.WORKFLOW_CANCELLED, rowId);
      notifications.publish(Notification.WORKFLOW_CHANGED, rowId);
    }
    notifications.publishPoll();
    return rowIds.stream().filter(deleted::contains).count();
  }

  private static Set<Long> deleteTree(
      Session session, List<Long> rowIds, boolean cascade, Set<Long> deleted) throws SQLException {
    for (List<Long> level = rowIds; !level.isEmpty(); ) {
      List<Long> found = session.list(bind("lock_workflows", level), row -> row.getLong(1));
      session.run(bind("lock_tasks", found));
      while (session.findFirst(bind("transfer_delegates", found), _ -> true).isPresent()) {
        // Each iteration skips one more link in a chain of deleted delegators.
      }
      session.run(bind("wake_waiters", found), bind("delete", found));
      deleted.addAll(found);
      level =
          cascade
              ? session.list(bind("attached_children", found), row -> row.getLong(1))
              : List.of();
    }
    return deleted;
  }

  private static BoundStatement bind(String statement, List<Long> rowIds) {
    return SQL.bind(statement).withLongs("ids", rowIds);
  }
}
