package org.dbos4j.tests.execution;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.StepOptions;
import org.dbos4j.StepTimeoutException;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StepRetryTest extends TestCluster {
  static class Flows {
    private final EventLog eventLog;
    private final CountDownLatch firstAttemptRelease = new CountDownLatch(1);
    private final AtomicBoolean attempted = new AtomicBoolean();
    private StepOptions options = StepOptions.defaults();

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Step(maxAttempts = 3, delayMillis = 100, backoff = 3)
    void failWithBackoff() throws IOException {
      failAttempt();
    }

    @Step(
        maxAttempts = 3,
        delayMillis = 1,
        retryOn = RuntimeException.class,
        abortOn = IllegalArgumentException.class)
    void failByKind(String kind) throws IOException {
      eventLog.record(kind);
      switch (kind) {
        case "retried" -> throw new IllegalStateException();
        case "aborted" -> throw new NumberFormatException();
        default -> throw new IOException();
      }
    }

    /// The first attempt ignores its interrupt.
    @Step(maxAttempts = 100, delayMillis = 1, timeoutMillis = 200)
    String ignoreFirstInterrupt() throws InterruptedException {
      if (attempted.getAndSet(true)) {
        return "on time";
      }
      try {
        firstAttemptRelease.await();
      } catch (InterruptedException _) {
        eventLog.record("interrupted");
        firstAttemptRelease.await();
      }
      return "late";
    }

    @Workflow
    void runAnnotatedStep() throws IOException {
      failWithBackoff();
    }

    @Workflow
    void runInlineStep() throws IOException {
      Durable.step("inline", options, this::failAttempt);
    }

    @Workflow
    void runFilteredStep(String kind) throws IOException {
      failByKind(kind);
    }

    @Workflow
    String runStepWithTimeout() throws InterruptedException {
      return ignoreFirstInterrupt();
    }

    @Workflow
    List<String> readIdempotencyKeys() {
      return List.of(
          Durable.step("key", String.class, Durable::idempotencyKey),
          Durable.step("key", String.class, Durable::idempotencyKey));
    }

    private void failAttempt() throws IOException {
      eventLog.record("attempt " + Durable.idempotencyKey());
      throw new IOException("failure " + eventLog.countEvents("attempt"));
    }
  }

  private Flows flows;

  @BeforeEach
  void launchNode() {
    flows = launch(Flows.class).flows();
  }

  @Test
  void backsOffByAnnotation() {
    assertThatThrownBy(flows::runAnnotatedStep)
        .isInstanceOf(IOException.class)
        .hasMessage("failure 3");
    assertRetryDelays(100, 300);
    assertThat(Set.copyOf(eventLog.getEvents())).as("idempotency keys").hasSize(1);
  }

  @Test
  void backsOffByStepOptions() {
    flows.options = StepOptions.maxAttempts(3).delay(ofMillis(100)).backoff(3);
    assertThatThrownBy(flows::runInlineStep)
        .isInstanceOf(IOException.class)
        .hasMessage("failure 3");
    assertRetryDelays(100, 300);
  }

  @Test
  void capsDelayAtMaxDelay() {
    flows.options =
        StepOptions.maxAttempts(4).delay(ofMillis(20)).backoff(1000).maxDelay(ofMillis(50));
    assertThatThrownBy(flows::runInlineStep).hasMessage("failure 4");
    assertRetryDelays(20, 50, 50);
  }

  @Test
  void jitterShortensDelayByAtMostItsFraction() {
    flows.options = StepOptions.maxAttempts(21).delay(ofMillis(20)).backoff(1).jitter(0.5);
    assertThatThrownBy(flows::runInlineStep).hasMessage("failure 21");
    assertThat(sql.queryLong("SELECT min(wake_at - started_at) FROM step")).isGreaterThan(9_500);
    assertThat(sql.queryLong("SELECT max(wake_at - finished_at) FROM step")).isLessThan(20_500);
    assertThat(sql.queryLong("SELECT min(wake_at - finished_at) FROM step")).isLessThan(18_000);
  }

  @Test
  void makesOneAttemptByDefault() {
    assertThatThrownBy(flows::runInlineStep).hasMessage("failure 1");
    assertRetryDelays();
  }

  @Test
  void retriesOnlyExceptionsThatMatchFilter() {
    assertThatThrownBy(() -> flows.runFilteredStep("retried"))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> flows.runFilteredStep("aborted"))
        .isInstanceOf(NumberFormatException.class);
    assertThatThrownBy(() -> flows.runFilteredStep("other")).isInstanceOf(IOException.class);
    assertThat(eventLog.getEvents())
        .containsExactly("retried", "retried", "retried", "aborted", "other");

    flows.options =
        StepOptions.maxAttempts(9)
            .delay(Duration.ZERO)
            .retryIf(e -> !"failure 2".equals(e.getMessage()));
    assertThatThrownBy(flows::runInlineStep).hasMessage("failure 2");
  }

  @Test
  void exceptionInRetryFilterPreservesStepFailure() {
    flows.options = StepOptions.maxAttempts(3).retryIf(e -> e.getCause().getMessage() == null);
    assertThatThrownBy(flows::runInlineStep)
        .isInstanceOf(IOException.class)
        .hasMessage("failure 1");
    assertThat(sql.queryStrings("SELECT mark FROM step")).containsExactly("ERROR");
  }

  @Test
  void timedOutAttemptIsInterruptedAndRetriedEvenIfStillRunning() throws InterruptedException {
    try {
      assertThat(flows.runStepWithTimeout()).isEqualTo("on time");
      eventLog.waitForEvent("interrupted");
    } finally {
      flows.firstAttemptRelease.countDown();
    }
  }

  @Test
  void timeoutOfLastAttemptFailsStep() {
    eventLog.blockAt("attempt");
    flows.options = StepOptions.defaults().timeout(ofMillis(50));
    assertThatThrownBy(flows::runInlineStep)
        .isInstanceOf(StepTimeoutException.class)
        .hasMessageContainingAll("'inline'", "50 ms");
  }

  @Test
  void everyStepHasDistinctIdempotencyKey() {
    assertThat(
            Stream.of(flows.readIdempotencyKeys(), flows.readIdempotencyKeys())
                .flatMap(List::stream))
        .hasSize(4)
        .doesNotHaveDuplicates();
  }

  /// `wake_at` is computed between an attempt's `started_at` and `finished_at`, so these bounds
  /// hold on any machine.
  private void assertRetryDelays(int... expectedMillis) {
    assertThat(sql.queryStrings("SELECT attempt FROM step WHERE wake_at IS NOT NULL"))
        .hasSameSizeAs(expectedMillis);
    assertThat(eventLog.getEvents()).hasSize(expectedMillis.length + 1);
    for (int i = 0; i < expectedMillis.length; i++) {
      String fromClause = " FROM step WHERE attempt = " + (i + 1);
      assertThat(expectedMillis[i] * 1000L)
          .isBetween(
              sql.queryLong("SELECT wake_at - finished_at - 500" + fromClause),
              sql.queryLong("SELECT wake_at - started_at + 500" + fromClause));
      assertThat(sql.queryLong("SELECT started_at + 500 FROM step WHERE attempt = " + (i + 2)))
          .isGreaterThan(sql.queryLong("SELECT wake_at" + fromClause));
    }
  }
}
