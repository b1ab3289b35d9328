package org.dbos4j.micrometer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import module java.base;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import org.dbos4j.DBOSListener;
import org.dbos4j.QueueControl;
import org.dbos4j.WorkflowStatus;
import org.jspecify.annotations.Nullable;

/// Counts and times the workflows and steps of one process. Pass it to
/// [org.dbos4j.DBOS#addListener], and each queue to [#monitor].
public final class DBOSMetrics implements DBOSListener {
  private static final Duration GAUGE_TIMEOUT = Duration.ofSeconds(1);

  private final MeterRegistry registry;
  private final AtomicInteger loadedWorkflowCount = new AtomicInteger();
  private final Counter takeoverCounter;
  private final Counter recoveredCounter;

  public DBOSMetrics(MeterRegistry registry) {
    this.registry = registry;
    Gauge.builder("dbos.workflows.loaded", loadedWorkflowCount::get).register(registry);
    takeoverCounter = registry.counter("dbos.takeovers");
    recoveredCounter = registry.counter("dbos.workflows.recovered");
  }

  /// Adds gauges of the queue's depth and age. They query the database when read, and report NaN
  /// while it is unavailable.
  public void monitor(QueueControl queue) {
    Tags tags = Tags.of("queue", queue.name());
    Gauge.builder("dbos.queue.depth", new TimeLimitedGauge(queue::depth, GAUGE_TIMEOUT))
        .tags(tags)
        .register(registry);
    TimeLimitedGauge age = new TimeLimitedGauge(() -> queue.oldestAge().toMillis(), GAUGE_TIMEOUT);
    TimeGauge.builder("dbos.queue.age", age, TimeUnit.MILLISECONDS).tags(tags).register(registry);
  }

  @Override
  public RunEnd onRun(Run run) {
    Tags tags =
        Tags.of("workflow", run.workflowName(), "queue", Objects.toString(run.queue(), "none"));
    if (run.resumed()) {
      registry.counter("dbos.workflows.resumed", tags).increment();
    } else {
      registry.timer("dbos.workflows.started", tags).record(run.age());
    }
    long createdAtNanos = getMonotonicNanos() - run.age().toNanos();
    loadedWorkflowCount.incrementAndGet();
    return (status, error) -> {
      loadedWorkflowCount.decrementAndGet();
      if (status != WorkflowStatus.WAITING) {
        registry
            .timer("dbos.workflows.ended", tags.and("status", status.name()))
            .record(getMonotonicNanos() - createdAtNanos, NANOSECONDS);
      }
    };
  }

  @Override
  public @Nullable Object aroundStep(Attempt attempt, Callable<@Nullable Object> body)
      throws Exception {
    Tags tags = Tags.of("workflow", attempt.run().workflowName(), "step", attempt.stepName());
    if (attempt.number() > 1) {
      registry.counter("dbos.steps.retries", tags).increment();
    }
    Timer.Sample sample = Timer.start(registry);
    String status = "ERROR";
    try {
      Object result = body.call();
      status = "SUCCESS";
      return result;
    } finally {
      sample.stop(registry.timer("dbos.steps.attempts", tags.and("status", status)));
    }
  }

  @Override
  public void onTakeover(String executorId, int workflowCount) {
    takeoverCounter.increment();
    recoveredCounter.increment(workflowCount);
  }

  private long getMonotonicNanos() {
    return registry.config().clock().monotonicTime();
  }
}
