package org.dbos4j.internal.db.admin;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.util.Micros;

/// Deletes old finished workflows. No index contains the finish time, but no workflow finishes
/// before it is created, so a pass scans each version's outcomes by creation time up to the cutoff.
/// Concurrent passes skip each other's rows.
public final class PurgeOperation {
  private static final int BATCH_SIZE = 2000;

  /// Stands for the outcomes of workflows that were cancelled before any version claimed them.
  private static final int NO_VERSION = 0;

  private static final SqlFile SQL = SqlFile.load(PurgeOperation.class, DeleteOperation.SQL);
  private static final SqlTemplate SCAN_VERSION = SQL.getStatement("scan", "has_version");
  private static final SqlTemplate SCAN_NO_VERSION = SQL.getStatement("scan");

  @SuppressWarnings("ArrayRecordComponent") // They are passed to the driver unchanged.
  private record Pass(int[] queueIds, int[] versionIds, long cutoffMicros) {}

  private record Scanned(long rowId, long createdAtMicros, boolean deletable) {}

  private record Batch(List<Scanned> scanned, int deletedCount) {}

  private final Database database;

  public PurgeOperation(Database database) {
    this.database = database;
  }

  /// Returns the number of deleted workflows. An interrupt ends the pass after the current batch.
  public long purge(AppScope scope, Duration olderThan, LongConsumer progress) {
    Pass pass =
        database
            .list(
                scope.bind(SQL.bind("read_scope")),
                row ->
                    new Pass(
                        ResultSets.getInts(row, "queue_ids"),
                        ResultSets.getInts(row, "version_ids"),
                        row.getLong("now") - Micros.of(olderThan)))
            .getFirst();
    long deletedCount = 0;
    for (int versionId : pass.versionIds) {
      Scanned last = new Scanned(0, 0, false);
      while (last != null && !Thread.currentThread().isInterrupted()) {
        Scanned after = last;
        Batch batch =
            database.runTransaction(session -> purgeBatch(session, pass, versionId, after));
        last = batch.scanned.size() < BATCH_SIZE ? null : batch.scanned.getLast();
        if (batch.deletedCount > 0) {
          deletedCount += batch.deletedCount;
          progress.accept(deletedCount);
        }
      }
    }
    return deletedCount;
  }

  private static Batch purgeBatch(Session session, Pass pass, int versionId, Scanned after)
      throws SQLException {
    BoundStatement scan =
        (versionId == NO_VERSION ? SCAN_NO_VERSION : SCAN_VERSION)
            .with("version", versionId)
            .with("queues", pass.queueIds)
            .with("cutoff", pass.cutoffMicros)
            .with("afterTime", after.createdAtMicros)
            .with("afterId", after.rowId)
            .with("limit", BATCH_SIZE);
    List<Scanned> scanned =
        session.list(
            scan,
            row ->
                new Scanned(
                    row.getLong("id"), row.getLong("created_at"), row.getBoolean("deletable")));
    List<Scanned> deletable = scanned.stream().filter(Scanned::deletable).toList();
    if (deletable.isEmpty()) {
      return new Batch(scanned, 0);
    }
    BoundStatement delete =
        SQL.bind("delete_outcomes")
            .with("cutoff", pass.cutoffMicros)
            .withLongs("ids", deletable, Scanned::rowId);
    return new Batch(scanned, session.list(delete, row -> row.getInt(1)).getFirst());
  }
}
