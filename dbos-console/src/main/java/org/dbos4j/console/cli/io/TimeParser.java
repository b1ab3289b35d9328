package org.dbos4j.console.cli.io;

import module java.base;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/// Parses times and durations in the formats that users commonly type.
public record TimeParser(Clock clock) {
  private static final Pattern AMOUNT = Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*([a-z]+)[\\s,]*");
  private static final Pattern DATE_AND_TIME =
      Pattern.compile(
          "(?i)(.+?)(?:(?:T|,?\\s+)(\\d{1,2}:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?)\\s*(Z|UTC|GMT|[+-][\\d:]+)?)?");
  private static final DateTimeFormatter DATE_FORMAT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("[uuuu-M-d][uuuu/M/d][uuuuMMdd]")
          .appendPattern("[d MMMM uuuu][d MMM uuuu][MMMM d[,] uuuu][MMM d[,] uuuu]")
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final Duration MAX_DURATION = Duration.ofDays(36_500);

  /// A duration is subtracted from now. A date or time without an offset is in the clock's zone.
  public Instant parseInstant(String input) {
    String text = input.strip();
    String lowerCase = text.toLowerCase(Locale.ROOT);
    if (lowerCase.equals("now")) {
      return clock.instant();
    }
    if (lowerCase.matches("-\\d+[a-z]+")) {
      return clock.instant().minus(parseDuration(text.substring(1)));
    }
    if (lowerCase.matches("p[t\\d].*|[\\d.]+|([\\d.]+\\s*[a-z]+[\\s,]*)+(ago)?")
        && !lowerCase.matches("\\d+\\.\\d+\\.\\d+|\\d{8}")) {
      return clock.instant().minus(parseDuration(text.replaceFirst("(?i)\\s+ago$", "")));
    }
    if (text.matches("\\d{1,2}[-/.]\\d{1,2}([-/.]\\d{2,4})?(\\s.*)?")) {
      throw createParseError(
          text, "is ambiguous: the day or the month may come first. Use YYYY-MM-DD.");
    }
    Matcher parts = DATE_AND_TIME.matcher(text);
    try {
      if (parts.matches()) {
        LocalDate date = parseDate(parts.group(1));
        return parts.group(2) == null
            ? date.atStartOfDay(clock.getZone()).toInstant()
            : resolveOffset(text, date.atTime(parseTime(parts.group(2))), parts.group(3));
      }
    } catch (DateTimeException e) {
      Throwable cause = e instanceof DateTimeParseException ? e.getCause() : e;
      if (cause != null) {
        throw createParseError(text, "is not a time: " + cause.getMessage() + ".");
      }
    }
    throw createParseError(
        text, "is not a time. Write 2h, 2027-01-31, '2027-01-31 14:30' or 2027-01-31T14:30:00Z.");
  }

  private LocalDate parseDate(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "today" -> LocalDate.now(clock);
      case "yesterday" -> LocalDate.now(clock).minusDays(1);
      default -> LocalDate.parse(text, DATE_FORMAT);
    };
  }

  private static LocalTime parseTime(String text) {
    return LocalTime.parse((text.charAt(1) == ':' ? "0" : "") + text.replace(',', '.'));
  }

  private Instant resolveOffset(String text, LocalDateTime time, @Nullable String offset) {
    if (offset != null) {
      return time.atZone(ZoneId.of(offset.toUpperCase(Locale.ROOT))).toInstant();
    }
    List<ZoneOffset> offsets = clock.getZone().getRules().getValidOffsets(time);
    if (offsets.size() != 1) {
      throw createParseError(
          text,
          "is ambiguous: it is in a daylight saving transition of %s. Add an offset, such as Z or +01:00."
              .formatted(clock.getZone()));
    }
    return time.toInstant(offsets.getFirst());
  }

  public static Duration parseDuration(String input) {
    String text = input.strip();
    if (text.matches("\\d+\\s*M")) {
      throw createParseError(text, "is ambiguous: M may be minutes or months. Write m or d.");
    }
    try {
      Duration duration = text.matches("(?i)p.*") ? Duration.parse(text) : parseAmounts(text);
      if (duration.isNegative() || duration.compareTo(MAX_DURATION) > 0) {
        throw new ArithmeticException();
      }
      return duration;
    } catch (ArithmeticException _) {
      throw createParseError(text, "is out of range: the maximum is 36500d.");
    } catch (DateTimeParseException _) {
      throw createDurationError(text);
    }
  }

  private static Duration parseAmounts(String text) {
    Matcher amount = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
    BigDecimal millis = BigDecimal.ZERO;
    do {
      if (!amount.lookingAt()) {
        throw createDurationError(text);
      }
      long unitMillis =
          switch (amount.group(2)) {
            case "ms" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            case "w", "week", "weeks" -> 604_800_000;
            default -> throw createDurationError(text);
          };
      millis = millis.add(new BigDecimal(amount.group(1)).multiply(BigDecimal.valueOf(unitMillis)));
    } while (amount.region(amount.end(), amount.regionEnd()).regionStart() < amount.regionEnd());
    return Duration.ofMillis(millis.toBigInteger().longValueExact());
  }

  private static TypeConversionException createDurationError(String text) {
    return createParseError(
        text, "needs a number and a unit (ms, s, m, h, d or w), as in 90m or 1d12h.");
  }

  private static TypeConversionException createParseError(String text, String reason) {
    return new TypeConversionException("'" + text + "' " + reason);
  }
}
