package org.dbos4j.internal.schedule;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.dbos4j.DBOSException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronScheduleTest {
  private static final Instant SATURDAY = Instant.parse("2027-01-02T00:00:00Z");

  private static List<Instant> getFireTimes(CronSchedule cron, Instant after, int count) {
    return Stream.iterate(cron.getNextFireTime(after), cron::getNextFireTime).limit(count).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          '  30\t2  * *   * ' ; 0 30 2 * * *
          0 9 ? * mon-Fri     ; 0 0 9 * * 1,2,3,4,5
          0 9 13 * ?          ; 0 0 9 13 * *
          0 9 * * 7           ; 0 0 9 * * 0
          0 9 * * sun-thu/2   ; 0 0 9 * * 0,2,4
          0 9 * * FRI-MON     ; 0 0 9 * * 0,1,5,6
          0 9 * July Monday   ; 0 0 9 * 7 1
          0 9, 17 * * *       ; 0 0 9,17 * * *
          0 9 l 1,3 *         ; 0 0 9 31 1,3 *
          0 0 9 ? * MON *     ; 0 0 9 * * 1
          0 9 * * 7/2         ; 0 0 9 * * 0,2,4,6
          0 9 */1 * MON       ; 0 0 9 * * 1
          0 9 * * monday#1    ; 0 0 9 * * 1#1
          0 9 * * FridayL     ; 0 0 9 * * 5L
          @Daily              ; 0 0 0 * * *
          @hourly             ; 0 0 * * * *
          @weekly             ; 0 0 0 * * SUN
          @monthly            ; 0 0 0 1 * *
          @yearly             ; 0 0 0 1 JAN *
          """)
  void parsesEquivalentSpellings(String typed, String clean) {
    assertThat(getFireTimes(CronSchedule.parse(typed, UTC), SATURDAY, 8))
        .isEqualTo(getFireTimes(CronSchedule.parse(clean, UTC), SATURDAY, 8));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          ''            ; 0 fields
          * * * *       ; 4 fields
          0 0 0 * * ? 2 ; the last is a year
          60 * * * *    ; minute must be between 0 and 59, but was 60
          */0 * * * *   ; the step of minute must be between 1 and 59, but was 0
          0 0 * * FUN   ; FUN
          0 22-2 * * *  ; 22-2 runs backwards
          0 0 * * 5-1/2 ; 5-1 runs backwards
          0 0 * * L     ; SATL
          0 0 * * MON#6 ; between 1 and 5, but was 6
          0 0 32W * *   ; between 1 and 31, but was 32
          0 0 L-31 * *  ; between 0 and 30, but was 31
          0 0 L-30 2 *  ; never fires
          0|1 * * * *   ; "0|1" is not of a form
          0 0 * * 5-/   ; "5-/" is not of a form
          @reboot       ; @daily
          0 0 30 2 *    ; never fires
          0 0 31 4,6 *  ; never fires
          """)
  void rejectionNamesTheCause(String expression, String cause) {
    assertThatThrownBy(() -> CronSchedule.parse(expression, UTC))
        .isInstanceOf(DBOSException.class)
        .hasMessageContainingAll('"' + expression + '"', cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          30 2 * * *   ; America/New_York    ; 03-13T02:30-05:00 03-14T03:00-04:00 03-15T02:30-04:00
          30 1 * * *   ; America/New_York    ; 03-13T01:30-05:00 03-14T01:30-05:00 03-15T01:30-04:00
          30 2 * * *   ; America/New_York    ; 11-06T02:30-04:00 11-07T02:30-05:00 11-08T02:30-05:00
          30 1 * * *   ; America/New_York    ; 11-06T01:30-04:00 11-07T01:30-04:00 11-08T01:30-05:00
          0 2,3 * * *  ; America/New_York    ; 03-13T03:00-05:00 03-14T03:00-04:00 03-15T02:00-04:00
          30 1,2 * * * ; America/New_York    ; 11-07T01:30-04:00 11-07T02:30-05:00 11-08T01:30-05:00
          30 * * * *   ; America/New_York    ; 03-14T01:30-05:00 03-14T03:30-04:00 03-14T04:30-04:00
          0 * * * *    ; America/New_York    ; 11-07T01:00-04:00 11-07T01:00-05:00 11-07T02:00-05:00
          */30 1 * * * ; America/New_York    ; 11-07T01:30-04:00 11-07T01:00-05:00 11-07T01:30-05:00
          * * * * * *  ; America/New_York    ; 11-07T01:59:59-04:00 11-07T01:00-05:00
          0 0 * * *    ; America/Havana      ; 03-13T00:00-05:00 03-14T01:00-04:00 03-15T00:00-04:00
          15 2 * * *   ; Australia/Lord_Howe ; 10-02T02:15+10:30 10-03T02:30+11:00 10-04T02:15+11:00
          """)
  void firesAcrossOffsetTransitions(String expression, String zone, String times) {
    CronSchedule cron = CronSchedule.parse(expression, CronSchedule.parseZone(zone));
    List<Instant> expected =
        Stream.of(times.split(" "))
            .map(time -> OffsetDateTime.parse("2027-" + time).toInstant())
            .toList();
    for (int i = 1; i < expected.size(); i++) {
      Instant before = expected.get(i - 1);
      Instant fireTime = expected.get(i);
      assertThat(cron.getNextFireTime(fireTime.minusNanos(1))).isEqualTo(fireTime);
      for (Instant t = before; t.isBefore(fireTime); t = t.plusSeconds(1800)) {
        assertThat(cron.getNextFireTime(t)).as("after %s", t).isEqualTo(fireTime);
      }
      assertThat(cron.getLastFireTime(SATURDAY, fireTime)).isEqualTo(fireTime);
      assertThat(cron.getLastFireTime(SATURDAY, fireTime.minusNanos(1))).isEqualTo(before);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          * * MON#1        ; 2027-01-04 2027-02-01 2027-03-01
          * * TUE#1,TUE#3  ; 2027-01-05 2027-01-19 2027-02-02
          * * MON#5        ; 2027-03-29 2027-05-31 2027-08-30
          * 2 MON#5        ; 2044-02-29 2072-02-29 2112-02-29
          * * FRIL         ; 2027-01-29 2027-02-26 2027-03-26
          LW * *           ; 2027-01-29 2027-02-26 2027-03-31
          L-2 * *          ; 2027-01-29 2027-02-26 2027-03-29
          L-1W * *         ; 2027-01-29 2027-02-26 2027-03-30
          15,L * *         ; 2027-01-15 2027-01-31 2027-02-15
          15W 5,6,8 *      ; 2027-05-14 2027-06-15 2027-08-16
          1W 5 *           ; 2027-05-03 2028-05-01
          31W * *          ; 2027-01-29 2027-03-31 2027-05-31
          L * MON#1        ; 2027-01-04 2027-01-31 2027-02-01
          """)
  void firesOnRelativeDays(String dateFields, String expectedDates) {
    List<String> expected = List.of(expectedDates.split(" "));
    assertThat(
            getFireTimes(CronSchedule.parse("0 9 " + dateFields, UTC), SATURDAY, expected.size()))
        .map(time -> LocalDate.ofInstant(time, UTC).toString())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          0,30 1 * * *   ; Europe/Paris ; */30 1 * * *
          0 0-59 1 * * ? ; Europe/Paris ; 0 * 1 * * ?
          */30,5 1 * * * ; Europe/Paris ; 0-59/30,5 1 * * *
          @hourly        ; Europe/Paris ; @hourly
          0,30 1 * * *   ; UTC          ; 0,30 1 * * *
          """)
  void normalizesMinutesWhereOffsetChanges(String expression, ZoneId zone, String expected) {
    assertThat(CronSchedule.normalizeMinutes(expression, zone)).isEqualTo(expected);
  }

  @Test
  void lastFireTimeExcludesItsStartAndSpansCenturies() {
    CronSchedule everySecond = CronSchedule.parse("* * * * * *", UTC);
    assertThat(everySecond.getLastFireTime(SATURDAY, SATURDAY.plusMillis(999))).isNull();
    assertThat(everySecond.getLastFireTime(SATURDAY, Instant.EPOCH)).isNull();
    assertThat(everySecond.getLastFireTime(Instant.EPOCH, SATURDAY.plusMillis(5)))
        .isEqualTo(SATURDAY);
    assertThat(
            CronSchedule.parse("0 0 29 2 *", UTC)
                .getLastFireTime(SATURDAY, Instant.parse("2103-01-01T00:00:00Z")))
        .isEqualTo("2096-02-29T00:00:00Z");
  }

  @Test
  void findsZones() {
    assertThat(CronSchedule.parseZone(" america/new_york "))
        .isEqualTo(ZoneId.of("America/New_York"));
    assertThat(CronSchedule.parseZone("utc").normalized()).isEqualTo(UTC);
    assertThat(CronSchedule.parseZone("utc+2")).isEqualTo(ZoneId.of("UTC+02:00"));
    assertThatThrownBy(() -> CronSchedule.parseZone("cst"))
        .hasMessageContainingAll("cst", "ambiguous");
    assertThatThrownBy(() -> CronSchedule.parseZone("Mars/Olympus"))
        .hasMessageContaining("unknown");
  }

  @Test
  void agreesWithCalendarScan() {
    Random random = new Random(7);
    for (int i = 0; i < Integer.getInteger("cron.cases", 500); i++) {
      List<Field> fields =
          List.of(
              Field.random(random, 0, 59),
              Field.random(random, 0, 59),
              Field.random(random, 0, 23),
              Field.random(random, 1, 31),
              Field.random(random, 1, 12),
              Field.random(random, 0, 7));
      String text = String.join(" ", fields.stream().map(Field::text).toList());
      Instant time = SATURDAY.plusSeconds(random.nextInt(200_000_000));
      if (walk(fields, time) == null) {
        assertThatThrownBy(() -> CronSchedule.parse(text, UTC), text).hasMessageContaining("never");
        continue;
      }
      for (Instant fireTime : getFireTimes(CronSchedule.parse(text, UTC), time, 3)) {
        assertThat(fireTime).as("%s after %s", text, time).isEqualTo(walk(fields, time));
        time = fireTime;
      }
    }
  }

  private static Instant walk(List<Field> fields, Instant after) {
    LocalDate first = LocalDate.ofInstant(after, UTC);
    for (LocalDate day = first; day.isBefore(first.plusYears(9)); day = day.plusDays(1)) {
      int weekday = day.getDayOfWeek().getValue();
      boolean byDate = fields.get(3).has(day.getDayOfMonth());
      boolean byWeekday = fields.get(5).has(weekday) || fields.get(5).has(weekday % 7);
      boolean both = fields.get(3).text().equals("*") || fields.get(5).text().equals("*");
      if (fields.get(4).has(day.getMonthValue())
          && (both ? byDate && byWeekday : byDate || byWeekday)) {
        for (int s = 0; s < 86_400; s++) {
          if (fields.get(2).has(s / 3600)
              && fields.get(1).has(s / 60 % 60)
              && fields.get(0).has(s % 60)
              && day.toEpochDay() * 86_400 + s > after.getEpochSecond()) {
            return Instant.ofEpochSecond(day.toEpochDay() * 86_400 + s);
          }
        }
      }
    }
    return null;
  }

  private record Field(String text, BitSet values) {
    static Field random(Random random, int min, int max) {
      BitSet values = new BitSet();
      if (random.nextInt(3) == 0) {
        values.set(min, max + 1);
        return new Field("*", values);
      }
      List<String> parts = new ArrayList<>();
      do {
        int from = random.nextInt(min, max + 1);
        int to = random.nextInt(from, max + 1);
        int step = random.nextInt(2, max);
        switch (random.nextInt(5)) {
          case 0 -> parts.add(fill(values, from, from, 1, "" + from));
          case 1 -> parts.add(fill(values, from, to, 1, from + "-" + to));
          case 2 -> parts.add(fill(values, from, to, step, from + "-" + to + "/" + step));
          case 3 -> parts.add(fill(values, step, max, step, step + "/" + step));
          default -> parts.add(fill(values, min, max, step, "*/" + step));
        }
      } while (random.nextInt(3) == 0);
      return new Field(String.join(",", parts), values);
    }

    private static String fill(BitSet values, int from, int to, int step, String text) {
      for (int value = from; value <= to; value += step) {
        values.set(value);
      }
      return text;
    }

    boolean has(int value) {
      return values.get(value);
    }
  }
}
