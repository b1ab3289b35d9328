package org.dbos4j.internal.db.search;

import java.util.Optional;
import java.util.Set;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.model.QueueState;

/// How much of its queue's limits is in use, as seen by one enqueued task.
///
/// @param tasksAhead in its partition, counted up to [#MAX_TASKS_AHEAD]
public record QueueUsage(
    QueueState queue, long slots, long keySlots, long permits, long keyPermits, int tasksAhead) {
  public static final int MAX_TASKS_AHEAD = 1000;

  private static final SqlTemplate READ =
      SharedSql.load(QueueUsage.class)
          .getStatement("read", Set.of(), String.valueOf(MAX_TASKS_AHEAD));

  /// Empty if the workflow has no task.
  public static Optional<QueueUsage> read(Database database, long rowId) {
    return database.findFirst(
        READ.with("id", rowId),
        row ->
            new QueueUsage(
                ResultSets.getQueueState(row),
                row.getLong("slots"),
                row.getLong("key_slots"),
                row.getLong("permits"),
                row.getLong("key_permits"),
                row.getInt("tasks_ahead")));
  }
}
