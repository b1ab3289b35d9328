package org.dbos4j.internal.db.search;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.dbos4j.BlockReason;
import org.dbos4j.ExecutorInfo;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.jspecify.annotations.Nullable;

/// The executors that hold leases, and which of them could run a given workflow.
public record ExecutorSnapshot(List<ExecutorInfo> executors) {
  private static final SqlTemplate READ =
      SharedSql.load(ExecutorSnapshot.class).getStatement("read");

  public static ExecutorSnapshot read(Database database, AppScope scope) {
    return new ExecutorSnapshot(
        List.copyOf(database.scan(scope.bind(READ.bind()), ExecutorSnapshot::readExecutor)));
  }

  private static ExecutorInfo readExecutor(ResultSet row) throws SQLException {
    return new ExecutorInfo(
        row.getString("executor_id"),
        row.getString("app"),
        row.getString("version"),
        row.getString("process"),
        row.getTimestamp("started_at").toInstant(),
        row.getTimestamp("renewed_at").toInstant(),
        row.getBoolean("alive"),
        row.getBoolean("retired"),
        ResultSets.getTexts(row, "queues"),
        ResultSets.getTexts(row, "workflows"));
  }

  /// A null argument matches every executor.
  public List<ExecutorInfo> findLiveExecutors(
      @Nullable String app, @Nullable String version, @Nullable String queue) {
    return executors.stream()
        .filter(ExecutorInfo::alive)
        .filter(each -> app == null || each.app().equals(app))
        .filter(each -> version == null || each.version().equals(version))
        .filter(each -> queue == null || each.queues().contains(queue))
        .toList();
  }

  /// The live executors that may claim such a workflow.
  public List<ExecutorInfo> findEligibleExecutors(
      @Nullable String app, @Nullable String version, @Nullable String queue, String workflowName) {
    return findLiveExecutors(app, version, queue).stream()
        .filter(
            each -> each.workflows().contains(workflowName) && (version != null || !each.retired()))
        .toList();
  }

  /// Why no executor may claim such a workflow; empty if one may.
  public Optional<BlockReason> findBlockReason(
      @Nullable String app, @Nullable String version, @Nullable String queue, String workflowName) {
    if (!findEligibleExecutors(app, version, queue, workflowName).isEmpty()) {
      return Optional.empty();
    }
    if (findLiveExecutors(app, version, null).isEmpty()) {
      return Optional.of(new BlockReason.NoLiveExecutor(app, version));
    }
    List<ExecutorInfo> serving = findLiveExecutors(app, version, queue);
    if (serving.isEmpty() && queue != null) {
      return Optional.of(new BlockReason.QueueNotServed(queue, version));
    }
    return Optional.of(
        serving.stream().anyMatch(each -> each.workflows().contains(workflowName))
            ? new BlockReason.VersionRetired(workflowName)
            : new BlockReason.WorkflowNotRegistered(workflowName, queue, version));
  }
}
