package org.dbos4j.internal.execution.control;

import java.util.concurrent.atomic.AtomicBoolean;

/// Whether an execution holds the process's one permit for workflows that may have crashed it.

public final class Quarantine {
  private final WorkerPermit permit;
  private final AtomicBoolean held;
  private final long startNanos = System.nanoTime();

  public Quarantine(WorkerPermit permit, boolean quarantined) {
    this.permit = permit;
    held = new AtomicBoolean(quarantined);
  }

  public long getStartNanos() {
    return startNanos;
  }

  /// Does nothing unless the permit is held.
  public void release() {
    if (held.get() && held.getAndSet(false)) {
      permit.releaseQuarantine();
    }
  }
}
