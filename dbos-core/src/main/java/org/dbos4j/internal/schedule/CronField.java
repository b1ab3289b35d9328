package org.dbos4j.internal.schedule;

import module java.base;

/// A field of a cron expression. A set of its values is a bit mask, in which Sunday is bit 0.
enum CronField {
  SECOND("second", 0, 59),
  MINUTE("minute", 0, 59),
  HOUR("hour", 0, 23),
  DAY_OF_MONTH("day-of-month", 1, 31),
  MONTH("month", 1, 12, Month.values()),
  DAY_OF_WEEK("day-of-week", 0, 7, DayOfWeek.values());

  private static final Pattern ITEM =
      Pattern.compile("(?:\\*|(?<from>\\w+)(?:-(?<to>\\w+))?)(?:/(?<step>\\d{1,9}))?");

  private final String label;
  private final int min;
  private final int max;

  /// The abbreviated names of the values from 1.
  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  private final List<String> names;

  CronField(String label, int min, int max, Enum<?>... names) {
    this.label = label;
    this.min = min;
    this.max = max;
    this.names = Stream.of(names).map(name -> name.name().substring(0, 3)).toList();
  }

  static boolean contains(long values, int value) {
    return (values >> value & 1) != 0;
  }

  /// Parses a list of values, ranges and steps.
  long parseList(String list) {
    long values = 0;
    for (String item : list.split(",", -1)) {
      values |= parseItem(item);
    }
    return values;
  }

  long parseItem(String item) {
    Matcher parts = ITEM.matcher(item);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "\"" + item + "\" is not of a form like *, 5, 1-5, */15 or 1-5/2");
    }
    String fromText = parts.group("from");
    String toText = parts.group("to");
    String stepText = parts.group("step");
    int step = stepText == null ? 1 : parseNumber("the step of " + label, stepText, 1, max);
    int from = fromText == null ? min : parseValue(fromText);
    if (this == DAY_OF_WEEK && from == 7 && (toText == null || "SUN".equals(fromText))) {
      from = 0;
    }
    int to =
        toText != null ? parseValue(toText) : fromText == null || stepText != null ? max : from;
    if (from > to) {
      if (this != DAY_OF_WEEK || stepText != null) {
        throw new IllegalArgumentException(
            "the range %s-%s runs backwards. Split it in two, as in 22-23,0-2"
                .formatted(fromText, toText));
      }
      to += 7;
    }
    long values = 0;
    for (int value = from; value <= to; value += step) {
      values |= 1L << (this == DAY_OF_WEEK ? value % 7 : value);
    }
    return values;
  }

  /// Parses a number or a name. `SUN` is 7.
  int parseValue(String text) {
    return names.contains(text) ? names.indexOf(text) + 1 : parseNumber(label, text, min, max);
  }

  static int parseNumber(String parameter, String text, int min, int max) {
    int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    if (number < min || number > max) {
      throw new IllegalArgumentException(
          "%s must be between %s and %s, but was %s".formatted(parameter, min, max, text));
    }
    return number;
  }

  boolean containsAll(long values) {
    return values == parseItem("*");
  }
}
