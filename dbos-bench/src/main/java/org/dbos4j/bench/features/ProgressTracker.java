package org.dbos4j.bench.features;

import java.sql.SQLException;
import org.dbos4j.bench.harness.BenchmarkDatabase;

/// Tracks, by SQL, the workflows that are stored after its construction.
record ProgressTracker(BenchmarkDatabase database, String newRowFilter) {
  ProgressTracker(BenchmarkDatabase database) throws SQLException {
    this(
        database, " WHERE id > " + database.queryLong("SELECT coalesce(max(id), 0) FROM workflow"));
  }

  /// Waits until all have finished, checks that `count` succeeded, and returns the
  /// [System#nanoTime] at which they had finished.
  long awaitSuccesses(long count) throws SQLException, InterruptedException {
    return awaitOutcomes(count, "SUCCESS");
  }

  long awaitOutcomes(long count, String status) throws SQLException, InterruptedException {
    long finishedNanos = database.awaitNoRows("task" + newRowFilter + " ORDER BY id DESC");
    database.checkRowCount(count, "outcome" + newRowFilter + " AND status = '" + status + "'");
    return finishedNanos;
  }

  void checkRowCount(long count, String table) throws SQLException {
    database.checkRowCount(count, table + newRowFilter);
  }
}
