package org.dbos4j.internal.schedule;

import static org.dbos4j.internal.schedule.CronField.DAY_OF_MONTH;
import static org.dbos4j.internal.schedule.CronField.DAY_OF_WEEK;

import module java.base;

/// The dates that one of the two day fields selects.
///
/// @param values the days that are given as values, ranges and steps
/// @param rules the items with `L`, `W` or `#`, by their spelling with names for weekdays
record CronDays(CronField field, long values, SortedMap<String, Predicate<LocalDate>> rules) {
  private static final Pattern DAY_RULE =
      Pattern.compile("(?:L(?:-(?<offset>\\d+))?|(?<day>\\d+)(?=W))(?<weekday>W)?");
  private static final Pattern WEEKDAY_RULE =
      Pattern.compile("(?<day>\\d+|[A-Z]{3})(?:L|#(?<ordinal>\\d+))");

  static CronDays parse(CronField field, String list) {
    long values = 0;
    SortedMap<String, Predicate<LocalDate>> rules = new TreeMap<>();
    for (String item : list.split(",", -1)) {
      Matcher rule = (field == DAY_OF_MONTH ? DAY_RULE : WEEKDAY_RULE).matcher(item);
      if (field == DAY_OF_WEEK && item.equals("L")) {
        throw new IllegalArgumentException(
            "L in day-of-week must follow a day. Write SAT for every Saturday, or SATL for the"
                + " last one of the month");
      } else if (!rule.matches()) {
        values |= field.parseItem(item);
      } else if (field == DAY_OF_MONTH) {
        rules.put(item, parseDayRule(rule));
      } else {
        int weekday = field.parseValue(rule.group("day")) % 7;
        Predicate<LocalDate> isInWeek = parseWeekRule(rule);
        rules.put(
            getWeekdayName(weekday) + item.substring(rule.end("day")),
            date -> getWeekday(date) == weekday && isInWeek.test(date));
      }
    }
    return new CronDays(field, values, rules);
  }

  private static Predicate<LocalDate> parseDayRule(Matcher rule) {
    int fixedDay = rule.group("day") == null ? 0 : DAY_OF_MONTH.parseValue(rule.group("day"));
    int offset =
        rule.group("offset") == null
            ? 0
            : CronField.parseNumber("the offset after L", rule.group("offset"), 0, 30);
    boolean movesToWeekday = rule.group("weekday") != null;
    return date -> {
      int day = fixedDay != 0 ? fixedDay : date.lengthOfMonth() - offset;
      return day >= 1
          && day <= date.lengthOfMonth()
          && date.getDayOfMonth()
              == (movesToWeekday ? findNearestWeekday(date.withDayOfMonth(day)) : day);
    };
  }

  /// Returns the nearest day from Monday to Friday in the same month.
  private static int findNearestWeekday(LocalDate date) {
    int day = date.getDayOfMonth();
    return switch (date.getDayOfWeek()) {
      case SATURDAY -> day == 1 ? 3 : day - 1;
      case SUNDAY -> day == date.lengthOfMonth() ? day - 2 : day + 1;
      default -> day;
    };
  }

  private static Predicate<LocalDate> parseWeekRule(Matcher rule) {
    if (rule.group("ordinal") == null) {
      return date -> date.getDayOfMonth() + 7 > date.lengthOfMonth();
    }
    int ordinal = CronField.parseNumber("the number after #", rule.group("ordinal"), 1, 5);
    return date -> date.get(ChronoField.ALIGNED_WEEK_OF_MONTH) == ordinal;
  }

  private static int getWeekday(LocalDate date) {
    return date.getDayOfWeek().getValue() % 7;
  }

  /// @param weekday 0 for Sunday
  static String getWeekdayName(int weekday) {
    return DayOfWeek.SUNDAY.plus(weekday).name().substring(0, 3);
  }

  boolean matches(LocalDate date) {
    return CronField.contains(
            values, field == DAY_OF_WEEK ? getWeekday(date) : date.getDayOfMonth())
        || rules.values().stream().anyMatch(rule -> rule.test(date));
  }

  boolean matchesEveryDay() {
    return field.containsAll(values);
  }

  /// Spells a day-of-week field with names and without steps, which all dialects read alike.
  String formatWeekdays() {
    List<String> items = new ArrayList<>();
    for (int from = 0; from < 7; from++) {
      if (CronField.contains(values, from) && !CronField.contains(values << 1, from)) {
        int to = from + Long.numberOfTrailingZeros(~(values >> from)) - 1;
        items.add(getWeekdayName(from) + (to == from ? "" : "-" + getWeekdayName(to)));
      }
    }
    items.addAll(rules.keySet());
    return String.join(",", items);
  }
}
