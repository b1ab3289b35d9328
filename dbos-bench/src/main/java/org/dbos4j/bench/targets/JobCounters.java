package org.dbos4j.bench.targets;

import module java.base;

import org.dbos4j.bench.harness.Checks;
import org.dbos4j.bench.harness.Sample;
import org.dbos4j.bench.harness.Stopwatch;

/// Counts the jobs that this process has executed, and records their latencies.
public final class JobCounters {
  private static final int STALL_TIMEOUT_SECONDS = 60;

  private final AtomicLong executedCount = new AtomicLong();
  private final Map<Long, Double> latenciesMillis = new ConcurrentHashMap<>();
  private volatile long untimedCount;
  private volatile long clockStartNanos;

  public void recordExecution() {
    if (executedCount.getAndIncrement() == untimedCount && clockStartNanos == 0) {
      clockStartNanos = System.nanoTime();
    }
  }

  public long getExecutedCount() {
    return executedCount.get();
  }

  /// Starts the clock at the first job after `jobCount` untimed jobs.
  void startClockAfter(long jobCount) {
    untimedCount = jobCount;
    clockStartNanos = 0;
  }

  /// Starts the clock before the first job, unless some jobs are untimed.
  void startClockIfNoneUntimed() {
    if (untimedCount == 0) {
      clockStartNanos = System.nanoTime();
    }
  }

  double getElapsedSeconds() {
    return Stopwatch.secondsSince(clockStartNanos);
  }

  /// Processes on one machine share the monotonic clock. A replay records no second latency.
  void recordLatency(long sentNanoTime) {
    latenciesMillis.putIfAbsent(sentNanoTime, 1000 * Stopwatch.secondsSince(sentNanoTime));
  }

  /// Waits for `count` latencies, clears them, and returns their median in milliseconds.
  double awaitMedianLatency(int count) throws InterruptedException {
    awaitCount(latenciesMillis::size, count);
    Sample sample = new Sample(List.copyOf(latenciesMillis.values()));
    latenciesMillis.clear();
    return sample.median();
  }

  public void awaitExecutedCount(long count) throws InterruptedException {
    awaitCount(executedCount::get, count);
  }

  private static void awaitCount(LongSupplier progress, long expectedCount)
      throws InterruptedException {
    long lastCount = -1;
    long lastProgressNanos = 0;
    for (long currentCount;
        (currentCount = progress.getAsLong()) < expectedCount;
        Thread.sleep(2)) {
      if (currentCount > lastCount) {
        lastCount = currentCount;
        lastProgressNanos = System.nanoTime();
      }
      Checks.checkState(
          Stopwatch.secondsSince(lastProgressNanos) < STALL_TIMEOUT_SECONDS,
          "Stalled at count " + currentCount + " of " + expectedCount);
    }
  }
}
