package org.dbos4j;

import java.time.Duration;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// The limits of a queue. Null means unlimited. Start from [#NONE]: components will be added, so
/// the constructor is not stable API.
///
/// @param concurrency how many workflows may have started and not ended, across all processes
/// @param workerConcurrency how many workflows one process may hold in memory
/// @param rate how fast workflows may start
/// @param keyConcurrency like `concurrency`, for each key
/// @param keyRate like `rate`, for each key
public record QueueLimits(
    @Nullable Integer concurrency,
    @Nullable Integer workerConcurrency,
    @Nullable RateLimit rate,
    @Nullable Integer keyConcurrency,
    @Nullable RateLimit keyRate) {
  public static final QueueLimits NONE = new QueueLimits(null, null, null, null, null);

  public QueueLimits {
    checkLimit("concurrency", concurrency);
    checkLimit("workerConcurrency", workerConcurrency);
    checkLimit("keyConcurrency", keyConcurrency);
  }

  private static void checkLimit(String name, @Nullable Integer limit) {
    if (limit != null) {
      Preconditions.checkAtLeastOne(name, limit);
    }
  }

  public QueueLimits concurrency(@Nullable Integer limit) {
    return new QueueLimits(limit, workerConcurrency, rate, keyConcurrency, keyRate);
  }

  public QueueLimits workerConcurrency(@Nullable Integer limit) {
    return new QueueLimits(concurrency, limit, rate, keyConcurrency, keyRate);
  }

  public QueueLimits rate(@Nullable RateLimit limit) {
    return new QueueLimits(concurrency, workerConcurrency, limit, keyConcurrency, keyRate);
  }

  public QueueLimits rate(int count, Duration period) {
    return rate(new RateLimit(count, period));
  }

  public QueueLimits keyConcurrency(@Nullable Integer limit) {
    return new QueueLimits(concurrency, workerConcurrency, rate, limit, keyRate);
  }

  public QueueLimits keyRate(@Nullable RateLimit limit) {
    return new QueueLimits(concurrency, workerConcurrency, rate, keyConcurrency, limit);
  }

  public QueueLimits keyRate(int count, Duration period) {
    return keyRate(new RateLimit(count, period));
  }
}
