package org.dbos4j.internal.model;

/// The status of a history entry. The constants' names are stored in `step.mark`, and must never
/// change.
public enum CallStatus {
  SUCCESS,
  ERROR,
  CANCELLED,
  TIMED_OUT,
  HALTED,
  DELETED,
  /// A wait timed out, or its condition can no longer become true.
  EXPIRED,
  /// An attempt failed, and another follows.
  RETRY,
  /// A wait has begun.
  WAITING,
  /// A message could not be decoded as the expected type.
  REJECTED;

  /// Whether an entry with this status completes its call.
  public boolean isFinal() {
    return this != RETRY && this != WAITING && this != REJECTED;
  }
}
