package org.dbos4j.internal.db.task;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.HistoryEntry;

/// The system database's side of transactional steps. [ExternalResultTable] is the side of another
/// database.
public final class StepResultRepository {
  private static final SqlFile SQL = SqlFile.load(StepResultRepository.class);

  private StepResultRepository() {}

  /// The result that an in-doubt commit stored. The session must be at read committed.
  public static Optional<CallResult> findResult(Session session, long rowId, int position)
      throws SQLException {
    session.run(SQL.bind("lock_task").with("id", rowId));
    return session.findFirst(
        SQL.bind("find_result").with("id", rowId).with("position", position),
        row -> CallResult.success(row.getString(1)));
  }

  /// Whether an in-doubt commit stored `entry`. The session must be at read committed.
  public static boolean isStored(Session session, long rowId, HistoryEntry entry)
      throws SQLException {
    session.run(SQL.bind("lock_task").with("id", rowId));
    BoundStatement query =
        SQL.bind("find_entry")
            .with("id", rowId)
            .with("position", entry.position())
            .with("attempt", entry.attempt())
            .with("finished_at", entry.finishedAtMicros());
    return session.findFirst(query, _ -> true).isPresent();
  }

  /// Distinguishes this system database from others whose steps use the same external table.
  public static String readOrigin(Database database) {
    return database.list(SQL.bind("read_origin"), row -> row.getString(1)).getFirst();
  }

  /// The keys of the steps that may run again, because their workflow exists and has no checkpoint
  /// for them.
  public static List<String> findUncheckpointed(
      Database database, List<ExternalResultTable.Row> rows) {
    BoundStatement query =
        SQL.bind("find_uncheckpointed")
            .withTexts("keys", rows, ExternalResultTable.Row::key)
            .withLongs("ids", rows, ExternalResultTable.Row::rowId)
            .withInts("generations", rows, ExternalResultTable.Row::generation)
            .withInts("positions", rows, ExternalResultTable.Row::position);
    return database.list(query, row -> row.getString(1));
  }
}
