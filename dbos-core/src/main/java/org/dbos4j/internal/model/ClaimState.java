package org.dbos4j.internal.model;

/// What a fenced statement found in the task's row.
public sealed interface ClaimState {
  ClaimState HELD = new Held();
  ClaimState LOST = new Lost();

  /// The token is current.
  record Held() implements ClaimState {}

  /// The token is current, and the workflow has been asked to end.
  record Cancelled(CancelReason reason) implements ClaimState {}

  /// The token is outdated, so nothing was written.
  record Lost() implements ClaimState {}
}
