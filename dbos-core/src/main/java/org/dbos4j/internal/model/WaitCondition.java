package org.dbos4j.internal.model;

import org.jspecify.annotations.Nullable;

/// A condition on the workflow `targetRowId` that can be awaited. A wait for an event or a stream
/// also ends when that workflow ends.
///
/// @param targetId the ID that the workflow must have, since a restore or failover lets another
///   workflow take its row ID; null if the waiter's own claim vouches for the row
/// @param subject as stored in `waiter.subject` and `output.subject`
/// @param firstItem the number of the first stream item that satisfies the condition
/// @param maxValueBytes the length above which a match omits its value
public record WaitCondition(
    long targetRowId,
    @Nullable String targetId,
    String subject,
    long firstItem,
    int maxValueBytes) {
  /// What satisfied a condition.
  ///
  /// @param messageNumber identifies the message, if the condition is for one
  public record Match(CallResult result, long messageNumber, boolean omitsValue) {
    public Match(CallResult result) {
      this(result, 0, false);
    }
  }

  private static final String END = "end";
  private static final String EVENT = "event ";
  private static final String MESSAGE = "message ";

  public WaitCondition(
      long targetRowId, @Nullable String targetId, String subject, long firstItem) {
    this(targetRowId, targetId, subject, firstItem, Integer.MAX_VALUE);
  }

  public WaitCondition withMaxValueBytes(int limit) {
    return new WaitCondition(targetRowId, targetId, subject, firstItem, limit);
  }

  /// The workflow has ended, or has been halted or deleted.
  public static WaitCondition forEnd(long rowId, @Nullable String workflowId) {
    return new WaitCondition(rowId, workflowId, END, 0);
  }

  public static WaitCondition forMessage(long rowId, String topic) {
    return new WaitCondition(rowId, null, MESSAGE + topic, 0);
  }

  public static WaitCondition forEvent(long rowId, String workflowId, String key) {
    return new WaitCondition(rowId, workflowId, getEventSubject(key), 0);
  }

  public static String getEventSubject(String key) {
    return EVENT + key;
  }

  public static String getStreamSubject(String key) {
    return "stream " + key;
  }

  public static boolean isEventSubject(String subject) {
    return subject.startsWith(EVENT);
  }

  public boolean isEnd() {
    return subject.equals(END);
  }

  public boolean isMessage() {
    return subject.startsWith(MESSAGE);
  }
}
