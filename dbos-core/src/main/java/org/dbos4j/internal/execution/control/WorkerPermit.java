package org.dbos4j.internal.execution.control;

import org.jspecify.annotations.Nullable;

/// A loaded workflow's share of the capacity of its queue and its process.

public interface WorkerPermit {
  /// Null for the internal queue, which users never see.
  @Nullable String getQueueName();

  /// Asks to stay loaded during a wait. It is denied when waiting workflows would displace those
  /// that can run.
  ///
  /// @param dependsOnOthers whether the wait may depend on a workflow that needs a permit itself
  boolean tryBeginWaitInMemory(boolean dependsOnOthers);

  void endWaitInMemory();

  /// The workflow's code has ended, and its last write is queued.
  void markFinished(boolean freesSlot);

  /// The last write has completed, and the workflow is unloaded.
  void release();

  /// A quarantined workflow has shown that it does not crash the process.
  void releaseQuarantine();

  /// The suspended workflow is due at this time.
  void schedulePoll(long timeMicros);
}
