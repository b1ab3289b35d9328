package org.dbos4j.internal.util;

import module java.base;

import org.dbos4j.DatabaseException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs an action on its own thread, at an interval and on request. A request that arrives during
/// an iteration causes another one. No exception ends the thread.
public final class PeriodicTask implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(PeriodicTask.class);
  private static final long ORIGIN_NANOS = System.nanoTime();
  private static final long MAX_DELAY_NANOS = TimeUnit.DAYS.toNanos(1);
  private static final long RETRY_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Thread thread;
  private final Runnable action;
  private final long intervalNanos;
  private final AtomicLong nextRunNanos = new AtomicLong(Long.MAX_VALUE);
  private long notBeforeNanos;
  private boolean failing;
  private volatile boolean closed;

  public PeriodicTask(String name, Duration interval, Runnable action) {
    this.action = action;
    this.intervalNanos = Math.min(MAX_DELAY_NANOS, TimeUnit.NANOSECONDS.convert(interval));
    thread = Threads.newService(name, this::runLoop);
  }

  public void start() {
    runWithin(intervalNanos);
    thread.start();
  }

  public void runNow() {
    runWithin(0);
  }

  public void runWithin(long delayNanos) {
    long dueNanos = getElapsedNanos() + Math.clamp(delayNanos, 0, MAX_DELAY_NANOS);
    if (dueNanos < nextRunNanos.get()
        && dueNanos < nextRunNanos.getAndAccumulate(dueNanos, Math::min)) {
      LockSupport.unpark(thread);
    }
  }

  /// Called by the action: delays the next iteration, even if one is requested earlier.
  public void throttle(long delayNanos) {
    notBeforeNanos = getElapsedNanos() + delayNanos;
  }

  private void runLoop() {
    while (!closed) {
      long waitNanos = Math.max(nextRunNanos.get(), notBeforeNanos) - getElapsedNanos();
      if (waitNanos > 0) {
        LockSupport.parkNanos(this, waitNanos);
      } else {
        nextRunNanos.set(getElapsedNanos() + intervalNanos);
        runIteration();
      }
    }
  }

  private void runIteration() {
    try {
      action.run();
      failing = false;
    } catch (RuntimeException | Error e) { // First, because logging may throw too.
      throttle(RETRY_DELAY_NANOS);
      runNow();
      // Database logs an outage once for the whole process.
      boolean reported = failing || (e instanceof DatabaseException failure && failure.isOutage());
      if (!reported && !closed) {
        log.warn("{} failed and will be retried", thread.getName(), e);
      }
      failing = true;
    }
  }

  private static long getElapsedNanos() {
    return System.nanoTime() - ORIGIN_NANOS;
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    Threads.join(thread, Duration.ofSeconds(2));
  }
}
