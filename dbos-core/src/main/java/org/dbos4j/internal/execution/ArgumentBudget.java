package org.dbos4j.internal.execution;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/// Bounds the memory for long arguments, however many workflows are claimed. Each queue may load
/// one workflow beyond the bound, so that no queue waits for another.
final class ArgumentBudget {
  /// Closing it returns the memory.
  interface Reservation extends AutoCloseable {
    @Override
    void close();
  }

  private static final long POLL_INTERVAL_MILLIS = 250;

  private final int maxKilobytes;
  private final Semaphore sharedKilobytes;
  private final Map<Integer, Semaphore> reserveByQueueId = new ConcurrentHashMap<>();

  ArgumentBudget(long maxBytes) {
    maxKilobytes = (int) Math.min(1 << 30, maxBytes / 1024);
    sharedKilobytes = new Semaphore(maxKilobytes);
  }

  /// @param checkAbort is called while the caller waits, and throws to end the wait
  Reservation reserve(int queueId, int bytes, Runnable checkAbort) throws InterruptedException {
    int kilobytes = Math.min(maxKilobytes, bytes / 1024);
    Semaphore queueReserve = reserveByQueueId.computeIfAbsent(queueId, _ -> new Semaphore(1));
    for (long timeoutMillis = 0;
        !sharedKilobytes.tryAcquire(kilobytes, timeoutMillis, TimeUnit.MILLISECONDS);
        timeoutMillis = POLL_INTERVAL_MILLIS) {
      if (queueReserve.tryAcquire()) {
        return queueReserve::release;
      }
      checkAbort.run();
    }
    return () -> sharedKilobytes.release(kilobytes);
  }
}
