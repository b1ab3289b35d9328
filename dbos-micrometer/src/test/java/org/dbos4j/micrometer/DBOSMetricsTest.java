package org.dbos4j.micrometer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.dbos4j.DBOS;
import org.dbos4j.Queue;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;

@WithPostgres
class DBOSMetricsTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(90);

  static class Shop {
    private final AtomicInteger callCount = new AtomicInteger();

    @Step(maxAttempts = 2, delayMillis = 20)
    public void charge() {
      if (callCount.incrementAndGet() == 1) {
        throw new IllegalStateException("Declined");
      }
    }

    @Workflow
    public void sell(boolean fail) {
      charge();
      if (fail) {
        throw new IllegalStateException("Sold out");
      }
    }
  }

  private final MeterRegistry registry = new SimpleMeterRegistry();

  @Test
  void countsAndTimesWorkflowsAndSteps(TestDatabase database) {
    try (DBOS dbos = new DBOS(database.config("shop").build())) {
      Shop shop = dbos.register(Shop.class);
      Queue queue = dbos.queue("sales").register();
      // snippet: metrics
      DBOSMetrics metrics = new DBOSMetrics(registry);
      dbos.addListener(metrics);
      metrics.monitor(queue);
      // end snippet
      assertThat(getGaugeValue("dbos.queue.depth")).as("Before the launch").isNaN();
      dbos.launch();

      queue.pause();
      WorkflowHandle<Void> sale = queue.enqueue(() -> shop.sell(false));
      waitForGauge("dbos.queue.depth", depth -> depth == 1);
      waitForGauge("dbos.queue.age", age -> age > 0);
      queue.resume();
      sale.result();
      assertThatThrownBy(() -> shop.sell(true)).hasMessage("Sold out");
      waitForGauge("dbos.queue.depth", depth -> depth == 0);
    }

    String[] successTags = {"workflow", "Shop.sell", "queue", "sales", "status", "SUCCESS"};
    assertThat(getTimerCount("dbos.workflows.started", "queue", "sales")).isPositive();
    assertThat(getTimerCount("dbos.workflows.ended", successTags)).isEqualTo(1);
    assertThat(
            registry.get("dbos.workflows.ended").tags(successTags).timer().totalTime(MILLISECONDS))
        .isPositive();
    assertThat(getTimerCount("dbos.workflows.ended", "queue", "none", "status", "ERROR"))
        .isEqualTo(1);
    assertThat(getTimerCount("dbos.steps.attempts", "step", "charge", "status", "ERROR"))
        .isEqualTo(1);
    assertThat(getTimerCount("dbos.steps.attempts", "step", "charge", "status", "SUCCESS"))
        .isEqualTo(2);
    assertThat(registry.get("dbos.steps.retries").counter().count()).isEqualTo(1);
    assertThat(getGaugeValue("dbos.workflows.loaded")).isZero();
  }

  @Test
  void countsTakeovers() {
    new DBOSMetrics(registry).onTakeover("dead", 3);

    assertThat(registry.get("dbos.takeovers").counter().count()).isEqualTo(1);
    assertThat(registry.get("dbos.workflows.recovered").counter().count()).isEqualTo(3);
  }

  @Test
  void blockedQueryNeitherBlocksScrapeNorAccumulatesQueries() {
    Semaphore queryPermits = new Semaphore(0);
    AtomicInteger queryCount = new AtomicInteger();
    TimeLimitedGauge gauge =
        new TimeLimitedGauge(
            () -> {
              queryCount.incrementAndGet();
              queryPermits.acquireUninterruptibly();
              return 7;
            },
            Duration.ofMillis(50));

    assertThat(gauge.get().doubleValue()).isNaN();
    assertThat(gauge.get().doubleValue()).isNaN();
    assertThat(queryCount).hasValueLessThan(2);
    queryPermits.release(Integer.MAX_VALUE);
    await().atMost(TIMEOUT).until(() -> gauge.get().equals(7));
  }

  private void waitForGauge(String name, Predicate<Double> expected) {
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(TIMEOUT)
        .until(() -> getGaugeValue(name), expected);
  }

  private double getGaugeValue(String name) {
    return registry.get(name).gauge().value();
  }

  private long getTimerCount(String timer, String... tags) {
    return registry.get(timer).tags(tags).timer().count();
  }
}
