package org.dbos4j.tests.waiting;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.WorkflowStatus.WAITING;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.dbos4j.Durable;
import org.dbos4j.ResultTimeoutException;
import org.dbos4j.StepOptions;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.Await;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.InMemoryAndSuspended;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class SleepTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    Duration measureSleep(Duration duration) {
      Instant before = Durable.now();
      runRecordedStep("before");
      Durable.sleep(duration);
      runRecordedStep("after");
      return Duration.between(before, Durable.now());
    }

    @Workflow
    String retryTomorrow() {
      StepOptions options = StepOptions.maxAttempts(2).delay(ofDays(1));
      return Durable.step(
          "flaky",
          String.class,
          options,
          () -> {
            eventLog.record("attempt");
            if (eventLog.getEvents().size() == 1) {
              throw new IllegalStateException("not yet");
            }
            return "done";
          });
    }

    @Workflow
    boolean receiveWithinTwoDays() {
      return Durable.recv("go", String.class, ofDays(2)).isPresent();
    }

    @Workflow
    boolean getEventWithinTwoDays(String writerId) {
      return Durable.getEvent(writerId, "never", String.class, ofDays(2)).isPresent();
    }

    @Workflow
    String getResultWithinTwoDays(String workflowId) {
      try {
        return dbos.handle(workflowId, String.class).result(ofDays(2));
      } catch (ResultTimeoutException _) {
        return "timed out";
      }
    }

    @Workflow
    String sleepForever() {
      Durable.sleep(Duration.ofSeconds(Long.MAX_VALUE));
      return "woke";
    }
  }

  private Flows flows;

  @InMemoryAndSuspended
  void sleepLastsAtLeastRequestedDuration(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    assertThat(flows.measureSleep(ofMillis(80))).isGreaterThanOrEqualTo(ofMillis(80));
    assertThat(eventLog.getEvents()).containsExactly("before", "after");
    assertThat(flows.measureSleep(ZERO)).isLessThan(Await.TIMEOUT);
    assertThat(flows.measureSleep(ofDays(-1))).isLessThan(Await.TIMEOUT);
  }

  @Test
  void longSleepResumesOnlyOnExecutorOfSameVersion() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    String id = dbos.start(() -> flows.measureSleep(ofDays(3))).id();
    waitForStatus(id, WAITING);
    dbos.close();

    clock.setOffset(ofDays(4));
    flows = launch(Flows.class, newNotifyOnlyConfig().appVersion("other")).flows();
    assertThat(flows.measureSleep(ZERO)).isLessThan(Await.TIMEOUT);
    assertThat(dbos.handle(id, Duration.class).status()).isEqualTo(WAITING);

    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    assertThat(dbos.handle(id, Duration.class).result()).isGreaterThanOrEqualTo(ofDays(4));
    assertThat(eventLog.getEvents()).containsExactly("before", "before", "after", "after");
  }

  @Test
  void everyKindOfWaitSuspendsAndKeepsOriginalDeadline() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    String sleeperId = dbos.start(flows::sleepForever).id();
    List<String> ids =
        List.of(
            dbos.start(() -> flows.measureSleep(ofDays(2))).id(),
            dbos.start(flows::receiveWithinTwoDays).id(),
            dbos.start(() -> flows.getEventWithinTwoDays(sleeperId)).id(),
            dbos.start(() -> flows.getResultWithinTwoDays(sleeperId)).id());
    ids.forEach(id -> waitForStatus(id, WAITING));

    // A replay halfway through a wait must not reset its deadline.
    dbos.close();
    clock.setOffset(ofDays(1));
    sql.execute("UPDATE task SET wake_at = clock()");
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    waitUntil(
        "all have been replayed and suspended",
        () ->
            sql.queryStrings("SELECT id FROM task WHERE (wake_at > clock()) IS NOT TRUE")
                .isEmpty());
    assertThat(sql.queryStrings("SELECT id FROM outcome")).isEmpty();

    flows = restartAfter(Flows.class, ofDays(2).plusHours(1)).flows();
    assertThat(dbos.handle(ids.getFirst(), Duration.class).result()).isGreaterThan(ofDays(2));
    assertThat(dbos.handle(ids.get(1), Boolean.class).result()).isFalse();
    assertThat(dbos.handle(ids.get(2), Boolean.class).result()).isFalse();
    assertThat(dbos.handle(ids.get(3), String.class).result()).isEqualTo("timed out");
    assertThat(dbos.handle(sleeperId, String.class).status()).isEqualTo(WAITING);
  }

  @Test
  void longRetryDelaySuspendsWorkflow() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    String id = dbos.start(flows::retryTomorrow).id();
    waitForStatus(id, WAITING);
    assertThat(eventLog.getEvents()).hasSize(1);
    flows = restartAfter(Flows.class, ofDays(2)).flows();
    assertThat(dbos.handle(id, String.class).result()).isEqualTo("done");
    assertThat(tables.readHistory(id)).containsExactly("step flaky RETRY", "step flaky SUCCESS");
  }
}
