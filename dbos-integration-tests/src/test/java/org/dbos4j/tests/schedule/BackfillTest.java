package org.dbos4j.tests.schedule;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowFilter.all;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.dbos4j.DBOSClient;
import org.dbos4j.Schedule;
import org.dbos4j.ScheduleInfo;
import org.dbos4j.Schedules;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BackfillTest extends TestCluster {
  private static final Instant START = Instant.parse("2020-01-01T00:00:00Z");

  @BeforeEach
  void launchApplication() {
    launch(database.config("shop"), Function.identity());
  }

  @Test
  void progressCountsStartedRuns() {
    Schedules schedules = dbos.schedules();
    schedules.create(Schedule.of("daily", "0 0 * * *", "Absent.run"));
    schedules.pause("daily");
    schedules.backfill("daily", START, START.plus(ofDays(3)));

    List<Long> progress = new ArrayList<>();
    assertThat(schedules.backfill("daily", START, START.plus(ofDays(600)), progress::add))
        .hasSize(600)
        .isSorted();
    assertThat(progress).containsExactly(497L, 597L);
    assertThat(dbos.workflows().count(all())).isEqualTo(600);
  }

  @Test
  void futureFireTimeIsRejected() {
    Schedules schedules = dbos.schedules();
    schedules.create(Schedule.of("leap", "0 0 29 2 *", "Absent.run"));
    Instant nextFireTime = schedules.list().getFirst().nextTick();

    for (Instant from : List.of(START, nextFireTime)) {
      assertThatThrownBy(() -> schedules.backfill("leap", from, nextFireTime.plusSeconds(1)))
          .hasMessageContainingAll("future", nextFireTime.toString());
    }
    assertThatThrownBy(() -> schedules.countBackfill("leap", START, Instant.MAX))
        .hasMessageContaining("future");
    assertThat(dbos.workflows().count(all())).isZero();
    assertThat(schedules.backfill("leap", START, nextFireTime))
        .contains("shop:leap@2024-02-29T00:00:00Z");
  }

  @Test
  void unscopedClientSelectsApplication() {
    Schedule leapDay = Schedule.of("leap", "0 0 29 2 *", "Absent.run");
    dbos.schedules().create(leapDay);
    try (var otherClient =
        new DBOSClient(database.clientConfig().toBuilder().appName("other").build())) {
      otherClient.schedules().create(leapDay);
    }
    Schedules otherAppSchedules = openClient(database.clientConfig()).schedules().of("other");

    assertThat(otherAppSchedules.list()).map(ScheduleInfo::app).containsExactly("other");
    assertThat(otherAppSchedules.backfill("leap", START, START.plus(ofDays(90))))
        .containsExactly("other:leap@2020-02-29T00:00:00Z");
    assertThatThrownBy(() -> dbos.schedules().of("other").pause("leap"))
        .hasMessageContaining("no schedule");
  }
}
