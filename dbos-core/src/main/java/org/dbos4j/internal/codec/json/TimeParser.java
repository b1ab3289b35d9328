package org.dbos4j.internal.codec.json;

import module java.base;

import org.dbos4j.SerializationException;
import org.jspecify.annotations.Nullable;

/// Parses dates and times as `java.time` prints them, and else in any unambiguous form: the other
/// forms of ISO 8601 and RFC 3339, those of Postgres, and RFC 1123.
final class TimeParser {
  private TimeParser() {}

  static Instant parseInstant(String text) {
    return parse(text, Instant::parse, other -> parseTimestamp(other).toInstant());
  }

  static OffsetDateTime parseOffsetDateTime(String text) {
    return parse(text, OffsetDateTime::parse, other -> parseTimestamp(other).toOffsetDateTime());
  }

  static ZonedDateTime parseZonedDateTime(String text) {
    return parse(text, ZonedDateTime::parse, TimeParser::parseTimestamp);
  }

  static LocalDateTime parseLocalDateTime(String text) {
    return parse(
        text,
        LocalDateTime::parse,
        other -> {
          Matcher parts = match(Patterns.DATE_TIME, other, "2027-01-08T10:00:00");
          if (parts.group("offset") != null || parts.group("region") != null) {
            throw createError(other, "has a zone, which a LocalDateTime would lose. Remove it.");
          }
          return toDateTime(parts);
        });
  }

  static LocalDate parseLocalDate(String text) {
    return parse(
        text, LocalDate::parse, other -> toDate(match(Patterns.DATE, other, "2027-01-08")));
  }

  static LocalTime parseLocalTime(String text) {
    return parse(text, LocalTime::parse, other -> toTime(match(Patterns.TIME, other, "10:00:00")));
  }

  static OffsetTime parseOffsetTime(String text) {
    return parse(
        text,
        OffsetTime::parse,
        other -> {
          Matcher parts = match(Patterns.OFFSET_TIME, other, "10:00:00+01:00");
          return toTime(parts).atOffset(toOffset(parts.group("offset")));
        });
  }

  static Duration parseDuration(String text) {
    return parse(
        text,
        Duration::parse,
        other -> {
          Matcher parts = match(Patterns.DURATION, other, "PT1H30M");
          Duration days = Duration.ofDays(toInt(parts.group("days")));
          return parts.group("hours") == null
              ? days
              : days.plus(
                  Duration.parse(
                      "%sPT%sH%sM%sS"
                          .formatted(
                              parts.group("sign"),
                              parts.group("hours"),
                              parts.group("minutes"),
                              parts.group("seconds"))));
        });
  }

  static Period parsePeriod(String text) {
    return parse(
        text,
        Period::parse,
        other -> {
          Matcher parts = match(Patterns.PERIOD, other, "P1Y2M3D");
          return Period.of(
              toInt(parts.group("years")),
              toInt(parts.group("months")),
              toInt(parts.group("days")));
        });
  }

  private static <T> T parse(String text, Function<String, T> iso, Function<String, T> general) {
    try {
      return iso.apply(text);
    } catch (DateTimeParseException _) {
      return general.apply(text.strip());
    }
  }

  private static ZonedDateTime parseTimestamp(String text) {
    if (Patterns.RFC_1123.matcher(text).matches()) {
      return ZonedDateTime.parse(text, DateTimeFormatter.RFC_1123_DATE_TIME);
    }
    Matcher parts = match(Patterns.DATE_TIME, text, "2027-01-08T10:00:00Z");
    LocalDateTime local = toDateTime(parts);
    String offset = parts.group("offset");
    String region = parts.group("region");
    if (offset != null) {
      return ZonedDateTime.ofInstant(
          local, toOffset(offset), region == null ? toOffset(offset) : ZoneId.of(region));
    }
    if (region == null) {
      throw createError(text, "has no UTC offset. Add one, such as Z or +01:00.");
    }
    ZoneId zone = ZoneId.of(region);
    if (zone.getRules().getValidOffsets(local).size() != 1) {
      throw createError(text, "is skipped or repeated by a clock change. Add its UTC offset.");
    }
    return local.atZone(zone);
  }

  private static LocalDateTime toDateTime(Matcher parts) {
    return toDate(parts).atTime(toTime(parts));
  }

  private static LocalDate toDate(Matcher parts) {
    int year = toInt(parts.group("year"));
    return LocalDate.of(
        parts.group("bc") == null ? year : 1 - year,
        toInt(parts.group("month")),
        toInt(parts.group("day")));
  }

  private static LocalTime toTime(Matcher parts) {
    String fraction = Objects.requireNonNullElse(parts.group("fraction"), "");
    return LocalTime.of(
        toInt(parts.group("hour")),
        toInt(parts.group("minute")),
        toInt(parts.group("second")),
        toInt(fraction + "0".repeat(9 - fraction.length())));
  }

  private static ZoneOffset toOffset(String offset) {
    return Character.isLetter(offset.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(offset);
  }

  private static int toInt(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static Matcher match(Pattern pattern, String text, String example) {
    Matcher parts = pattern.matcher(text);
    if (text.isEmpty() || !parts.matches()) {
      throw createError(text, "has an unknown or ambiguous format. Write it like " + example + ".");
    }
    return parts;
  }

  private static SerializationException createError(String text, String problem) {
    return new SerializationException('"' + SerializationErrors.abbreviate(text) + "\" " + problem);
  }

  /// Compiled only when a text is not in the form that `java.time` prints.
  private static final class Patterns {
    private static final String DAY =
        "(?<year>\\d{4}|\\d{5,9}(?=-))(?<dash>[-/]?)(?<month>\\d\\d)\\k<dash>(?<day>\\d\\d)";
    private static final String CLOCK =
        "(?<hour>\\d\\d|\\d(?=:))(?<colon>:?)(?<minute>\\d\\d)"
            + "(?:\\k<colon>(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?";

    /// Not `UTC+1`, whose sign POSIX and Postgres invert, and not an abbreviation such as `CST`.
    private static final String OFFSET = " ?(?<offset>Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d){0,2})";

    /// Go prints ` +0000 UTC`.
    private static final String ZONE =
        "(?:" + OFFSET + "(?:(?<=\\+0000) UTC)?)?(?:(?: | ?\\[)(?<region>\\w+/[\\w/+-]+)]?)?";

    private static final String ERA = "(?<bc> BC)?";
    private static final String DAYS = "(?:(?<days>[+-]?\\d{1,9}) days?)?";

    static final Pattern DATE = compile(DAY + ERA);
    static final Pattern TIME = compile(CLOCK);
    static final Pattern OFFSET_TIME = compile(CLOCK + OFFSET);
    static final Pattern DATE_TIME = compile(DAY + "(?:T| +)" + CLOCK + ZONE + ERA);
    static final Pattern RFC_1123 =
        compile("(?:[a-z]{3}, )?\\d\\d? [a-z]{3} \\d{4} [\\d:]+ (?:GMT|[+-]\\d{4})");
    static final Pattern DURATION =
        compile(
            DAYS
                + "(?:,? ?(?<sign>[+-]?)(?<hours>\\d+):(?<minutes>[0-5]\\d):(?<seconds>[0-5]\\d(?:\\.\\d{1,9})?))?");
    static final Pattern PERIOD =
        compile(
            "(?:(?<years>[+-]?\\d{1,9}) years? ?)?(?:(?<months>[+-]?\\d{1,9}) mon(?:th)?s? ?)?"
                + DAYS);

    private static Pattern compile(String regex) {
      return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }
  }
}
