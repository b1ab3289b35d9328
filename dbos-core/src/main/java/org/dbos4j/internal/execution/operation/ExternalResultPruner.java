package org.dbos4j.internal.execution.operation;

import module java.base;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.dbos4j.internal.db.task.ExternalResultTable;
import org.dbos4j.internal.db.task.StepResultRepository;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.UserTransaction;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/// Deletes the results that transactional steps no longer need from other databases. Only a step
/// has the `DataSource` of such a database, so steps do the pruning, one in each interval.
final class ExternalResultPruner {
  private static final int BATCH_SIZE = 1000;
  private static final long INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final Database database;
  private final Map<DataSource, Long> lastPruneNanos = new WeakHashMap<>();
  private volatile @Nullable String origin;

  ExternalResultPruner(Database database) {
    this.database = database;
  }

  /// Identifies the rows that belong to this system database.
  String getOrigin() {
    String known = origin;
    if (known == null) {
      known = StepResultRepository.readOrigin(database);
      origin = known;
    }
    return known;
  }

  /// Prunes one batch, and after a full one lets the next step continue. It never fails the step.
  void pruneIfDue(DataSource source) {
    try {
      if (tryBeginPruning(source) && prune(source) == BATCH_SIZE) {
        makeDue(source);
      }
    } catch (SQLException | RuntimeException e) {
      LoggerFactory.getLogger(ExternalResultPruner.class)
          .warn("Old rows of transaction_result could not be deleted: {}", e.getMessage());
    }
  }

  private synchronized boolean tryBeginPruning(DataSource source) {
    long now = System.nanoTime();
    Long last = lastPruneNanos.get(source);
    if (last != null && now - last < INTERVAL_NANOS) {
      return false;
    }
    lastPruneNanos.put(source, now);
    return true;
  }

  private synchronized void makeDue(DataSource source) {
    lastPruneNanos.remove(source);
  }

  /// Holds one connection at a time, because both databases may share one small pool.
  private int prune(DataSource source) throws SQLException {
    String ownOrigin = getOrigin();
    List<ExternalResultTable.Row> due;
    try (Connection connection = source.getConnection();
        UserTransaction transaction = beginTransaction(connection)) {
      due = ExternalResultTable.findDue(transaction.getSession(), ownOrigin, BATCH_SIZE);
    }
    if (!due.isEmpty()) {
      List<String> needed = StepResultRepository.findUncheckpointed(database, due);
      try (Connection connection = source.getConnection();
          UserTransaction transaction = beginTransaction(connection)) {
        ExternalResultTable.prune(transaction.getSession(), due, needed);
        transaction.commit();
      }
    }
    return due.size();
  }

  private UserTransaction beginTransaction(Connection connection) throws SQLException {
    return database.beginUserTransaction(
        database.openSession(connection), TransactionalStep.READ_COMMITTED, /* external= */ true);
  }
}
