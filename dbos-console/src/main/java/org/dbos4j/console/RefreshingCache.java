package org.dbos4j.console;

import module java.base;

import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;

/// A stale-while-revalidate cache of one value. If the last load was slow, callers get the cached
/// value while a background refresh runs. Otherwise every call loads the value.
final class RefreshingCache<T> {
  /// The minimum refresh interval, as a multiple of the load time. It bounds the database load.
  private static final int REFRESH_INTERVAL_FACTOR = 5;

  /// @param asOf when the value was loaded, or null if it was loaded for this call
  record Result<T>(T value, @Nullable Instant asOf) {}

  private record Entry<T>(T value, Instant startedAt, Duration loadTime) {}

  private final Supplier<T> loader;
  private final Predicate<Duration> isSlow;
  private final Executor refreshExecutor;
  private final AtomicBoolean refreshing = new AtomicBoolean();
  private volatile @Nullable Entry<T> latest;
  private volatile Instant invalidatedAt = Instant.MIN;

  RefreshingCache(Supplier<T> loader, Predicate<Duration> isSlow, Executor refreshExecutor) {
    this.loader = loader;
    this.isSlow = isSlow;
    this.refreshExecutor = refreshExecutor;
  }

  Result<T> getValue() {
    Entry<T> cached = latest;
    if (cached == null
        || !cached.startedAt.isAfter(invalidatedAt)
        || !isSlow.test(cached.loadTime)) {
      return new Result<>(load(), null);
    }
    Instant refreshAt =
        cached.startedAt.plus(cached.loadTime.multipliedBy(REFRESH_INTERVAL_FACTOR));
    if (!Instant.now().isBefore(refreshAt) && refreshing.compareAndSet(false, true)) {
      refreshExecutor.execute(this::refresh);
    }
    return new Result<>(cached.value, cached.startedAt);
  }

  /// Makes the next call load the value, so that it reflects a preceding change.
  void invalidate() {
    invalidatedAt = Instant.now();
  }

  private T load() {
    Instant startedAt = Instant.now();
    T value = loader.get();
    latest = new Entry<>(value, startedAt, Duration.between(startedAt, Instant.now()));
    return value;
  }

  private void refresh() {
    try {
      load();
    } catch (DBOSException _) {
      latest = null; // The next call loads synchronously and throws the error.
    } finally {
      refreshing.set(false);
    }
  }
}
