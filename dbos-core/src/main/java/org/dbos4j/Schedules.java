package org.dbos4j;

import module java.base;

import org.dbos4j.internal.engine.ClientRuntime;
import org.dbos4j.internal.schedule.ScheduleService;
import org.dbos4j.internal.schedule.ScheduleTrigger;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// The application's schedules. A run's ID is `app:schedule@fireTime`, and its attribute `schedule`
/// is the schedule's name. A method that is given an unknown name throws.

public final class Schedules {
  private final DBOSAccess owner;
  private final @Nullable String onlyApp;

  Schedules(DBOSAccess owner, @Nullable String onlyApp) {
    this.owner = owner;
    this.onlyApp = onlyApp;
  }

  /// A view of one application's schedules, for a client without an `appName`. Only a client with
  /// one can [#create] a schedule.
  public Schedules of(String appName) {
    return new Schedules(owner, Preconditions.checkName("appName", appName));
  }

  /// Creates the schedule, or replaces the one with its name. A paused schedule stays paused.
  ///
  /// @throws DBOSException if cron dialects read the expression differently, unless the schedule
  ///   already has it
  public void create(Schedule schedule) {
    getService()
        .save(
            schedule.definition,
            owner.findDefinition(schedule.definition.workflowName()),
            /* declared= */ false);
  }

  public List<ScheduleInfo> list() {
    return getService().list();
  }

  public void pause(String name) {
    getService().setPaused(name, true);
  }

  /// The fire times during the pause do not count as missed.
  public void resume(String name) {
    getService().setPaused(name, false);
  }

  /// Starts a run now, regardless of a pause or the overlap policy, and returns its ID.
  public String trigger(String name) {
    return getTrigger().trigger(getService().getByName(name));
  }

  /// Starts a run for every fire time from `from` up to but not including `to`, regardless of the
  /// policies, and returns the runs' IDs. A fire time that already has a run keeps it.
  ///
  /// @throws DBOSException if the period contains a future fire time
  public List<String> backfill(String name, Instant from, Instant to) {
    return backfill(name, from, to, _ -> {});
  }

  /// Like [#backfill(String, Instant, Instant)]. The runs are inserted in batches that commit
  /// separately, and after each `progress` is called with the number started so far.
  public List<String> backfill(String name, Instant from, Instant to, LongConsumer progress) {
    return getTrigger().backfill(getService().getByName(name), from, to, progress);
  }

  /// How many runs [#backfill] would start now: one for each fire time that has none.
  public long countBackfill(String name, Instant from, Instant to) {
    return getTrigger().countBackfill(getService().getByName(name), from, to);
  }

  /// Does not affect its runs. A schedule from an annotation is created again at the next launch.
  public void delete(String name) {
    getService().delete(name);
  }

  private ScheduleService getService() {
    return getRuntime().createScheduleService(onlyApp);
  }

  private ScheduleTrigger getTrigger() {
    return getRuntime().createScheduleTrigger();
  }

  private ClientRuntime getRuntime() {
    return owner.getRuntimeOutsideWorkflow("Managing schedules");
  }
}
