package org.dbos4j.console.cli.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.TypeConversionException;

class TimeParserTest {
  private static final ZoneId ZONE = ZoneId.of("Europe/Paris");

  private final TimeParser parser =
      new TimeParser(Clock.fixed(Instant.parse("2030-01-15T12:00:00Z"), ZONE));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          90m                         | 2030-01-15T10:30:00Z
          1.5H                        | 2030-01-15T10:30:00Z
          1d12h                       | 2030-01-14T00:00:00Z
          2 hours ago                 | 2030-01-15T10:00:00Z
          PT2H                        | 2030-01-15T10:00:00Z
          -2h                         | 2030-01-15T10:00:00Z
          20290701                    | 2029-06-30T22:00:00Z
          yesterday                   | 2030-01-13T23:00:00Z
          2029-07-01                  | 2029-06-30T22:00:00Z
          2029/7/1 9:30               | 2029-07-01T07:30:00Z
          1 July 2029                 | 2029-06-30T22:00:00Z
          Jul 1, 2029                 | 2029-06-30T22:00:00Z
          2029-07-01T09:30:00.123456Z | 2029-07-01T09:30:00.123456Z
          2029-07-01 09:30:00-04:00   | 2029-07-01T13:30:00Z
          """)
  void parsesCommonFormatsAndFormatterOutput(String input, Instant expected) {
    assertThat(parser.parseInstant(input)).isEqualTo(expected);
    assertThat(parser.parseInstant(new ValueFormatter(ZONE).formatValue(expected)).getEpochSecond())
        .isEqualTo(expected.getEpochSecond());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          90               | a unit
          3M               | minutes or months
          01/02/2029       | ambiguous
          2029-10-28 02:30 | daylight saving transition
          2029-02-30       | FEBRUARY 30
          99999999999d     | out of range
          soon             | is not a time
          """)
  void rejectsInvalidInputWithCause(String input, String cause) {
    assertThatThrownBy(() -> parser.parseInstant(input))
        .isInstanceOf(TypeConversionException.class)
        .hasMessageContainingAll(input, cause);
  }
}
