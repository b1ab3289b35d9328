package org.dbos4j;

import module java.base;

/// Runs a [Workflow] on a schedule, once for each fire time however many processes there are. The
/// method takes no argument, or the fire time as an `Instant`. The schedule has the workflow's
/// name.
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Recurring {
  /// The value of [#cron] that disables the schedule.
  String DISABLED = "-";

  /// Five fields, or six with the seconds first; or [#DISABLED]. The launch rejects a new
  /// expression that cron dialects read differently.
  String cron();

  /// A time zone's ID, such as `Europe/Paris`.
  String zone() default "UTC";

  /// A registered queue for the runs. Empty means none.
  String queue() default "";

  Schedule.Missed missed() default Schedule.Missed.RUN_LATEST;

  Schedule.Overlap overlap() default Schedule.Overlap.ALLOW;
}
