package org.dbos4j.internal.db.queue;

/// The kinds of task that a claim can take, in descending order of precedence.
public enum ClaimSource {
  /// Suspended tasks that are due. They already hold their concurrency slots.
  RESUMABLE,
  /// Like `RESUMABLE`, for one task that may have crashed its last owners.
  QUARANTINED,
  /// One enqueued descendant that takes the slot of a waiting ancestor.
  DELEGATE,
  /// The head of the ready queue, or of each partition in round-robin order.
  ENQUEUED;

  /// Whether the claim starts a workflow, and so is subject to pauses and limits.
  public boolean startsWorkflows() {
    return this == DELEGATE || this == ENQUEUED;
  }
}
