package org.dbos4j.internal.db.notify;

/// A hint that something has been committed. It carries a queue ID or a workflow's row ID.
///
/// The codes are the wire format between processes of different releases, and the SQL functions in
/// `001.sql` send them too, so they must never change.
public enum Notification {
  /// A queue has a new enqueued task, or a free concurrency slot.
  TASK_ENQUEUED('l'),
  /// A queue has a suspended task that is due.
  TASK_RESUMABLE('w'),
  /// On a queue, a descendant may be able to use the slot of a waiting workflow.
  SLOT_DELEGATED('p'),
  /// A workflow has ended, or has a new message, event or stream item.
  WORKFLOW_CHANGED('c'),
  /// A workflow has been cancelled, timed out or deleted.
  WORKFLOW_CANCELLED('s'),
  /// Something else about queues, versions or the clock has changed.
  POLL_QUEUES('v'),
  /// A schedule has changed.
  SCHEDULES_CHANGED('t');

  /// The ID that stands for every queue or workflow.
  public static final long ALL = 0;

  final char code;

  Notification(char code) {
    this.code = code;
  }
}
