package org.dbos4j.tests.support;

/// The stored letters that begin a NOTIFY payload. A queue's row ID, or [#ALL], follows the letter.
public final class NotifyCodes {
  /// A queue has a started workflow that can continue.
  public static final String TASK_RESUMABLE = "w";

  /// Queues, versions or the clock have changed.
  public static final String POLL_QUEUES = "v";

  /// The row ID that matches every queue.
  public static final String ALL = "0";

  private NotifyCodes() {}
}
