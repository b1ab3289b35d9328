package org.dbos4j.internal.db.admin;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.model.CancelReason;

/// Cancels or times out workflows, with their descendants that are not detached.
public record CancelOperation(Database database, NotificationBus notifications) {
  /// The stored name of the marker entry by which a resume finds the descendants that were
  /// cancelled with a workflow. It must never change.
  static final String CASCADE_MARKER = "with its parent";

  private static final SqlFile SQL = SharedSql.load(CancelOperation.class);

  /// Returns how many of `rowIds` were neither finished nor already cancelled.
  public long cancel(List<Long> rowIds, CancelReason reason, boolean cascade) {
    // It accumulates across the attempts that reach COMMIT: after a lost reply, the next attempt
    // finds nothing to mark.
    Set<Long> marked = new LinkedHashSet<>();
    database.runTransaction(session -> marked.addAll(cancelTree(session, rowIds, reason, cascade)));
    for (long rowId : marked) {
      notifications.publish(Notification.WORKFLOW_CANCELLED, rowId);
      notifications.publish(Notification.WORKFLOW_CHANGED, rowId);
    }
    notifications.publishPoll();
    return rowIds.stream().filter(marked::contains).count();
  }

  private static Set<Long> cancelTree(
      Session session, List<Long> rowIds, CancelReason reason, boolean cascade)
      throws SQLException {
    List<Long> roots = cancelLevel(session, rowIds, reason);
    Set<Long> marked = new LinkedHashSet<>(roots);
    // A finished root does not cascade. A finished descendant does, to reach the levels below it.
    List<Long> level = cascade ? roots : List.of();
    while (!level.isEmpty()) {
      // The parents are already locked and marked, so this misses no child.
      level =
          session.list(
              SQL.bind("attached_children").withLongs("ids", level), row -> row.getLong(1));
      if (!level.isEmpty()) {
        List<Long> cancelled = cancelLevel(session, level, reason);
        session.run(
            SQL.bind("insert_markers")
                .with("name", CASCADE_MARKER)
                .with("reason", reason.name())
                .withLongs("ids", cancelled));
        marked.addAll(cancelled);
      }
    }
    return marked;
  }

  private static List<Long> cancelLevel(Session session, List<Long> rowIds, CancelReason reason)
      throws SQLException {
    List<Long> marked =
        session.list(
            SQL.bind("mark").with("reason", reason.name()).withLongs("ids", rowIds),
            row -> row.getLong(1));
    List<Long> completed =
        session.list(SQL.bind("complete_idle").withLongs("ids", rowIds), row -> row.getLong(1));
    if (!completed.isEmpty()) {
      session.run(SQL.bind("wake_waiters").withLongs("ids", completed));
    }
    return marked;
  }
}
