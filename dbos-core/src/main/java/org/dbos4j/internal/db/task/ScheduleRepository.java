package org.dbos4j.internal.db.task;

import static java.util.Objects.requireNonNullElse;

import module java.base;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.DBOSException;
import org.dbos4j.Schedule;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// Reads and writes the stored schedules.
public record ScheduleRepository(Database database, NotificationBus notifications) {
  /// What a schedule runs, and when.
  public record Spec(
      String name,
      String cron,
      String zone,
      int queueId,
      int typeId,
      boolean withFireTime,
      String arguments,
      Schedule.Missed missed,
      Schedule.Overlap overlap,
      boolean declared) {}

  /// @param doneUntilMicros every fire time up to this one has been processed
  /// @param running whether its last run is unfinished
  /// @param lastEnd when its last run ended, if it has
  public record StoredSchedule(
      String app,
      Spec spec,
      @Nullable String queue,
      String workflowName,
      boolean paused,
      long doneUntilMicros,
      boolean running,
      @Nullable Instant lastEnd) {}

  private static final SqlFile SQL = SqlFile.load(ScheduleRepository.class);
  private static final SqlTemplate FIND_BY_NAME = SQL.getStatement("find", "by_name");

  public List<StoredSchedule> findAll(AppScope scope) {
    return find(scope, SQL.bind("find"));
  }

  public StoredSchedule getByName(AppScope scope, String name) {
    List<StoredSchedule> found =
        find(scope, FIND_BY_NAME.with("name", Preconditions.checkName("name", name)));
    if (found.size() != 1) {
      throw new DBOSException(
          found.isEmpty()
              ? "There is no schedule named '" + name + "'."
              : "Several applications have a schedule named '" + name + "'. Name the application.");
    }
    return found.getFirst();
  }

  private List<StoredSchedule> find(AppScope scope, BoundStatement query) {
    return database.list(query.with("app", scope.app()), ScheduleRepository::readSchedule).stream()
        .filter(schedule -> scope.onlyApp() == null || schedule.app.equals(scope.onlyApp()))
        .toList();
  }

  public void save(String app, Spec spec) {
    update(
        SQL.bind("save")
            .with("app", app)
            .with("name", spec.name)
            .with("cron", spec.cron)
            .with("zone", spec.zone)
            .with("queue", spec.queueId)
            .with("type", spec.typeId)
            .with("withFireTime", spec.withFireTime)
            .with("arguments", spec.arguments)
            .with("missed", spec.missed.name())
            .with("overlap", spec.overlap.name())
            .with("declared", spec.declared));
  }

  public void setPaused(StoredSchedule schedule, boolean paused) {
    update(bind("set_paused", schedule).with("paused", paused));
  }

  public void delete(StoredSchedule schedule) {
    update(bind("delete", schedule));
  }

  /// Locks the schedule until the transaction ends, and reads it again.
  public static Optional<StoredSchedule> lock(Session session, StoredSchedule schedule)
      throws SQLException {
    session.run(bind("lock", schedule));
    return session.findFirst(
        FIND_BY_NAME.with("app", schedule.app).with("name", schedule.spec.name),
        ScheduleRepository::readSchedule);
  }

  /// @param startedRowId the last run that was started, if any
  public static void advance(
      Session session, StoredSchedule schedule, long doneUntilMicros, @Nullable Long startedRowId)
      throws SQLException {
    session.run(
        bind("advance", schedule)
            .with("doneUntil", doneUntilMicros)
            .with("workflow", requireNonNullElse(startedRowId, 0L)));
  }

  private void update(BoundStatement statement) {
    database.execute(statement);
    notifications.publish(Notification.SCHEDULES_CHANGED, Notification.ALL);
  }

  private static BoundStatement bind(String statement, StoredSchedule schedule) {
    return SQL.bind(statement).with("app", schedule.app).with("name", schedule.spec.name);
  }

  private static StoredSchedule readSchedule(ResultSet row) throws SQLException {
    Spec spec =
        new Spec(
            row.getString("name"),
            row.getString("cron"),
            row.getString("zone"),
            row.getInt("queue_id"),
            row.getInt("type_id"),
            row.getBoolean("with_tick"),
            row.getString("arguments"),
            Schedule.Missed.valueOf(row.getString("missed")),
            Schedule.Overlap.valueOf(row.getString("overlap")),
            row.getBoolean("declared"));
    return new StoredSchedule(
        row.getString("app"),
        spec,
        ResultSets.getName(row, "queue"),
        row.getString("workflow_name"),
        row.getBoolean("paused"),
        row.getLong("done_until"),
        row.getBoolean("running"),
        ResultSets.getInstant(row, "last_end"));
  }
}
