package org.dbos4j.internal.schedule;

import module java.base;

import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;

/// The fire times of a cron expression in a time zone.
///
/// A local time in a daylight saving gap fires when the gap ends, and a time in an overlap fires
/// only the first time. An hourly or more frequent schedule keeps its rate in real time.
public final class CronSchedule {
  private final CronExpression localTimes;
  private final ZoneRules rules;

  private CronSchedule(CronExpression localTimes, ZoneId zone) {
    this.localTimes = localTimes;
    this.rules = zone.getRules();
  }

  /// Reads five fields, six with the seconds first, or a nickname such as `@daily`. When both day
  /// fields are restricted, a day matches if either does. It also reads an ambiguous expression,
  /// because a stored schedule may have one.
  ///
  /// @throws DBOSException if the expression is invalid or never fires
  public static CronSchedule parse(String expression, ZoneId zone) {
    List<String> fields = List.of();
    CronExpression localTimes;
    try {
      fields = CronParser.splitFields(expression);
      localTimes = CronParser.parse(fields);
    } catch (IllegalArgumentException e) {
      throw new DBOSException(
          "The cron expression \"%s\" is invalid: %s. The fields are: [second] minute hour day-of-month month day-of-week."
              .formatted(
                  expression, CronDialects.findEventBridgeLayout(fields).orElseGet(e::getMessage)),
          e);
    }
    if (localTimes.findFireTime(LocalDateTime.of(2000, 1, 1, 0, 0)).isEmpty()) {
      throw new DBOSException(
          "The cron expression \"%s\" never fires: none of its months has such a day."
              .formatted(expression));
    }
    return new CronSchedule(localTimes, zone);
  }

  /// Returns the spelling to store for a new expression. Whether a schedule fires in both passes of
  /// an overlap depends on a leading `*` in its minute field, so equal sets of minutes get equal
  /// spellings.
  static String normalizeMinutes(String expression, ZoneId zone) {
    List<String> fields = CronParser.splitFields(expression);
    CronExpression cron = CronParser.parse(fields);
    Optional<String> interval =
        IntStream.range(1, 60)
            .mapToObj(step -> step == 1 ? "*" : "*/" + step)
            .filter(text -> CronField.MINUTE.parseItem(text) == cron.minutes())
            .findFirst();
    if (zone.getRules().isFixedOffset() || interval.isPresent() == cron.isMinuteInterval()) {
      return expression;
    }
    String explicit = CronParser.getField(fields, CronField.MINUTE).replace("*", "0-59");
    return CronParser.replaceField(fields, CronField.MINUTE, interval.orElse(explicit));
  }

  /// Finds a region or an offset by its name, in any letter case.
  ///
  /// @throws DBOSException if the name is unknown, or an abbreviation
  public static ZoneId parseZone(String name) {
    String normalized = name.strip().toUpperCase(Locale.ROOT);
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(normalized::equalsIgnoreCase)
              .findAny()
              .orElse(normalized));
    } catch (DateTimeException e) {
      String cause =
          normalized.matches("[A-Z]{1,3}T")
              ? "is an abbreviation, which is ambiguous"
              : "is unknown";
      throw new DBOSException(
          "The time zone \"%s\" %s. Name a region such as America/Chicago, or UTC."
              .formatted(name, cause),
          e);
    }
  }

  /// The first fire time strictly after `after`.
  public Instant getNextFireTime(Instant after) {
    Instant second = after.truncatedTo(ChronoUnit.SECONDS);
    ZoneOffset offset = rules.getOffset(second);
    ZoneOffsetTransition transition = rules.nextTransition(second);
    LocalDateTime from = LocalDateTime.ofInstant(second, offset).plusSeconds(1);
    while (true) {
      LocalDateTime fireTime = localTimes.findFireTime(from).orElseThrow();
      ZoneOffsetTransition overlap = rules.getTransition(fireTime);
      if (transition != null && !fireTime.isBefore(transition.getDateTimeBefore())) {
        // The offset changes first, so the search continues from the local time after the
        // transition.
        if (fireTime.isBefore(transition.getDateTimeAfter()) && !isHourly(fireTime)) {
          return transition.getInstant();
        }
        offset = transition.getOffsetAfter();
        from = transition.getDateTimeAfter();
        transition = rules.nextTransition(transition.getInstant());
      } else if (overlap != null
          && offset.equals(overlap.getOffsetAfter())
          && !localTimes.isMinuteInterval()
          && !isHourly(fireTime)) {
        from = overlap.getDateTimeBefore();
      } else {
        return fireTime.toInstant(offset);
      }
    }
  }

  /// The last fire time after `after` and no later than `upTo`, found by bisection.
  public @Nullable Instant getLastFireTime(Instant after, Instant upTo) {
    Instant fireTime = getNextFireTime(after);
    if (fireTime.isAfter(upTo)) {
      return null;
    }
    long noneAfter = upTo.getEpochSecond();
    while (fireTime.getEpochSecond() < noneAfter) {
      long middle = fireTime.getEpochSecond() + (noneAfter - fireTime.getEpochSecond()) / 2;
      Instant later = getNextFireTime(Instant.ofEpochSecond(middle));
      if (later.isAfter(upTo)) {
        noneAfter = middle;
      } else {
        fireTime = later;
      }
    }
    return fireTime;
  }

  private boolean isHourly(LocalDateTime fireTime) {
    return localTimes.matches(fireTime.minusHours(1)) && localTimes.matches(fireTime.plusHours(1));
  }
}
