package org.dbos4j;

import module java.base;

import org.dbos4j.internal.model.request.ScheduleDefinition;
import org.dbos4j.internal.schedule.CronSchedule;
import org.dbos4j.internal.schedule.ScheduleService;
import org.jspecify.annotations.Nullable;

/// A schedule to create at run time. Each method returns a changed copy.
public final class Schedule {
  /// What to do about fire times that passed while no process was running.
  public enum Missed {
    SKIP,
    RUN_LATEST,
    RUN_ALL
  }

  /// What to do about a fire time while the previous run is unfinished.
  public enum Overlap {
    ALLOW,
    SKIP,
    /// Postpones the run until the previous one has ended. Of several postponed runs only the
    /// latest starts, unless the policy for missed runs is [Missed#RUN_ALL].
    WAIT
  }

  final ScheduleDefinition definition;

  private Schedule(ScheduleDefinition definition) {
    this.definition = definition;
  }

  /// A schedule in UTC that runs the latest missed fire time and allows overlap.
  ///
  /// @param cron five fields, or six with the seconds first
  /// @param workflowName the stored name, such as `Reports.send`
  public static Schedule of(String name, String cron, String workflowName) {
    return new Schedule(ScheduleService.define(name, cron, workflowName));
  }

  public Schedule zone(ZoneId zone) {
    return with(draft -> draft.zone = zone);
  }

  public Schedule zone(String zone) {
    return zone(CronSchedule.parseZone(zone));
  }

  public Schedule queue(String queue) {
    return with(draft -> draft.queue = Queue.checkName(queue));
  }

  public Schedule missed(Missed policy) {
    return with(draft -> draft.missed = policy);
  }

  public Schedule overlap(Overlap policy) {
    return with(draft -> draft.overlap = policy);
  }

  /// The arguments of every run, after the fire time if the workflow takes that.
  public Schedule arguments(@Nullable Object @Nullable ... arguments) {
    // Java passes a single null as the varargs array itself.
    List<@Nullable Object> copy =
        Arrays.asList(arguments == null ? new Object[] {null} : arguments.clone());
    return with(draft -> draft.arguments = copy);
  }

  /// Declares that the workflow's first parameter is the fire time, an `Instant`. It is needed only
  /// where the workflow is not registered, as in a client.
  public Schedule withTick() {
    return with(draft -> draft.withFireTime = true);
  }

  private Schedule with(Consumer<ScheduleDefinition.Draft> edit) {
    return new Schedule(definition.with(edit));
  }
}
