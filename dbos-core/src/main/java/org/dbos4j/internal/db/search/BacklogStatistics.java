package org.dbos4j.internal.db.search;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.dbos4j.QueueInfo;
import org.dbos4j.VersionInfo;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.model.QueueState;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// Aggregates the unfinished workflows in one scan, for the lists of queues, versions and problems.
public record BacklogStatistics(
    Database database, AppScope scope, List<Group> groups, ExecutorSnapshot executors) {
  /// Workflows with the same attributes. Null means unassigned, no queue, or any version.
  public record Group(
      int queueId,
      @Nullable String app,
      @Nullable String queue,
      String workflowName,
      @Nullable String version,
      WorkflowStatus status,
      long count,
      long oldestAgeMicros,
      boolean holdsSlots) {}

  private static final SqlFile SQL = SharedSql.load(BacklogStatistics.class);

  /// Runs the scan.
  public static BacklogStatistics read(Database database, AppScope scope) {
    List<Group> groups =
        database.scan(scope.bind(SQL.bind("read_groups")), BacklogStatistics::readGroup);
    // Read the executors last, so that the snapshot includes every owner of a task in the groups.
    return new BacklogStatistics(database, scope, groups, ExecutorSnapshot.read(database, scope));
  }

  private static Group readGroup(ResultSet row) throws SQLException {
    return new Group(
        row.getInt("queue_id"),
        ResultSets.getName(row, "app"),
        ResultSets.getName(row, "queue"),
        row.getString("workflow_name"),
        row.getString("version"),
        WorkflowStatus.valueOf(row.getString("status")),
        row.getLong("count"),
        row.getLong("oldest_age"),
        row.getBoolean("holds_slots"));
  }

  /// An unassigned queue is listed only while it has tasks.
  public List<QueueInfo> listQueues() {
    return database.scan(scope.bind(SQL.bind("read_queues")), this::readQueue).stream()
        .filter(queue -> queue.app() != null || queue.depth() + queue.delayed() > 0)
        .toList();
  }

  private QueueInfo readQueue(ResultSet row) throws SQLException {
    QueueState state = ResultSets.getQueueState(row);
    String app = ResultSets.getName(row, "app");
    String name = row.getString("name");
    List<Group> own = groups.stream().filter(group -> group.queueId == state.id()).toList();
    long oldestAgeMicros =
        filterByStatus(own, WorkflowStatus.ENQUEUED)
            .mapToLong(Group::oldestAgeMicros)
            .max()
            .orElse(0);
    return new QueueInfo(
        name,
        app,
        state.limits(),
        state.overridden(),
        state.paused(),
        sumCounts(filterByStatus(own, WorkflowStatus.ENQUEUED)),
        Micros.toDuration(oldestAgeMicros),
        sumCounts(filterByStatus(own, WorkflowStatus.RUNNING)),
        sumCounts(filterByStatus(own, WorkflowStatus.WAITING)),
        sumCounts(filterByStatus(own, WorkflowStatus.DELAYED)),
        executors.findLiveExecutors(app, null, name).size());
  }

  public List<VersionInfo> listVersions() {
    return List.copyOf(database.scan(scope.bind(SQL.bind("read_versions")), this::readVersion));
  }

  private VersionInfo readVersion(ResultSet row) throws SQLException {
    String name = row.getString("name");
    String app = row.getString("app");
    return new VersionInfo(
        name,
        app,
        Micros.toInstant(row.getLong("created_at")),
        row.getBoolean("retired"),
        executors.findLiveExecutors(app, name, null).size(),
        sumCounts(
            groups.stream().filter(group -> app.equals(group.app) && name.equals(group.version))));
  }

  private static Stream<Group> filterByStatus(List<Group> groups, WorkflowStatus status) {
    return groups.stream().filter(group -> group.status == status);
  }

  public static long sumCounts(Stream<Group> groups) {
    return groups.mapToLong(Group::count).sum();
  }
}
