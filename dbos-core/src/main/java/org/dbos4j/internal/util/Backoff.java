package org.dbos4j.internal.util;

import module java.base;

/// Exponential backoff with jitter. The cap is low, so that work resumes soon after an outage.
public final class Backoff {
  private static final long MAX_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private long delayNanos = TimeUnit.MILLISECONDS.toNanos(2);

  /// An interrupt does not end the sleep, and stays set afterwards.
  public void sleep() {
    boolean interrupted = Thread.interrupted();
    LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(delayNanos / 2, delayNanos));
    delayNanos = Math.min(MAX_DELAY_NANOS, delayNanos * 2);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
