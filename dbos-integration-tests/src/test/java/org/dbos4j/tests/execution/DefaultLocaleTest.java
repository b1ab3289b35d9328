package org.dbos4j.tests.execution;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.WorkflowOptions.id;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.dbos4j.Durable;
import org.dbos4j.Schedule;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DefaultLocaleTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    double halve(int number) {
      return number / 2.0;
    }

    @Workflow
    double halveAndSleep() {
      runRecordedStep("step");
      double half = halve(-1001);
      Durable.sleep(ofDays(1));
      return half;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ar-SA", "ar-EG", "tr-TR"})
  void migratesReplaysAndSchedules(String languageTag) {
    Locale original = Locale.getDefault();
    closeAfterTest(() -> Locale.setDefault(original));
    Locale.setDefault(Locale.forLanguageTag(languageTag));

    Flows flows = launch(Flows.class).flows();
    dbos.start(flows::halveAndSleep, id("a"));
    waitForReceiveOrSleep("a");
    restartAfter(Flows.class, ofDays(2));
    assertThat(dbos.handle("a", Double.class).result()).isEqualTo(-500.5);
    assertThat(dbos.handle("a-1", Double.class).result()).isEqualTo(-500.5);
    assertThat(eventLog.getEvents()).containsExactly("step");

    Schedule schedule = Schedule.of("s", "0 9 * april fri#1", "Flows.halve").arguments(1);
    dbos.schedules().create(schedule.zone("europe/istanbul"));
    List<String> runIds =
        dbos.schedules()
            .backfill(
                "s", Instant.parse("2020-01-01T00:00:00Z"), Instant.parse("2021-01-01T00:00:00Z"));
    assertThat(runIds).containsExactly("tests:s@2020-04-03T06:00:00Z");
    assertRejected(() -> Schedule.of("s", "60 * * * *", "Flows.halve"), "between 0 and 59");
  }
}
