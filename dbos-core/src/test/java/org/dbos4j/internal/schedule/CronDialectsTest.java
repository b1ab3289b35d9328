package org.dbos4j.internal.schedule;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import module java.base;

import org.dbos4j.DBOSException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronDialectsTest {
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]+)\"");

  private static Optional<String> findAmbiguity(String expression) {
    return CronDialects.findAmbiguity(CronParser.splitFields(expression));
  }

  private static List<String> findSpellings(String description) {
    return QUOTED.matcher(description).results().map(match -> match.group(1)).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          0 0 8 1-7 * SAT       ; 0 0 8 * * SAT#1 | 0 8 1-7 * SAT
          5 0 8 8-14 * 1,5      ; 5 0 8 * * MON#2,FRI#2
          0 0 0 13 * FRI        ; 0 0 0 13 * * | 0 0 13 * FRI
          0 0 */2 * MON         ; 0 0 */2 * * | 0 0 1-31/2 * MON
          0 0 1 * */2           ; 0 0 1 * * | 0 0 1 * SUN,TUE,THU,SAT
          0 0 1-31 * MON        ; 0 0 * * MON
          0 0 0 13 * SUN-SAT    ; 0 0 0 13 * *
          0 0 12 ? * 2-6        ; 0 0 12 ? * TUE-SAT | 0 0 12 ? * MON-FRI
          0 12 ? * 1            ; 0 12 ? * MON | 0 12 ? * SUN
          0 0 12 * * 7 *        ; 0 0 12 * * SUN * | 0 0 12 * * SAT *
          0 15 10 ? * 6L        ; 0 15 10 ? * SATL | 0 15 10 ? * FRIL
          0 15 10 ? * 6#3       ; 0 15 10 ? * SAT#3 | 0 15 10 ? * FRI#3
          0 0 0 * * */2         ; 0 0 0 * * SUN,TUE,THU,SAT | 0 0 0 * * SUN-MON,WED,FRI
          0 0 0 ? * MON/2       ; 0 0 0 ? * SUN-MON,WED,FRI | 0 0 0 ? * MON,WED,FRI
          0 0 * * SUN-SUN       ; 0 0 * * SUN | 0 0 * * SUN-SAT
          0 12 * * ? *          ; 0 12 * * *
          0/15 * ? * 2-6 *      ; 0/15 * * * MON-FRI
          """)
  void ambiguousExpressionGetsUnambiguousSpellings(String expression, String expected) {
    List<String> spellings = findSpellings(findAmbiguity(expression).orElseThrow());
    assertThat(String.join(" | ", spellings)).isEqualTo(expected);
    assertThat(spellings).allSatisfy(spelling -> assertThat(findAmbiguity(spelling)).isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          0 18 ? * MON-FRI *     ; 0 18 * * MON-FRI
          15 10 ? * 6L 2030-2032 ; 15 10 * * FRIL
          cron(0 8 1 * ? *)      ; 0 8 1 * *
          """)
  void invalidEventBridgeExpressionGetsItsSpelling(String expression, String expected) {
    assertThatThrownBy(() -> CronSchedule.parse(expression, UTC))
        .isInstanceOf(DBOSException.class)
        .hasMessageContainingAll("EventBridge", '"' + expected + '"');
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0 0 1 * MON",
        "0 9 * * 1-5",
        "0 9 * * */2",
        "0 0 9 * * 1-5",
        "0 0 9 */1 * MON",
        "0 0 12 * * ?",
        "0 0 12 ? * MON-FRI",
        "0 0 12 ? * MON-FRI *",
        "0 0 12 ? * FRI-MON",
        "0 0 12 ? * 1-7",
        "0 0 12 ? * 0",
        "0 0 12 * * 5L",
        "0 0 12 LW * ?",
        "@weekly"
      })
  void unambiguousExpressionIsAccepted(String expression) {
    assertThat(findAmbiguity(expression)).isEmpty();
  }

  /// `#5` and `W` at the end of a month are left out: Spring lets them run into the next month.
  @Test
  void acceptedExpressionsFireAsInSpring() {
    Random random = new Random(7);
    int comparedCount = 0;
    for (int i = 0; i < 2000; i++) {
      String expression =
          Stream.of(
                  "0 30 */20 5-10",
                  "0 * */7 10/15 0,30",
                  "0 9-17 */5 23",
                  "* * * ? ? ? */1 1-31 */2 13 1-7 5/10 L L-3 LW 1W 15W 1,L",
                  "* * */3 2/5 FEB MAR-OCT",
                  "* * * ? ? 0 7 1-5 0-6 7-2 7-7 SUN-7 SAT-SUN */2 */3 0/2 1/2 7/2 SUN/3 SUN-THU/2"
                      + " MON,3 MON#1 0#2 7#4 FRIL 0L 6L TUE#1,TUE#3")
              .map(choices -> choices.split(" "))
              .map(choices -> choices[random.nextInt(choices.length)])
              .collect(Collectors.joining(" "));
      if (findAmbiguity(expression).isEmpty()) {
        comparedCount++;
        var expected = org.springframework.scheduling.support.CronExpression.parse(expression);
        CronSchedule actual = CronSchedule.parse(expression, UTC);
        ZonedDateTime time = Instant.ofEpochSecond(random.nextInt(2_000_000_000)).atZone(UTC);
        for (int run = 0; run < 5; run++) {
          assertThat(actual.getNextFireTime(time.toInstant()))
              .as("%s after %s", expression, time)
              .isEqualTo(expected.next(time).toInstant());
          time = expected.next(time).plusHours(random.nextInt(48));
        }
      }
    }
    assertThat(comparedCount).isGreaterThan(700);
  }
}
