package org.dbos4j.internal.schedule;

import static java.util.Objects.requireNonNull;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.DBOSException;
import org.dbos4j.Schedule;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.DatabaseClock;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.search.WorkflowSearch;
import org.dbos4j.internal.db.task.ScheduleRepository;
import org.dbos4j.internal.db.task.ScheduleRepository.StoredSchedule;
import org.dbos4j.internal.db.write.InsertWorkflows;
import org.dbos4j.internal.db.write.StoredWorkflow;
import org.dbos4j.internal.db.write.WriteRouter;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.model.request.NewWorkflow;
import org.dbos4j.internal.model.request.SearchCriteria;
import org.dbos4j.internal.model.request.StartOptions;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.WorkflowIds;

/// Starts the runs of a schedule for its fire times.
public record ScheduleTrigger(
    Database database,
    WriteRouter writes,
    NotificationBus notifications,
    DatabaseClock clock,
    Codec codec,
    AppScope scope) {
  private static final int BATCH_SIZE = 500;
  private static final int MAX_BACKFILL = 100_000;

  private static CronSchedule parseCron(StoredSchedule schedule) {
    return CronSchedule.parse(schedule.spec().cron(), ZoneId.of(schedule.spec().zone()));
  }

  static Instant getNextFireTime(StoredSchedule schedule) {
    return parseCron(schedule).getNextFireTime(Micros.toInstant(schedule.doneUntilMicros()));
  }

  /// Starts a run now, and returns its ID.
  public String trigger(StoredSchedule schedule) {
    return startRuns(schedule, List.of(Micros.toInstant(clock.getMicros()))).getFirst();
  }

  public List<String> backfill(
      StoredSchedule schedule, Instant from, Instant to, LongConsumer progress) {
    List<String> ids = new ArrayList<>();
    long startedCount = 0;
    for (List<Instant> batch :
        getBackfillTimes(schedule, from, to).stream()
            .gather(Gatherers.windowFixed(BATCH_SIZE))
            .toList()) {
      startedCount += countMissingRuns(schedule, batch);
      ids.addAll(startRuns(schedule, batch));
      progress.accept(startedCount);
    }
    return List.copyOf(ids);
  }

  public long countBackfill(StoredSchedule schedule, Instant from, Instant to) {
    return countMissingRuns(schedule, getBackfillTimes(schedule, from, to));
  }

  private long countMissingRuns(StoredSchedule schedule, List<Instant> fireTimes) {
    SearchCriteria existing =
        SearchCriteria.ALL.with(criteria -> {
          criteria.ids =
              fireTimes.stream()
                  .map(time -> getRunId(schedule, time))
                  .flatMap(id -> Stream.of(id, getAlternativeId(id)))
                  .toList();
          criteria.attributes = getRunAttributes(schedule);
        });
    return fireTimes.size() - new WorkflowSearch(database, scope, existing).count(Long.MAX_VALUE);
  }

  private List<Instant> getBackfillTimes(StoredSchedule schedule, Instant from, Instant to) {
    if (to.isBefore(from)) {
      throw new DBOSException("to (%s) must not be before from (%s)".formatted(to, from));
    }
    Instant now = clock.sync();
    CronSchedule cron = parseCron(schedule);
    Instant upcoming = cron.getNextFireTime(from.isAfter(now) ? from.minusNanos(1) : now);
    if (upcoming.isBefore(to)) {
      throw new DBOSException(
          ("A backfill of '%s' must not reach into the future: the run for %s would start now, and not"
                  + " when it is due. End the period at the present.")
              .formatted(schedule.spec().name(), upcoming));
    }
    List<Instant> fireTimes =
        getFireTimes(cron, from.minusNanos(1), to.minusNanos(1), MAX_BACKFILL + 1);
    if (fireTimes.size() > MAX_BACKFILL) {
      throw new DBOSException(
          String.format(
              Locale.ROOT,
              "This backfill exceeds the limit of %,d runs. Split its range.",
              MAX_BACKFILL));
    }
    return fireTimes;
  }

  private static String getRunId(StoredSchedule schedule, Instant fireTime) {
    return WorkflowIds.derive(schedule.app() + ":" + schedule.spec().name(), "@" + fireTime);
  }

  /// The ID of a run whose own ID an unrelated workflow has.
  private static String getAlternativeId(String runId) {
    return WorkflowIds.derive(runId, ".1");
  }

  private static Map<String, String> getRunAttributes(StoredSchedule schedule) {
    return Map.of("schedule", schedule.spec().name());
  }

  private List<String> startRuns(StoredSchedule schedule, List<Instant> fireTimes) {
    List<NewWorkflow> runs = createRuns(schedule, fireTimes);
    List<StoredWorkflow> stored = database.runTransaction(session -> insertRuns(session, runs));
    notifications.publishLocal(Notification.TASK_ENQUEUED, schedule.spec().queueId());
    return stored.stream().map(StoredWorkflow::workflowId).toList();
  }

  /// Processes the fire times that are due, and returns the updated schedule unless it has been
  /// deleted.
  ///
  /// @param missedUntil fire times up to this one count as missed
  Optional<StoredSchedule> fireDue(StoredSchedule cached, Instant missedUntil) {
    Optional<StoredSchedule> updated =
        database.runTransaction(session -> {
          Optional<StoredSchedule> locked = ScheduleRepository.lock(session, cached);
          if (locked.isEmpty() || locked.get().paused()) {
            return locked;
          }
          fireDue(session, locked.get(), missedUntil);
          return ScheduleRepository.lock(session, cached);
        });
    notifications.publishLocal(Notification.TASK_ENQUEUED, cached.spec().queueId());
    return updated;
  }

  private void fireDue(Session session, StoredSchedule schedule, Instant missedUntil)
      throws SQLException {
    Schedule.Overlap overlap = schedule.spec().overlap();
    if (overlap == Schedule.Overlap.WAIT && schedule.running()) {
      return;
    }
    Instant now = Micros.toInstant(clock.getMicros());
    List<Instant> fireTimes = getDueTimes(schedule, missedUntil, now);
    boolean caughtUp = overlap == Schedule.Overlap.SKIP || fireTimes.isEmpty();
    if (overlap != Schedule.Overlap.ALLOW && !fireTimes.isEmpty()) {
      fireTimes = schedule.running() ? List.of() : fireTimes.subList(0, 1);
    }
    Long startedRowId =
        fireTimes.isEmpty()
            ? null
            : insertRuns(session, createRuns(schedule, fireTimes)).getLast().rowId();
    long doneUntilMicros = Micros.of(caughtUp ? now : fireTimes.getLast());
    ScheduleRepository.advance(
        session, schedule, Math.max(doneUntilMicros, schedule.doneUntilMicros()), startedRowId);
  }

  private static List<Instant> getDueTimes(
      StoredSchedule schedule, Instant missedUntil, Instant now) {
    CronSchedule cron = parseCron(schedule);
    Instant after = Micros.toInstant(schedule.doneUntilMicros());
    Instant blockedUntil =
        schedule.spec().overlap() == Schedule.Overlap.WAIT && schedule.lastEnd() != null
            ? schedule.lastEnd()
            : Instant.EPOCH;
    Instant lateUntil = blockedUntil.isAfter(missedUntil) ? blockedUntil : missedUntil;
    Instant lastLate = after.isBefore(lateUntil) ? cron.getLastFireTime(after, lateUntil) : null;
    if (lastLate != null) {
      after =
          switch (schedule.spec().missed()) {
            // A fire time that waited for the previous run is late, but not missed.
            case SKIP -> lastLate.isAfter(blockedUntil) ? lastLate : lastLate.minusNanos(1);
            case RUN_LATEST -> lastLate.minusNanos(1);
            case RUN_ALL -> after;
          };
    }
    return getFireTimes(cron, after, now, BATCH_SIZE);
  }

  private static List<Instant> getFireTimes(
      CronSchedule cron, Instant after, Instant upTo, int limit) {
    return Stream.iterate(
            cron.getNextFireTime(after), time -> !time.isAfter(upTo), cron::getNextFireTime)
        .limit(limit)
        .toList();
  }

  private List<NewWorkflow> createRuns(StoredSchedule schedule, List<Instant> fireTimes) {
    ScheduleRepository.Spec spec = schedule.spec();
    StartOptions options =
        StartOptions.DEFAULT.with(draft -> draft.attributes = getRunAttributes(schedule));
    List<NewWorkflow> runs = new ArrayList<>();
    for (Instant fireTime : fireTimes) {
      String arguments =
          spec.withFireTime()
              ? codec.prependArgument(fireTime, spec.arguments())
              : spec.arguments();
      runs.add(
          new NewWorkflow(
              getRunId(schedule, fireTime),
              false,
              spec.queueId(),
              spec.typeId(),
              arguments,
              options,
              null,
              null));
    }
    return runs;
  }

  private List<StoredWorkflow> insertRuns(Session session, List<NewWorkflow> runs)
      throws SQLException {
    InsertWorkflows insert = new InsertWorkflows(runs, null, null);
    writes.runInTransaction(session, insert);
    List<StoredWorkflow> results = new ArrayList<>(runs.size());
    for (int i = 0; i < runs.size(); i++) {
      StoredWorkflow stored = requireNonNull(insert.getResult(i));
      if (stored.idConflict() != null) {
        NewWorkflow renamed = runs.get(i).withId(getAlternativeId(stored.workflowId()));
        stored = insertRuns(session, List.of(renamed)).getFirst();
      }
      results.add(stored);
    }
    return results;
  }
}
