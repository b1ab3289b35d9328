package org.dbos4j.internal.db.queue;

import static java.util.Objects.requireNonNullElse;

import module java.base;

import org.dbos4j.QueueLimits;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.db.StoredQueueLimits;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.model.QueueState;
import org.dbos4j.internal.util.Micros;

/// Reads and changes the settings of a queue, and reads its depth.
public record QueueRepository(Database database, NotificationBus notifications) {
  /// The number of enqueued tasks, and the age of the oldest.
  public record Backlog(long depth, Duration oldestAge) {}

  private static final SqlFile SQL = SharedSql.load(QueueRepository.class);
  private static final SqlTemplate LOCK = SQL.getStatement("read", "lock");
  private static final SqlTemplate SET_DECLARED = SQL.getStatement("update", Set.of(), "declared");
  private static final SqlTemplate SET_OVERRIDE = SQL.getStatement("update", Set.of(), "override");
  private static final SqlTemplate SET_PAUSED = SQL.getStatement("update", Set.of(), "paused");

  public QueueState readState(int queueId) {
    return database
        .list(SQL.bind("read").with("queue", queueId), ResultSets::getQueueState)
        .getFirst();
  }

  /// Stores the limits from the code. Limits that were set at run time still take precedence.
  public void declareLimits(int queueId, QueueLimits limits) {
    String json = StoredQueueLimits.encode(limits);
    if (!database
        .list(
            SQL.bind("is_declared").with("queue", queueId).with("limits", json),
            row -> row.getBoolean(1))
        .getFirst()) {
      update(queueId, _ -> SET_DECLARED.with("value", json));
    }
  }

  public void overrideLimits(int queueId, UnaryOperator<QueueLimits> change) {
    update(
        queueId,
        before ->
            SET_OVERRIDE.with(
                "value",
                requireNonNullElse(StoredQueueLimits.encode(change.apply(before.limits())), "{}")));
  }

  public void resetLimits(int queueId) {
    update(queueId, _ -> SET_OVERRIDE.with("value", null));
  }

  public void setPaused(int queueId, boolean paused) {
    update(queueId, _ -> SET_PAUSED.with("value", paused));
  }

  public Backlog readBacklog(int queueId) {
    return database
        .scan(
            SQL.bind("read_backlog").with("queue", queueId),
            row -> new Backlog(row.getLong("depth"), Micros.toDuration(row.getLong("oldest_age"))))
        .getFirst();
  }

  private void update(int queueId, Function<QueueState, BoundStatement> change) {
    database.runScanTransaction(session -> {
      QueueState before =
          session.list(LOCK.with("queue", queueId), ResultSets::getQueueState).getFirst();
      QueueState after =
          session
              .list(change.apply(before).with("queue", queueId), ResultSets::getQueueState)
              .getFirst();
      if (after.hasSlots() && !before.hasSlots()) {
        session.run(SQL.bind("assign_slots").with("queue", queueId));
      }
      return after;
    });
    notifications.publishPoll();
  }
}
