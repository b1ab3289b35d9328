package org.dbos4j.tests.schedule;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Recurring;
import org.dbos4j.Schedule;
import org.dbos4j.Schedule.Missed;
import org.dbos4j.Schedule.Overlap;
import org.dbos4j.ScheduleInfo;
import org.dbos4j.Schedules;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.Jobs;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulesTest extends TestCluster {
  static class Nightly {
    private final EventLog eventLog;

    Nightly(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Workflow
    @Recurring(cron = "30 2 * * *", zone = "America/New_York", missed = Missed.RUN_ALL)
    void runInSkippedHour(Instant fireTime) {
      eventLog.record("02:30 " + fireTime);
    }

    @Workflow
    @Recurring(
        cron = "30 1 * * *",
        zone = "America/New_York",
        queue = "work",
        missed = Missed.RUN_ALL)
    void runInRepeatedHour(Instant fireTime) {
      eventLog.record("01:30 " + fireTime);
    }
  }

  static class EverySecond {
    private final EventLog eventLog;

    EverySecond(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Workflow
    @Recurring(cron = "* * * * * *", missed = Missed.RUN_ALL)
    void recordWorkflowId() {
      eventLog.record(Durable.workflowId());
    }
  }

  static class BadCron {
    @Workflow
    @Recurring(cron = "61 * * * *")
    void run() {}
  }

  static class BadQueue {
    @Workflow
    @Recurring(cron = "@daily", queue = "nowhere")
    void run() {}
  }

  private static final Schedule HOURLY =
      Schedule.of("hourly", "0 * * * *", "Jobs.tick").arguments("tick");

  @ParameterizedTest
  @CsvSource({
    "2030-03-10, 2030-03-10T06:30:00Z, 2030-03-10T07:00:00Z",
    "2030-11-03, 2030-11-03T05:30:00Z, 2030-11-03T07:30:00Z"
  })
  void threeExecutorsFireOnceAcrossDaylightSavingTransition(
      String day, String expectedFirst, String expectedSecond) {
    migrateSchema();
    clock.advanceTo(day + "T04:00:00Z");
    Schedules schedules = launch(Nightly.class).dbos().schedules();
    launch(Nightly.class);
    launch(Nightly.class);
    for (int i = 0; i < 10; i++) {
      clock.advanceBy(ofMinutes(30));
      waitUntilScheduledRunsFinish(schedules);
    }
    assertThat(eventLog.getEvents())
        .containsExactly("01:30 " + expectedFirst, "02:30 " + expectedSecond);
  }

  @Test
  void executorsDoNotDuplicateRunsOnRealClock() {
    launch(EverySecond.class);
    launch(EverySecond.class);
    eventLog.waitForEvents("tests:EverySecond.recordWorkflowId@", 2);
    assertThat(eventLog.getEvents()).doesNotHaveDuplicates();
  }

  @Test
  void onlyExecutorsThatDeclareScheduleFireIt() {
    migrateSchema();
    clock.advanceTo("2030-01-01T00:10:00Z");
    launch(Nightly.class).stop();
    Schedules schedules = launch(Jobs.class).dbos().schedules();
    schedules.create(HOURLY);
    clock.advanceTo("2030-01-02T00:10:00Z");
    eventLog.waitForEvent("tick");
    assertThat(sql.queryStrings("SELECT workflow_id FROM workflow"))
        .containsExactly("tests:hourly@2030-01-02T00:00:00Z");
    assertThat(schedules.list()).filteredOn(ScheduleInfo::declared).hasSize(2);
  }

  @Test
  void scheduleIsCreatedListedReplacedAndDeleted() {
    migrateSchema();
    clock.advanceTo("2030-01-01T00:10:00Z");
    Node<Jobs> node = launch(Jobs.class);
    Schedules schedules = node.dbos().schedules();
    schedules.create(HOURLY.zone("asia/kolkata").queue("work").overlap(Overlap.SKIP));
    assertThat(schedules.list())
        .containsExactly(
            new ScheduleInfo(
                APP_NAME,
                "hourly",
                "0 * * * *",
                ZoneId.of("Asia/Kolkata"),
                "Jobs.tick",
                "work",
                Missed.RUN_LATEST,
                Overlap.SKIP,
                false,
                false,
                Instant.parse("2030-01-01T00:30:00Z")));
    clock.advanceTo("2030-01-01T00:30:00Z");
    eventLog.waitForEvent("tick 2030-01-01T00:30:00Z");
    WorkflowFilter runFilter = WorkflowFilter.all().attribute("schedule", "hourly");
    assertThat(node.dbos().workflows().count(runFilter.queue("work"))).isOne();

    schedules.create(HOURLY.arguments((Object[]) null));
    clock.advanceTo("2030-01-01T01:00:00Z");
    eventLog.waitForEvent("null 2030-01-01T01:00:00Z");

    schedules.delete("hourly");
    schedules.create(Schedule.of("sentinel", "@hourly", "Jobs.run").arguments("sentinel"));
    clock.advanceTo("2030-01-01T02:00:00Z");
    eventLog.waitForEvent("run sentinel");
    assertThat(node.dbos().workflows().count(runFilter)).isEqualTo(2);
  }

  @Test
  void pausedScheduleSurvivesRestartAndSkipsMissedRuns() {
    migrateSchema();
    clock.advanceTo("2030-03-01T00:00:00Z");
    Node<Nightly> first = launch(Nightly.class);
    first.dbos().schedules().pause("Nightly.runInSkippedHour");
    first.stop();
    Schedules schedules = launch(Nightly.class).dbos().schedules();
    clock.advanceBy(ofDays(2));
    waitUntilScheduledRunsFinish(schedules);
    assertThat(eventLog.countEvents("01:30")).isEqualTo(2);
    schedules.resume("Nightly.runInSkippedHour");
    clock.advanceBy(ofDays(1));
    waitUntilScheduledRunsFinish(schedules);
    assertThat(eventLog.getEvents("02:30")).containsExactly("02:30 2030-03-03T07:30:00Z");
  }

  @Test
  void triggerAndBackfillRunWhilePausedWithoutDuplicates() {
    Node<Jobs> node = launch(Jobs.class);
    Schedules schedules = node.dbos().schedules();
    schedules.create(Schedule.of("leap", "0 0 29 2 *", "Jobs.tick").arguments("tick"));
    schedules.pause("leap");
    Instant from = Instant.parse("2012-02-29T00:00:00Z");
    assertThat(schedules.backfill("leap", from, Instant.parse("2020-02-29T00:00:00Z")))
        .containsExactly("tests:leap@2012-02-29T00:00:00Z", "tests:leap@2016-02-29T00:00:00Z");
    List<String> ids =
        new ArrayList<>(schedules.backfill("leap", from, Instant.parse("2021-01-01T00:00:00Z")));
    ids.add(schedules.trigger("leap"));
    ids.forEach(id -> node.dbos().handle(id, Void.class).result());
    assertThat(eventLog.getEvents()).hasSize(4).doesNotHaveDuplicates();
    assertThat(schedules.backfill("leap", from, from)).isEmpty();
  }

  @Test
  void missedRunsFollowMissedPolicy() {
    migrateSchema();
    clock.advanceTo("2030-01-01T00:10:00Z");
    Schedules schedules = openPollingClient(APP_NAME).schedules();
    for (Missed policy : Missed.values()) {
      String name = policy.name();
      schedules.create(
          Schedule.of(name, "@hourly", "Jobs.tick").withTick().arguments(name).missed(policy));
    }
    clock.advanceTo("2030-01-01T03:10:00Z");
    launch(Jobs.class);
    waitUntilScheduledRunsFinish(schedules);
    assertThat(eventLog.getEvents())
        .containsExactlyInAnyOrder(
            "RUN_LATEST 2030-01-01T03:00:00Z",
            "RUN_ALL 2030-01-01T01:00:00Z",
            "RUN_ALL 2030-01-01T02:00:00Z",
            "RUN_ALL 2030-01-01T03:00:00Z");
  }

  @Test
  void missedRunsBeyondOneBatchAreAllEnqueued() {
    migrateSchema();
    clock.advanceTo("2030-01-01T00:10:00Z");
    Node<Jobs> node = launch(Jobs.class);
    node.workQueue().pause();
    node.dbos().schedules().create(HOURLY.queue("work").missed(Missed.RUN_ALL));
    clock.advanceBy(ofDays(25));
    waitUntil("all 600 runs are enqueued", () -> node.workQueue().depth() == 600);
  }

  @ParameterizedTest
  @CsvSource({
    "ALLOW, RUN_ALL, 01 02 03, 01 02 03",
    "SKIP, RUN_ALL, 01, 01",
    "WAIT, RUN_ALL, 01, 01 02 03",
    "WAIT, RUN_LATEST, 01, 01 03",
    "WAIT, SKIP, 01, 01 03"
  })
  void fireTimesDuringRunFollowOverlapPolicy(
      Overlap overlap, Missed missed, String expectedHoursDuringRun, String expectedFinalHours) {
    migrateSchema();
    clock.advanceTo("2030-01-01T00:10:00Z");
    Node<Jobs> node = launch(Jobs.class, newConfig().schedulerPollingInterval(ofMinutes(5)));
    Schedules schedules = node.dbos().schedules();
    schedules.create(HOURLY.overlap(overlap).missed(missed));
    schedules.create(Schedule.of("sentinel", "@hourly", "Jobs.run").arguments("sentinel"));
    eventLog.blockAt("tick");
    clock.advanceTo("2030-01-01T01:00:00Z");
    eventLog.waitForEvent("tick");
    eventLog.waitForEvent("run sentinel");
    clock.advanceTo("2030-01-01T03:30:00Z");
    eventLog.waitForEvents("run sentinel", 2);
    if (overlap != Overlap.WAIT) {
      waitUntilDueSchedulesFired(schedules);
    }
    assertThat(getRunHours()).isEqualTo(expectedHoursDuringRun);
    eventLog.release("tick");
    waitUntilScheduledRunsFinish(schedules);
    assertThat(getRunHours()).isEqualTo(expectedFinalHours);
  }

  @Test
  void pollingFindsScheduleWithoutNotification() {
    migrateSchema();
    clock.advanceTo("2030-01-01T00:10:00Z");
    launch(Jobs.class, newConfig().useListenNotify(false).schedulerPollingInterval(ofMillis(50)));
    openPollingClient(APP_NAME).schedules().create(HOURLY.withTick());
    clock.advanceBy(ofHours(1));
    eventLog.waitForEvent("tick 2030-01-01T01:00:00Z");
  }

  @Test
  void unreadableScheduleDoesNotBlockOtherSchedules() {
    migrateSchema();
    clock.advanceTo("2030-01-01T00:10:00Z");
    Schedules schedules = openPollingClient(APP_NAME).schedules();
    schedules.create(HOURLY.withTick());
    schedules.create(Schedule.of("from a newer JDK", "@hourly", "Jobs.receiveMessage"));
    sql.execute("UPDATE schedule SET zone = 'Mars/Olympus' WHERE name <> 'hourly'");
    clock.advanceBy(ofHours(1));
    launch(Jobs.class);
    eventLog.waitForEvent("tick");
  }

  @Test
  void invalidSchedulesAreRejectedBeforeAnyWrite() {
    Schedules schedules = launch(Jobs.class).dbos().schedules();
    assertRejected(() -> Schedule.of("s", "* * *", "Jobs.run"), "3 fields");
    assertRejected(() -> Schedule.of("s", "0 0 30 2 *", "Jobs.run"), "never fires");
    assertRejected(() -> HOURLY.zone("Mars/Olympus"), "Mars/Olympus", "unknown");
    assertRejected(() -> schedules.create(HOURLY.arguments(1, 2, 3)), "3 arguments", "Jobs.tick");
    assertRejected(() -> schedules.create(HOURLY.arguments(7)), "String");
    assertRejected(() -> openPollingClient(null).schedules().create(HOURLY), "appName");
    assertRejected(() -> schedules.pause("nothing"), "no schedule named 'nothing'");
    try (DBOS dbos = new DBOS(newConfig().build())) {
      assertRejected(() -> dbos.register(BadCron.class), "BadCron", "61");
      dbos.register(BadQueue.class);
      assertRejected(dbos::launch, "BadQueue.run", "nowhere");
    }
    assertThat(schedules.list()).isEmpty();

    schedules.create(Schedule.of("leap", "0 0 29 2 *", "Jobs.receiveMessage"));
    assertRejected(
        () -> schedules.backfill("leap", clock.readTime(), Instant.EPOCH), "must not be before");
  }

  private String getRunHours() {
    return String.join(
        " ",
        sql.queryStrings(
            "SELECT substring(workflow_id FROM 'T(..)') FROM workflow"
                + " WHERE workflow_id LIKE 'tests:hourly%' ORDER BY id"));
  }

  private void waitUntilDueSchedulesFired(Schedules schedules) {
    Instant now = clock.readTime();
    waitUntil(
        "every due fire time is processed",
        () -> schedules.list().stream().allMatch(s -> s.paused() || s.nextTick().isAfter(now)));
  }

  private void waitUntilScheduledRunsFinish(Schedules schedules) {
    waitUntilDueSchedulesFired(schedules);
    waitUntil(
        "the scheduled runs have finished", () -> sql.queryLong("SELECT count(*) FROM task") == 0);
  }
}
