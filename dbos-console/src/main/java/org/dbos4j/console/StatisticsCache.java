package org.dbos4j.console;

import module java.base;

import org.dbos4j.DBOSAccess;
import org.dbos4j.Problem;
import org.dbos4j.QueueInfo;
import org.dbos4j.VersionInfo;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowStatus;

/// Caches the listings that count every unfinished workflow.
final class StatisticsCache {
  /// With fewer unfinished workflows than this, every request loads fresh statistics.
  private static final int LARGE_BACKLOG_SIZE = 20_000;

  private static final WorkflowFilter UNFINISHED =
      WorkflowFilter.all()
          .status(
              Stream.of(WorkflowStatus.values())
                  .filter(status -> !status.isFinished())
                  .toArray(WorkflowStatus[]::new));

  final RefreshingCache<List<QueueInfo>> queues;
  final RefreshingCache<List<Problem>> problems;
  final RefreshingCache<List<VersionInfo>> versions;

  StatisticsCache(DBOSAccess dbos, Executor refreshExecutor) {
    Predicate<Duration> isSlow =
        loadTime ->
            loadTime.toMillis() > 50
                && dbos.workflows().count(UNFINISHED, LARGE_BACKLOG_SIZE) == LARGE_BACKLOG_SIZE;
    queues = new RefreshingCache<>(() -> dbos.queues().list(), isSlow, refreshExecutor);
    problems = new RefreshingCache<>(dbos::problems, isSlow, refreshExecutor);
    versions = new RefreshingCache<>(() -> dbos.versions().list(), isSlow, refreshExecutor);
  }
}
