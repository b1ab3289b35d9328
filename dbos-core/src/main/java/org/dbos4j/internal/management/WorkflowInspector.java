package org.dbos4j.internal.management;

import module java.base;

import org.dbos4j.Activity;
import org.dbos4j.Listing;
import org.dbos4j.Problem;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.search.ActivityQuery;
import org.dbos4j.internal.db.search.BacklogStatistics;
import org.dbos4j.internal.db.search.ExecutorSnapshot;
import org.dbos4j.internal.db.search.HistoryQuery;
import org.dbos4j.internal.db.search.QueueUsage;
import org.dbos4j.internal.db.search.WorkflowInfoQuery;
import org.dbos4j.internal.db.search.WorkflowSearch;
import org.dbos4j.internal.db.task.WorkflowLookup;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.model.request.SearchCriteria;
import org.jspecify.annotations.Nullable;

/// Reads stored workflows for display. Values are truncated to `maxChars`.
public record WorkflowInspector(Database database, AppScope scope, WorkflowLookup lookup) {

  public WorkflowInfo getInfo(String workflowId, int maxChars) {
    return WorkflowInfoQuery.read(database, List.of(lookup.getRowId(workflowId)), maxChars).stream()
        .findAny()
        .orElseThrow(() -> WorkflowLookup.createNotFoundError(workflowId));
  }

  public Listing<WorkflowInfo> list(
      SearchCriteria criteria, int limit, @Nullable String after, int maxChars) {
    Listing<Long> page = new WorkflowSearch(database, scope, criteria).findPage(limit, after);
    return new Listing<>(WorkflowInfoQuery.read(database, page.items(), maxChars), page.next());
  }

  public long count(SearchCriteria criteria, long atMost) {
    return new WorkflowSearch(database, scope, criteria).count(Math.max(0, atMost));
  }

  public HistoryQuery queryHistory(String workflowId, int maxChars) {
    return new HistoryQuery(database, lookup.getRowId(workflowId), maxChars);
  }

  public List<Activity> countActivity(Duration bucket, int buckets) {
    return ActivityQuery.countLatest(database, scope, bucket, buckets);
  }

  public ExecutorSnapshot readExecutors() {
    return ExecutorSnapshot.read(database, scope);
  }

  /// Scans all unfinished workflows.
  public BacklogStatistics readBacklog(@Nullable String onlyApp) {
    return BacklogStatistics.read(database, scope.narrowTo(onlyApp));
  }

  public List<Problem> findProblems() {
    return ProblemDetector.findProblems(readBacklog(null));
  }

  Optional<QueueUsage> readQueueUsage(String workflowId) {
    return QueueUsage.read(database, lookup.getRowId(workflowId));
  }
}
