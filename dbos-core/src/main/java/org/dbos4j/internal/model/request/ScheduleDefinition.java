package org.dbos4j.internal.model.request;

import module java.base;

import org.dbos4j.Schedule;
import org.jspecify.annotations.Nullable;

/// The values of a `Schedule` or a `Recurring` annotation.
///
/// @param queue null for no queue
/// @param withFireTime whether the fire time is passed before `arguments`
public record ScheduleDefinition(
    String name,
    String cron,
    String workflowName,
    ZoneId zone,
    @Nullable String queue,
    Schedule.Missed missed,
    Schedule.Overlap overlap,
    List<@Nullable Object> arguments,
    boolean withFireTime) {
  /// Returns a copy with the changes that `edit` makes.
  public ScheduleDefinition with(Consumer<Draft> edit) {
    Draft d = new Draft();
    edit.accept(d);
    return new ScheduleDefinition(
        name,
        cron,
        workflowName,
        d.zone,
        d.queue,
        d.missed,
        d.overlap,
        d.arguments,
        d.withFireTime);
  }

  /// The components of a copy, during one call of [#with].
  public final class Draft {
    public ZoneId zone = zone();
    public @Nullable String queue = queue();
    public Schedule.Missed missed = missed();
    public Schedule.Overlap overlap = overlap();
    public List<@Nullable Object> arguments = arguments();
    public boolean withFireTime = withFireTime();
  }
}
