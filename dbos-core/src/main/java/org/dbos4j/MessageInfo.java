package org.dbos4j;

import java.time.Instant;

/// A message that was sent to a workflow.
public record MessageInfo(String topic, State state, Instant sentAt, StoredValue value) {
  /// What the receiver has done with it.
  public enum State {
    WAITING,
    RECEIVED,
    /// It could not be decoded as the type that the workflow expected.
    REJECTED
  }
}
