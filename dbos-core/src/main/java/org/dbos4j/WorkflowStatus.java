package org.dbos4j;

/// The status of a workflow.
public enum WorkflowStatus {
  /// It will be enqueued at a later time.
  DELAYED,
  /// It is in its queue and has not started.
  ENQUEUED,
  /// It is loaded in a process.
  RUNNING,
  /// It has started and is suspended: it waits for a time, a message, another workflow or an
  /// executor.
  WAITING,
  /// Stopped by a crash loop, changed code or an unreadable value, until it is resumed.
  HALTED,
  SUCCESS,
  ERROR,
  CANCELLED,
  TIMED_OUT;

  /// Whether the workflow has an outcome.
  public boolean isFinished() {
    return this == SUCCESS || this == ERROR || this == CANCELLED || this == TIMED_OUT;
  }
}
