package org.dbos4j.internal.db;

import java.time.Duration;
import org.dbos4j.QueueLimits;
import org.dbos4j.RateLimit;
import org.dbos4j.Serializer;
import org.jspecify.annotations.Nullable;

/// The JSON in `queue.declared` and `queue.override`. The component names and their order are
/// stored.

public record StoredQueueLimits(
    @Nullable Integer concurrency,
    @Nullable Integer workerConcurrency,
    @Nullable Rate rate,
    @Nullable Integer keyConcurrency,
    @Nullable Rate keyRate) {
  record Rate(int count, Duration period) {
    static @Nullable Rate of(@Nullable RateLimit limit) {
      return limit == null ? null : new Rate(limit.count(), limit.period());
    }

    static @Nullable RateLimit toLimit(@Nullable Rate rate) {
      return rate == null ? null : new RateLimit(rate.count, rate.period);
    }
  }

  /// Null if there is no limit.
  public static @Nullable String encode(QueueLimits limits) {
    var stored =
        new StoredQueueLimits(
            limits.concurrency(),
            limits.workerConcurrency(),
            Rate.of(limits.rate()),
            limits.keyConcurrency(),
            Rate.of(limits.keyRate()));
    return limits.equals(QueueLimits.NONE)
        ? null
        : Serializer.json().serialize(stored, StoredQueueLimits.class);
  }

  static QueueLimits decode(@Nullable String json) {
    return json != null
            && Serializer.json().deserialize(json, StoredQueueLimits.class)
                instanceof StoredQueueLimits stored
        ? new QueueLimits(
            stored.concurrency,
            stored.workerConcurrency,
            Rate.toLimit(stored.rate),
            stored.keyConcurrency,
            Rate.toLimit(stored.keyRate))
        : QueueLimits.NONE;
  }
}
