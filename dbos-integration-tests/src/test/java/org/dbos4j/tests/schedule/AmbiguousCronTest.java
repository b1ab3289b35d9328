package org.dbos4j.tests.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.dbos4j.Recurring;
import org.dbos4j.Schedule;
import org.dbos4j.ScheduleInfo;
import org.dbos4j.Schedules;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.Jobs;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class AmbiguousCronTest extends TestCluster {
  private static final String AMBIGUOUS = "0 0 8 1-7 * SAT";
  private static final Instant MARCH = Instant.parse("2020-03-01T00:00:00Z");
  private static final Instant APRIL = Instant.parse("2020-04-01T00:00:00Z");

  static class Reports {
    @Workflow
    @Recurring(cron = AMBIGUOUS)
    void send() {}
  }

  private static Schedule defineSchedule(String name, String cron) {
    return Schedule.of(name, cron, "Jobs.run").arguments("label");
  }

  @Test
  void newExpressionIsRejectedAndItsSuggestedSpellingWorks() {
    assertRejected(() -> launch(Reports.class), "Reports.send", "\"0 0 8 * * SAT#1\"");
    Schedules schedules = launch(Jobs.class).dbos().schedules();
    assertRejected(() -> schedules.create(defineSchedule("s", AMBIGUOUS)), "'s'", "ambiguous");
    assertThat(schedules.list()).isEmpty();

    schedules.create(defineSchedule("s", "0 0 8 * * SAT#1"));
    assertThat(schedules.backfill("s", MARCH, APRIL))
        .containsExactly("tests:s@2020-03-07T08:00:00Z");
  }

  @Test
  void storedExpressionCanBeDeclaredAgainAndFiresAsBefore() {
    Schedules schedules = launch(Jobs.class).dbos().schedules();
    schedules.create(defineSchedule("Reports.send", "@yearly"));
    schedules.create(defineSchedule("s", "@yearly"));
    sql.execute("UPDATE schedule SET cron = ?", AMBIGUOUS);

    launch(Reports.class);
    schedules.create(defineSchedule("s", AMBIGUOUS));
    // The first seven days, and the three later Saturdays.
    assertThat(schedules.countBackfill("Reports.send", MARCH, APRIL)).isEqualTo(10);
    assertThat(schedules.countBackfill("s", MARCH, APRIL)).isEqualTo(10);
    assertRejected(() -> schedules.create(defineSchedule("other", AMBIGUOUS)), "ambiguous");
    assertRejected(() -> schedules.create(defineSchedule("s", "0 0 9 1-7 * SAT")), "ambiguous");
  }

  @Test
  void newSpellingsOfSameMinutesFireAlikeInOverlapAndStoredOneIsKept() {
    Instant from = Instant.parse("2020-11-01T00:00:00Z");
    Instant to = Instant.parse("2020-11-02T00:00:00Z");
    Schedules schedules = launch(Jobs.class).dbos().schedules();
    for (String minutes : new String[] {"*/30", "0/30", "0-59/30", "0,30"}) {
      schedules.create(defineSchedule("s", minutes + " 1 * * *").zone("America/New_York"));
      assertThat(schedules.countBackfill("s", from, to)).as(minutes).isEqualTo(4);
    }

    sql.execute("UPDATE schedule SET cron = '0,30 1 * * *'");
    schedules.create(defineSchedule("s", "0,30 1 * * *").zone("America/New_York"));
    assertThat(schedules.list()).extracting(ScheduleInfo::cron).containsExactly("0,30 1 * * *");
    assertThat(schedules.countBackfill("s", from, to)).isEqualTo(2);
  }
}
