package org.dbos4j.internal.schedule;

import module java.base;

/// The local fire times of a cron expression. Each `long` is a bit mask of a [CronField].
///
/// @param matchesEitherDay whether both day fields are restricted, so that one match suffices
/// @param isMinuteInterval whether the minute field starts with `*`
record CronExpression(
    long seconds,
    long minutes,
    long hours,
    CronDays daysOfMonth,
    long months,
    CronDays daysOfWeek,
    boolean matchesEitherDay,
    boolean isMinuteInterval) {
  /// The rarest date, such as a fifth Monday in February, recurs within 40 years.
  private static final int MAX_SEARCH_YEARS = 41;

  boolean matches(LocalDateTime time) {
    return matchesDate(time.toLocalDate())
        && CronField.contains(hours, time.getHour())
        && CronField.contains(minutes, time.getMinute())
        && CronField.contains(seconds, time.getSecond());
  }

  /// Finds the first fire time at or after `earliest`, which is a whole second.
  Optional<LocalDateTime> findFireTime(LocalDateTime earliest) {
    LocalDateTime time = earliest;
    while (time.getYear() <= earliest.getYear() + MAX_SEARCH_YEARS) {
      if (!matchesDate(time.toLocalDate())) {
        time = time.truncatedTo(ChronoUnit.DAYS).plusDays(1);
      } else if (!CronField.contains(hours, time.getHour())) {
        time = time.truncatedTo(ChronoUnit.HOURS).plusHours(getDistance(hours, time.getHour(), 24));
      } else if (!CronField.contains(minutes, time.getMinute())) {
        time = time.withSecond(0).plusMinutes(getDistance(minutes, time.getMinute(), 60));
      } else if (!CronField.contains(seconds, time.getSecond())) {
        time = time.plusSeconds(getDistance(seconds, time.getSecond(), 60));
      } else {
        return Optional.of(time);
      }
    }
    return Optional.empty();
  }

  /// The distance from `value` to the next of `values`, or to `limit` if there is none.
  private static int getDistance(long values, int value, int limit) {
    return Math.min(Long.numberOfTrailingZeros(values >> value), limit - value);
  }

  private boolean matchesDate(LocalDate date) {
    return CronField.contains(months, date.getMonthValue())
        && (matchesEitherDay
            ? daysOfMonth.matches(date) || daysOfWeek.matches(date)
            : daysOfMonth.matches(date) && daysOfWeek.matches(date));
  }
}
