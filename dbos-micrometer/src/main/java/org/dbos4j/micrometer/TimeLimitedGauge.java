package org.dbos4j.micrometer;

import module java.base;

/// Supplies a gauge value from a database query. Metrics matter most during an outage, so a query
/// must not block the scrape: after `timeout` the value is NaN, and it remains NaN until that query
/// ends.
final class TimeLimitedGauge implements Supplier<Number> {
  private static final Executor THREAD_PER_QUERY =
      task -> Thread.ofVirtual().name("dbos-metrics").start(task);

  private final Supplier<Number> query;
  private final Duration timeout;
  private CompletableFuture<Number> result = CompletableFuture.completedFuture(0);
  private volatile boolean queryInProgress;

  TimeLimitedGauge(Supplier<Number> query, Duration timeout) {
    this.query = query;
    this.timeout = timeout;
  }

  @Override
  public Number get() {
    return getOrStartQuery().join();
  }

  private synchronized CompletableFuture<Number> getOrStartQuery() {
    if (!queryInProgress) {
      queryInProgress = true;
      result =
          CompletableFuture.supplyAsync(query, THREAD_PER_QUERY)
              .whenComplete((_, _) -> queryInProgress = false)
              .exceptionally(_ -> Double.NaN)
              .completeOnTimeout(Double.NaN, timeout.toMillis(), TimeUnit.MILLISECONDS);
    }
    return result;
  }
}
