package org.dbos4j.testkit.internal;

import static org.dbos4j.testkit.internal.TestSchema.loadSql;

import module java.base;

import org.dbos4j.BlockReason;
import org.dbos4j.BlockReason.ConcurrencyLimitReached;
import org.dbos4j.DBOS;
import org.dbos4j.ScheduleInfo;
import org.dbos4j.WorkflowNotFoundException;

/// A snapshot of an application's current and scheduled work. Under test every wait suspends its
/// workflow, so an owned task is executing, unless one of its async steps is waiting for a retry.
///
/// @param now the database time
/// @param activities describes the work that is running or about to run; empty if the application
///   is idle
/// @param nextDueTime the earliest future time at which work becomes due
public record PendingWork(Instant now, List<String> activities, Optional<Instant> nextDueTime) {
  /// @param delegable whether a waiting parent can delegate its concurrency slot to the task
  private record Task(
      String id, boolean owned, boolean due, boolean delegable, String group, long wakeAtMicros) {}

  private static final String TASKS_SQL = loadSql("select_tasks");
  private static final String RATE_LIMIT_EXPIRIES_SQL = loadSql("select_rate_limit_expiries");
  private static final String OVERLAP_BLOCKED_SCHEDULES_SQL =
      loadSql("select_overlap_blocked_schedules");

  /// A snapshot takes several statements, so it is idle only if no task changes meanwhile.
  static PendingWork read(DBOS dbos, TestSchema schema, TestListener listener) {
    Instant now = dbos.now();
    long nowMicros = ChronoUnit.MICROS.between(Instant.EPOCH, now);
    List<String> activities = new ArrayList<>();
    List<Instant> dueTimes = new ArrayList<>();
    List<Task> tasks = queryTasks(schema, nowMicros);
    for (Task task : tasks) {
      if (task.owned && (task.wakeAtMicros <= nowMicros || listener.hasRunningStep())) {
        activities.add("workflow '" + task.id + "' is running");
      } else if (task.wakeAtMicros > nowMicros && task.wakeAtMicros < Long.MAX_VALUE) {
        dueTimes.add(toInstant(task.wakeAtMicros));
      }
    }
    if (!activities.isEmpty()) {
      return new PendingWork(now, activities, Optional.empty());
    }
    dueTimes.addAll(
        schema.query(RATE_LIMIT_EXPIRIES_SQL, row -> toInstant(row.getLong(1)), nowMicros));
    addSchedules(dbos, schema, now, activities, dueTimes);
    Set<String> checkedGroups = new HashSet<>();
    for (Task task : tasks) {
      if (activities.isEmpty()
          && task.due
          && !task.owned
          && checkedGroups.add(task.group + task.delegable)
          && !isBlocked(dbos, task)) {
        activities.add("workflow '" + task.id + "' is about to run");
      }
    }
    if (!tasks.equals(queryTasks(schema, nowMicros))) {
      activities.add("workflows are changing");
    }
    return new PendingWork(now, activities, dueTimes.stream().min(Comparator.naturalOrder()));
  }

  private static List<Task> queryTasks(TestSchema schema, long nowMicros) {
    return schema.query(
        TASKS_SQL,
        row ->
            new Task(
                row.getString("workflow_id"),
                row.getBoolean("owned"),
                row.getBoolean("due"),
                row.getBoolean("can_use_delegated_slot"),
                row.getString("block_group"),
                row.getLong("wake_at")),
        nowMicros);
  }

  private static void addSchedules(
      DBOS dbos, TestSchema schema, Instant now, List<String> activities, List<Instant> dueTimes) {
    for (ScheduleInfo schedule : dbos.schedules().list()) {
      Instant fireTime = schedule.nextTick();
      if (fireTime != null && fireTime.isAfter(now)) {
        dueTimes.add(fireTime);
      } else if (fireTime != null
          && !schema.queryStrings(OVERLAP_BLOCKED_SCHEDULES_SQL).contains(schedule.name())) {
        activities.add("schedule '" + schedule.name() + "' is due");
      }
    }
  }

  /// A delegated concurrency slot bypasses concurrency limits, but no other block reason.
  static boolean isBlocked(List<BlockReason> reasons, boolean canUseDelegatedSlot) {
    return reasons.stream()
        .anyMatch(reason -> !(canUseDelegatedSlot && reason instanceof ConcurrencyLimitReached));
  }

  private static boolean isBlocked(DBOS dbos, Task task) {
    try {
      return isBlocked(dbos.workflows().blockReasons(task.id), task.delegable);
    } catch (WorkflowNotFoundException _) {
      return false;
    }
  }

  private static Instant toInstant(long epochMicros) {
    return Instant.EPOCH.plus(epochMicros, ChronoUnit.MICROS);
  }
}
