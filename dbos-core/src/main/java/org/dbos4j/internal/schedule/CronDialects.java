package org.dbos4j.internal.schedule;

import static java.util.stream.Collectors.joining;
import static org.dbos4j.internal.schedule.CronField.DAY_OF_MONTH;
import static org.dbos4j.internal.schedule.CronField.DAY_OF_WEEK;
import static org.dbos4j.internal.schedule.CronParser.getField;
import static org.dbos4j.internal.schedule.CronParser.replaceField;

import module java.base;

/// Finds the expressions that Unix cron, Spring, Quartz and EventBridge read differently. Each
/// description gives the cause and the unambiguous spellings. A dialect that would reject an
/// expression does not count.
final class CronDialects {
  /// A weekday's number or name, as opposed to a step or the number after `#`.
  private static final Pattern WEEKDAY = Pattern.compile("(?<![/#\\d])\\d+|[A-Z]{3}");

  private CronDialects() {}

  /// @param fields the fields of a valid expression
  static Optional<String> findAmbiguity(List<String> fields) {
    return findEventBridgeLayout(fields)
        .or(() -> findWeekdayAmbiguity(fields))
        .or(() -> findDayCombinationAmbiguity(fields));
  }

  /// EventBridge requires `?` in one day field, where the other dialects have the hour and month.
  static Optional<String> findEventBridgeLayout(List<String> fields) {
    if (fields.size() != 6 || !(fields.get(2).equals("?") || fields.get(4).equals("?"))) {
      return Optional.empty();
    }
    String weekdays = fields.get(4).replace('?', '*');
    String spelling =
        replaceField(
                fields.subList(0, 5),
                DAY_OF_WEEK,
                weekdays.equals("*") ? "*" : readAsQuartz(weekdays).orElse(weekdays))
            .replace('?', '*')
            .replace("CRON(", "");
    return Optional.of(
        ("its ? suggests EventBridge, whose sixth field is the year, but here the first of six"
                + " fields is the second. Write \"%s\" for EventBridge's meaning in every year, or"
                + " replace ? with * if the first field is the second")
            .formatted(spelling));
  }

  private static Optional<String> findWeekdayAmbiguity(List<String> fields) {
    String weekdays = getField(fields, DAY_OF_WEEK);
    if (weekdays.contains("SUN-SUN")) {
      return Optional.of(
          "SUN-SUN can mean one day or the whole week. Write \"%s\" or \"%s\""
              .formatted(
                  replaceField(fields, DAY_OF_WEEK, weekdays.replace("SUN-SUN", "SUN")),
                  replaceField(fields, DAY_OF_WEEK, weekdays.replace("SUN-SUN", "SUN-SAT"))));
    }
    Map<String, String> dialectsByReading = new LinkedHashMap<>();
    BiConsumer<String, Optional<String>> addReading =
        (dialect, reading) ->
            reading.ifPresent(
                names -> dialectsByReading.merge(names, dialect, (a, b) -> a + " and " + b));
    addReading.accept("Unix cron", readAsUnix(weekdays));
    if (fields.size() > 5) {
      addReading.accept("Spring", readAsSpring(weekdays));
    }
    if (fields.contains("?") || fields.size() == 7) {
      addReading.accept("Quartz", readAsQuartz(weekdays));
    }
    if (dialectsByReading.size() == 1) {
      return Optional.empty();
    }
    return Optional.of(
        "dialects read the day-of-week %s differently. Write %s"
            .formatted(
                weekdays,
                dialectsByReading.entrySet().stream()
                    .map(each ->
                        "\"%s\" for its meaning in %s"
                            .formatted(
                                replaceField(fields, DAY_OF_WEEK, each.getKey()), each.getValue()))
                    .collect(joining(", or "))));
  }

