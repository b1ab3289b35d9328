package org.dbos4j;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/// A stored schedule.
///
/// @param declared whether it comes from a [Recurring] annotation
/// @param nextTick the first fire time that has not been processed; null while it is paused
public record ScheduleInfo(
    String app,
    String name,
    String cron,
    ZoneId zone,
    String workflowName,
    @Nullable String queue,
    Schedule.Missed missed,
    Schedule.Overlap overlap,
    boolean declared,
    boolean paused,
    @Nullable Instant nextTick) {}
