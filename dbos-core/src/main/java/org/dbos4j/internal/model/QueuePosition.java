package org.dbos4j.internal.model;

/// A position in a ready queue, which is ordered by priority and then by sequence number.
public record QueuePosition(int priority, long sequenceNumber) {
  public static final QueuePosition HEAD = new QueuePosition(Integer.MIN_VALUE, 0);
}