  private static Optional<String> readAsUnix(String weekdays) {
    try {
      return Optional.of(CronDays.parse(DAY_OF_WEEK, weekdays).formatWeekdays());
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  /// In Spring, `*` starts on Monday, and Sunday is 7 unless a range runs from it to a later day.
  private static Optional<String> readAsSpring(String weekdays) {
    return readAsUnix(
        weekdays
            .replace("SUN-7", "7")
            .replaceAll("(^|,)(7|SUN)/\\d+", "$1SUN")
            .replace("*/", "1-7/"));
  }

  /// In Quartz and EventBridge, the week runs from Sunday, 1, to Saturday, 7.
  private static Optional<String> readAsQuartz(String weekdays) {
    try {
      String renumbered =
          WEEKDAY
              .matcher(weekdays)
              .replaceAll(day -> {
                int value = DAY_OF_WEEK.parseValue(day.group());
                return String.valueOf(day.group().matches("\\d+") ? value - 1 : value % 7);
              });
      return readAsUnix(renumbered.replaceAll("(^|,)(\\d)/", "$1$2-6/"));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  /// Spring requires both day fields to match. Unix cron requires either, except that Vixie cron
  /// requires both if one starts with `*`.
  private static Optional<String> findDayCombinationAmbiguity(List<String> fields) {
    CronExpression cron = CronParser.parse(fields);
    boolean everyDayOfMonth = cron.daysOfMonth().matchesEveryDay();
    boolean everyDayOfWeek = cron.daysOfWeek().matchesEveryDay();
    if (!cron.matchesEitherDay() || (everyDayOfMonth && everyDayOfWeek)) {
      return Optional.empty();
    }
    String cause = "dialects differ on whether day-of-month and day-of-week must both match. ";
    if (everyDayOfMonth || everyDayOfWeek) {
      CronField complete = everyDayOfMonth ? DAY_OF_MONTH : DAY_OF_WEEK;
      return Optional.of(
          cause
              + "Write \"%s\" to ignore %s, or * in both fields for every day"
                  .formatted(replaceField(fields, complete, "*"), getField(fields, complete)));
    }
    if (fields.size() == 5
        && !getField(fields, DAY_OF_MONTH).startsWith("*")
        && !getField(fields, DAY_OF_WEEK).startsWith("*")) {
      return Optional.empty();
    }
    return Optional.of(
        cause
            + "For both, %s. For either, %s"
                .formatted(describeBothDays(fields, cron), describeEitherDay(fields, cron)));
  }

  private static String describeBothDays(List<String> fields, CronExpression cron) {
    String withoutWeekdays = replaceField(fields, DAY_OF_WEEK, "*");
    boolean hasRules =
        !cron.daysOfMonth().rules().isEmpty() || !cron.daysOfWeek().rules().isEmpty();
    for (int week = 1; week <= 5 && !hasRules; week++) {
      long days = DAY_OF_MONTH.parseItem((7 * week - 6) + "-" + Math.min(7 * week, 31));
      if (cron.daysOfMonth().values() == days) {
        String suffix = "#" + week;
        String weekdays =
            IntStream.range(0, 7)
                .filter(day -> CronField.contains(cron.daysOfWeek().values(), day))
                .mapToObj(day -> CronDays.getWeekdayName(day) + suffix)
                .collect(joining(","));
        List<String> anyDay = CronParser.splitFields(replaceField(fields, DAY_OF_MONTH, "*"));
        return "write \"" + replaceField(anyDay, DAY_OF_WEEK, weekdays) + "\"";
      }
    }
    return "write \"" + withoutWeekdays + "\" and check the weekday in the workflow";
  }

  private static String describeEitherDay(List<String> fields, CronExpression cron) {
    if (cron.seconds() != 1) {
      return "create one schedule for each field";
    }
    List<String> unixFields = fields.size() == 5 ? fields : fields.subList(1, 6);
    String days = getField(fields, DAY_OF_MONTH).replace("*", "1-31");
    List<String> explicit = CronParser.splitFields(replaceField(unixFields, DAY_OF_MONTH, days));
    return "write \""
        + replaceField(explicit, DAY_OF_WEEK, cron.daysOfWeek().formatWeekdays())
        + "\"";
  }
}
