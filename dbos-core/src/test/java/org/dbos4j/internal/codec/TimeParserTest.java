package org.dbos4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.internal.codec.CodecAssertions.CODEC;
import static org.dbos4j.internal.codec.CodecAssertions.assertRejected;

import module java.base;

import java.sql.Timestamp;
import org.junit.jupiter.api.Test;

@SuppressWarnings("JavaUtilDate")
class TimeParserTest {
  private static final Instant EXPECTED = Instant.parse("2027-01-08T10:00:00Z");

  private static Object decode(String text, Class<?> type) {
    return CODEC.decode('"' + text + '"', type);
  }

  @Test
  void unambiguousTimestampIsReadAsEveryType() {
    for (String text :
        List.of(
            "2027-01-08 10:00:00Z",
            "2027-01-08t10:00:00z",
            "2027-01-08T10:00Z",
            "2027-01-08 10:00:00+00",
            "2027-01-08 11:00:00.000+0100",
            "2027-01-08 15:30:00,0 +05:30",
            "2027-01-08 5:00:00-05",
            " 2027-01-08 10:00:00 UTC ",
            "2027-01-08 10:00:00 +0000 UTC",
            "2027/01/08 10:00:00 GMT",
            "20270108T100000Z",
            "2027-01-08 11:00:00 Europe/Paris",
            "2027-01-08T11:00+01:00[Europe/Paris]",
            "Fri, 08 Jan 2027 10:00:00 GMT")) {
      assertThat(decode(text, Instant.class)).as(text).isEqualTo(EXPECTED);
      assertThat(decode(text, Date.class)).as(text).isEqualTo(Date.from(EXPECTED));
      assertThat(decode(text, Timestamp.class)).as(text).isEqualTo(Timestamp.from(EXPECTED));
      assertThat(((OffsetDateTime) decode(text, OffsetDateTime.class)).toInstant())
          .isEqualTo(EXPECTED);
      assertThat(((ZonedDateTime) decode(text, ZonedDateTime.class)).toInstant())
          .isEqualTo(EXPECTED);
    }
  }

  @Test
  void postgresFormsOfTheOtherTypesAreRead() {
    Map.of(
            "2027-01-08 10:00:00.123456", LocalDateTime.parse("2027-01-08T10:00:00.123456"),
            "2027-01-08 10:00:00+05:30", OffsetDateTime.parse("2027-01-08T10:00+05:30"),
            "0044-03-15 BC", LocalDate.of(-43, 3, 15),
            "20270108", LocalDate.of(2027, 1, 8),
            "9:05", LocalTime.of(9, 5),
            "10:00:00+02", OffsetTime.parse("10:00+02:00"),
            "1 day 02:00:00.5", Duration.parse("PT26H0.5S"),
            "-00:30:00", Duration.ofMinutes(-30),
            "-1 days +02:00:00", Duration.ofHours(-22),
            "1 year 2 mons 3 days", Period.of(1, 2, 3))
        .forEach((text, expected) ->
            assertThat(decode(text, expected.getClass())).as(text).isEqualTo(expected));
  }

  @Test
  void ambiguousTextIsRejectedWithItsRemedy() {
    assertRejected(() -> decode("2027-01-08 10:00:00", Instant.class), "no UTC offset", "+01:00");
    assertRejected(() -> decode("2027-10-31 02:30:00 Europe/Paris", Instant.class), "clock change");
    assertRejected(() -> decode("2027-01-08 10:00:00Z", LocalDateTime.class), "has a zone");
    assertRejected(() -> decode("1 mon", Duration.class), "PT1H30M");
    assertRejected(() -> decode("01/08/2027", LocalDate.class), "2027-01-08");
    assertRejected(() -> decode("2027-02-30 10:00:00Z", Instant.class), "FEBRUARY 30");
    for (String text :
        List.of(
            "2027-01-08 10:00:00 CST",
            "2027-01-08 10:00:00 UTC+1",
            "2027-01-08",
            "1799402400",
            "")) {
      assertRejected(() -> decode(text, Instant.class), "2027-01-08T10:00:00Z");
    }
  }
}
