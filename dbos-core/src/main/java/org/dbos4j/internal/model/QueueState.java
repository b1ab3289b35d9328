package org.dbos4j.internal.model;

import org.dbos4j.QueueLimits;

/// The row of a queue.
///
/// @param overridden whether `limits` were set at run time instead of in the code

public record QueueState(
    int id, int revision, boolean paused, QueueLimits limits, boolean overridden) {
  /// Whether started workflows hold concurrency slots.
  public boolean hasSlots() {
    return limits.concurrency() != null || limits.keyConcurrency() != null;
  }

  public boolean hasRateLimit() {
    return limits.rate() != null || limits.keyRate() != null;
  }

  /// Whether a limit spans processes, which then have to claim one at a time.
  public boolean hasSharedLimit() {
    return hasSlots() || hasRateLimit();
  }
}
