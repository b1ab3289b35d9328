package org.dbos4j.console.cli.io;

import static java.util.stream.Collectors.joining;

import module java.base;

import org.dbos4j.RateLimit;
import org.dbos4j.StoredValue;
import org.jspecify.annotations.Nullable;

/// Formats values for text output. [TimeParser] can parse the times and durations.
public record ValueFormatter(ZoneId zone) {
  private static final DateTimeFormatter TIME_FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ssXXX", Locale.ENGLISH);
  private static final int MAX_CELL_LENGTH = 80;

  public String formatValue(@Nullable Object value) {
    return switch (value) {
      case null -> "-";
      case Instant time -> TIME_FORMAT.format(time.atZone(zone));
      case Duration duration -> formatDuration(duration);
      case RateLimit rate -> rate.count() + "/" + formatDuration(rate.period());
      case Boolean flag -> flag ? "yes" : "no";
      case List<?> list when list.isEmpty() -> "-";
      case List<?> list -> formatValue(list.stream().map(String::valueOf).collect(joining(", ")));
      case StoredValue stored when stored.isCutShort() ->
          formatValue(stored.text()) + "... (" + formatCount(stored.bytes()) + " bytes)";
      case StoredValue stored -> formatValue(stored.text());
      default -> Terminal.escape(value.toString());
    };
  }

  /// For example `1d2h` or `250ms`. Omits milliseconds from durations of a minute or more.
  private static String formatDuration(Duration duration) {
    long[] amounts = {
      duration.toDays(),
      duration.toHoursPart(),
      duration.toMinutesPart(),
      duration.toSecondsPart(),
      duration.toMinutes() == 0 ? duration.toMillisPart() : 0
    };
    List<String> units = List.of("d", "h", "m", "s", "ms");
    String text =
        IntStream.range(0, amounts.length)
            .filter(i -> amounts[i] > 0)
            .mapToObj(i -> amounts[i] + units.get(i))
            .collect(joining());
    return text.isEmpty() ? "0s" : text;
  }

  public static String formatNames(Collection<? extends Enum<?>> constants) {
    return constants.stream().map(Enum::name).collect(joining(", "));
  }

  public static String formatCount(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String formatWorkflowCount(long count) {
    return formatCount(count) + (count == 1 ? " workflow" : " workflows");
  }

  /// Truncates text that is too long for a table cell.
  public static @Nullable String abbreviate(@Nullable String text) {
    return text == null || text.codePointCount(0, text.length()) <= MAX_CELL_LENGTH
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_CELL_LENGTH)) + "...";
  }
}
