package org.dbos4j.internal.schedule;

import module java.base;

/// Parses a cron expression as people type it. Stored schedules depend on the result, so the fire
/// times of an expression must never change. Each method throws an [IllegalArgumentException] that
/// names the cause.
final class CronParser {
  private static final Map<String, String> NICKNAMES =
      new TreeMap<>(
          Map.of(
              "@yearly", "0 0 1 1 *",
              "@annually", "0 0 1 1 *",
              "@monthly", "0 0 1 * *",
              "@weekly", "0 0 * * 0",
              "@daily", "0 0 * * *",
              "@midnight", "0 0 * * *",
              "@hourly", "0 * * * *"));

  private CronParser() {}

  /// Returns the fields in upper case, with abbreviated names.
  static List<String> splitFields(String expression) {
    String text = expression.replaceAll("(?U)\\s+", " ").strip().toLowerCase(Locale.ROOT);
    if (text.startsWith("@") && !NICKNAMES.containsKey(text)) {
      throw new IllegalArgumentException("the nicknames are " + NICKNAMES.keySet());
    }
    text = NICKNAMES.getOrDefault(text, text).toUpperCase(Locale.ROOT).replaceAll(" ?, ?", ",");
    text = abbreviateNames(abbreviateNames(text, Month.values()), DayOfWeek.values());
    return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
  }

  private static String abbreviateNames(String text, Enum<?>[] names) {
    for (Enum<?> name : names) {
      text = text.replace(name.name(), name.name().substring(0, 3));
    }
    return text;
  }

  static CronExpression parse(List<String> fields) {
    if (fields.size() < 5 || fields.size() > 7) {
      throw new IllegalArgumentException("it has " + fields.size() + " fields");
    }
    if (fields.size() == 7 && !fields.getLast().equals("*")) {
      throw new IllegalArgumentException(
          "it has 7 fields, so the last is a year, which must be *, but was " + fields.getLast());
    }
    String minute = getField(fields, CronField.MINUTE);
    String dayOfMonth = getField(fields, CronField.DAY_OF_MONTH);
    String dayOfWeek = getField(fields, CronField.DAY_OF_WEEK);
    return new CronExpression(
        CronField.SECOND.parseList(getField(fields, CronField.SECOND)),
        CronField.MINUTE.parseList(minute),
        CronField.HOUR.parseList(getField(fields, CronField.HOUR)),
        CronDays.parse(CronField.DAY_OF_MONTH, dayOfMonth),
        CronField.MONTH.parseList(getField(fields, CronField.MONTH)),
        CronDays.parse(CronField.DAY_OF_WEEK, dayOfWeek),
        /* matchesEitherDay= */ !isWildcard(dayOfMonth) && !isWildcard(dayOfWeek),
        /* isMinuteInterval= */ minute.startsWith("*"));
  }

  private static boolean isWildcard(String field) {
    return field.equals("*") || field.equals("*/1");
  }

  /// Returns the text of `field`, with `*` for `?`.
  static String getField(List<String> fields, CronField field) {
    int index = getIndex(fields, field);
    return index < 0 ? "0" : fields.get(index).replace('?', '*');
  }

  /// Returns an expression that has `text` in place of `field`.
  static String replaceField(List<String> fields, CronField field, String text) {
    List<String> copy = new ArrayList<>(fields);
    copy.set(getIndex(fields, field), text);
    return String.join(" ", copy);
  }

  @SuppressWarnings("EnumOrdinal") // The constants are in the order of the fields.
  private static int getIndex(List<String> fields, CronField field) {
    return field.ordinal() - (fields.size() == 5 ? 1 : 0);
  }
}
