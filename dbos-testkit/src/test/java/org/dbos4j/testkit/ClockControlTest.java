package org.dbos4j.testkit;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CountDownLatch;
import org.dbos4j.Durable;
import org.dbos4j.Schedule;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.WorkflowTimeoutException;
import org.junit.jupiter.api.Test;

class ClockControlTest extends TestWorkflowsFixture {
  @Test
  void workflowStartedAfterJumpSeesNewTime() {
    Instant before = app.dbos().now();
    app.jump(ofDays(30));
    assertThat(Instant.parse(startWorkflow(_ -> Durable.now().toString()).result()))
        .isAfter(before.plus(ofDays(30)));
    assertThatThrownBy(() -> app.skip(ofDays(-1)))
        .hasMessageContaining("duration must not be negative");
  }

  @Test
  void skipRunsEveryFireTime() {
    workflowBody = w -> w.echo("scheduled");
    // Advance to 01:00 UTC, whatever the time at which the test starts.
    Instant now = app.dbos().now();
    app.jump(Duration.between(now, now.plus(ofDays(1)).truncatedTo(ChronoUnit.DAYS)).plusHours(1));
    app.dbos()
        .schedules()
        .create(
            Schedule.of("daily", "0 0 * * *", "TestWorkflows.main").missed(Schedule.Missed.SKIP));
    app.skip(ofDays(4));
    assertThat(app.attempts("echo")).hasSize(4);
    app.jump(ofDays(4));
    app.awaitIdle();
    assertThat(app.attempts("echo")).hasSize(4);
  }

  @Test
  void skipExpiresDelaysAndTimeouts() {
    WorkflowOptions options = WorkflowOptions.defaults().delay(ofHours(5)).timeout(ofHours(2));
    WorkflowHandle<String> sleeper =
        serialQueue.enqueue(() -> workflows.sleepAndEcho(ofDays(1)), options);
    app.skip(ofHours(4));
    assertThat(sleeper.status()).isEqualTo(WorkflowStatus.DELAYED);
    app.skip(ofHours(2));
    assertThat(sleeper.status()).isEqualTo(WorkflowStatus.WAITING);
    app.skip(ofHours(2));
    assertThat(sleeper.status()).isEqualTo(WorkflowStatus.TIMED_OUT);
  }

  @Test
  void workBlockedByLimitOrPauseIsIdle() {
    var _ = serialQueue.enqueue(() -> workflows.sleepAndEcho(ofDays(1)));
    WorkflowHandle<String> second = serialQueue.enqueue(() -> workflows.sleepAndEcho(ofDays(1)));
    var _ = hourlyQueue.enqueue(() -> workflows.sleepAndEcho(Duration.ZERO));
    WorkflowHandle<String> rateLimited =
        hourlyQueue.enqueue(() -> workflows.sleepAndEcho(Duration.ZERO));
    app.skip(ofMinutes(30));
    assertThat(second.status()).isEqualTo(WorkflowStatus.ENQUEUED);
    assertThat(rateLimited.status()).isEqualTo(WorkflowStatus.ENQUEUED);
    assertThat(app.finish(rateLimited.id()).status()).isEqualTo(WorkflowStatus.SUCCESS);

    serialQueue.pause();
    assertThatThrownBy(() -> app.finish(second.id()))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("no timer is pending", "the queue is paused");
  }

  @Test
  void childWithDelegatedSlotIsNotIdle() {
    workflowBody = w -> serialQueue.enqueue(() -> w.sleepAndEcho(ofDays(1))).result();
    String id = serialQueue.enqueue(() -> workflows.main()).id();
    assertThat(app.result(id, String.class)).isEqualTo("slept");
  }

  @Test
  void clockAdvancesToRetryOfAsyncStep() {
    app.stub(
        "echo",
        attempt -> {
          if (attempt.number() == 1) {
            throw new IOException("not yet");
          }
          return "second";
        });
    String id = startWorkflow(w -> Durable.async(() -> w.echo("first")).result()).id();
    assertThat(app.result(id, String.class)).isEqualTo("second");
  }

  @Test
  void blockedStepIsReportedAndCanTimeOut() throws InterruptedException {
    CountDownLatch entered = new CountDownLatch(1);
    app.stub(
        "echo",
        _ -> {
          entered.countDown();
          new CountDownLatch(1).await();
          return "never";
        });
    WorkflowHandle<String> stuck =
        app.dbos()
            .start(
                () -> workflows.sleepAndEcho(Duration.ZERO),
                WorkflowOptions.id("stuck").timeout(ofHours(1)));
    entered.await();
    app.patience(Duration.ofMillis(20));
    assertThatThrownBy(app::awaitIdle).hasMessageContaining("workflow 'stuck' is running");
    app.jump(ofHours(2));
    assertThatThrownBy(stuck::result).isInstanceOf(WorkflowTimeoutException.class);
  }
}
