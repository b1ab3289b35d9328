package org.dbos4j.console;

import module java.base;

import org.dbos4j.Activity;
import org.dbos4j.DBOSAccess;
import org.dbos4j.Problem;
import org.dbos4j.QueueInfo;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowStatus;

/// The overview page: charts and problems.
final class OverviewPage {
  private static final int BUCKET_COUNT = 60;
  private static final Map<String, Duration> RANGES =
      Map.of("2m", Duration.ofMinutes(2), "1h", Duration.ofHours(1), "24h", Duration.ofDays(1));
  private static final int MAX_FAILURES = 5;

  private final DBOSAccess dbos;
  private final StatisticsCache statistics;

  /// The database stores no history of queue depth, so each request for this page records a sample.
  private final NavigableMap<Long, Long> depthBySecond = new ConcurrentSkipListMap<>();

  OverviewPage(DBOSAccess dbos, StatisticsCache statistics) {
    this.dbos = dbos;
    this.statistics = statistics;
  }

  View createView(String requestedRange) {
    String range = RANGES.containsKey(requestedRange) ? requestedRange : "2m";
    Duration bucket = RANGES.getOrDefault(range, Duration.ZERO).dividedBy(BUCKET_COUNT);
    List<Activity> activity = dbos.workflows().activity(bucket, BUCKET_COUNT);
    WorkflowFilter failed =
        WorkflowFilter.all().status(WorkflowStatus.ERROR, WorkflowStatus.TIMED_OUT);
    List<WorkflowInfo> failures = dbos.workflows().list(failed, MAX_FAILURES, null).items();
    // Read last, because these may start a background refresh.
    RefreshingCache.Result<List<QueueInfo>> queues = statistics.queues.getValue();
    RefreshingCache.Result<List<Problem>> problems = statistics.problems.getValue();
    Instant now = activity.get(BUCKET_COUNT - 1).start();
    Instant asOf = queues.asOf();
    recordDepth(
        asOf == null || asOf.isAfter(now) ? now : asOf,
        queues.value().stream().mapToLong(QueueInfo::depth).sum());
    return new View("overview")
        .with("range", range)
        .with("bucket", bucket)
        .with("activity", activity)
        .with("succeeded", activity.stream().mapToLong(Activity::succeeded).sum())
        .with("failed", activity.stream().mapToLong(Activity::failed).sum())
        .with(
            "depths", activity.stream().map(item -> formatMaxDepth(item.start(), bucket)).toList())
        .withCached("queues", queues)
        .withCached("problems", problems)
        .with("executors", dbos.executors())
        .with("failures", failures);
  }

  /// `time` is at most the start of the newest bucket, which uses the database clock like the
  /// charts.
  private void recordDepth(Instant time, long depth) {
    depthBySecond.merge(time.getEpochSecond(), depth, Math::max);
    depthBySecond.headMap(time.minus(Duration.ofDays(1)).getEpochSecond()).clear();
  }

  /// Returns a JSON number, or the JSON `null` if the bucket has no sample.
  private String formatMaxDepth(Instant start, Duration bucket) {
    return depthBySecond
        .subMap(start.getEpochSecond(), start.plus(bucket).getEpochSecond())
        .values()
        .stream()
        .max(Long::compare)
        .map(String::valueOf)
        .orElse("null");
  }
}
