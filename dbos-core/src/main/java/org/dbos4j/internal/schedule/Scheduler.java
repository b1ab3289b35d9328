package org.dbos4j.internal.schedule;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.DatabaseException;
import org.dbos4j.Schedule;
import org.dbos4j.internal.db.DatabaseClock;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.task.ScheduleRepository;
import org.dbos4j.internal.db.task.ScheduleRepository.StoredSchedule;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.PeriodicTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Sleeps until the next fire time of any schedule. Every process does, and the first to wake fires
/// it.
public final class Scheduler implements AutoCloseable {
  /// @param fireTime null if it has not been computed
  private record Upcoming(StoredSchedule schedule, @Nullable Instant fireTime) {}

  private static final Logger log = LoggerFactory.getLogger(Scheduler.class);
  private static final long STARTUP_PERIOD_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final long STARTUP_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long OVERLAP_CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /// How long after a polling interval a running process may fire without the time counting as
  /// missed.
  private static final Duration LATE_TOLERANCE = Duration.ofSeconds(5);

  private final ScheduleService schedules;
  private final ScheduleTrigger trigger;
  private final DatabaseClock clock;
  private final Set<String> declaredNames;
  private final Duration interval;
  private final Instant launchedAt;
  private final long launchNanos = System.nanoTime();
  private final AtomicBoolean stale = new AtomicBoolean(true);
  private final PeriodicTask task;
  private List<Upcoming> upcoming = List.of();
  private long lastReadNanos;

  /// @param declaredNames the schedules in this process's code
  public Scheduler(
      ScheduleService schedules,
      ScheduleTrigger trigger,
      DatabaseClock clock,
      NotificationBus notifications,
      Set<String> declaredNames,
      Duration interval) {
    this.schedules = schedules;
    this.trigger = trigger;
    this.clock = clock;
    this.declaredNames = declaredNames;
    this.interval = interval;
    launchedAt = Micros.toInstant(clock.getMicros());
    task = new PeriodicTask("scheduler", interval, this::processSchedules);
    notifications.subscribe(
        Notification.SCHEDULES_CHANGED,
        _ -> {
          stale.set(true);
          task.runNow();
        });
    clock.onJump(task::runNow);
  }

  public void start() {
    task.start();
    task.runNow();
  }

  private void processSchedules() {
    long nowNanos = System.nanoTime();
    long intervalNanos = TimeUnit.NANOSECONDS.convert(interval);
    if (nowNanos - launchNanos < STARTUP_PERIOD_NANOS) {
      intervalNanos = Math.min(intervalNanos, STARTUP_INTERVAL_NANOS);
    }
    List<Upcoming> next = new ArrayList<>();
    try {
      if (stale.getAndSet(false) || nowNanos - lastReadNanos >= intervalNanos) {
        lastReadNanos = nowNanos;
        upcoming =
            schedules.findAll().stream().map(schedule -> new Upcoming(schedule, null)).toList();
      }
      upcoming.forEach(each -> processSchedule(each, next));
    } catch (RuntimeException e) {
      stale.set(true);
      throw e;
    }
    upcoming = next;
    task.runWithin(intervalNanos - (System.nanoTime() - lastReadNanos));
  }

  /// A schedule that cannot be read or fired must not block the others.
  private void processSchedule(Upcoming cached, List<Upcoming> next) {
    ScheduleRepository.Spec spec = cached.schedule.spec();
    if (cached.schedule.paused() || (spec.declared() && !declaredNames.contains(spec.name()))) {
      return;
    }
    try {
      StoredSchedule schedule = cached.schedule;
      Instant fireTime =
          cached.fireTime != null ? cached.fireTime : ScheduleTrigger.getNextFireTime(schedule);
      if (Micros.of(fireTime) <= clock.getMicros()) {
        schedule = trigger.fireDue(schedule, getMissedUntil()).orElse(null);
        if (schedule == null || schedule.paused()) {
          return;
        }
        fireTime = ScheduleTrigger.getNextFireTime(schedule);
      }
      next.add(new Upcoming(schedule, fireTime));
      boolean blocked = schedule.running() && schedule.spec().overlap() == Schedule.Overlap.WAIT;
      task.runWithin(
          Math.max(clock.getNanosUntil(Micros.of(fireTime)), blocked ? OVERLAP_CHECK_NANOS : 0));
    } catch (DBOSException | DateTimeException e) {
      if (e instanceof DatabaseException failure && failure.isOutage()) {
        throw e;
      }
      log.warn("The schedule '{}' cannot fire. {}", spec.name(), e.getMessage());
    }
  }

  private Instant getMissedUntil() {
    Instant overdue = Micros.toInstant(clock.getMicros()).minus(interval).minus(LATE_TOLERANCE);
    return overdue.isAfter(launchedAt) ? overdue : launchedAt;
  }

  @Override
  public void close() {
    task.close();
  }
}
