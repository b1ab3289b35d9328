package org.dbos4j.internal.db.admin;

import java.time.Instant;
import org.dbos4j.WorkflowStatus;
import org.jspecify.annotations.Nullable;

/// The state that decides whether, and from where, a workflow can be resumed or retried.
///
/// @param cancelling whether it has a cancellation and no outcome yet
/// @param finishedAt distinguishes this outcome from a later one
/// @param cancelledWithParent whether it was cancelled as a descendant of another workflow
/// @param compensated whether compensations have run
/// @param failedPosition the call whose exception ended it, or `Integer.MAX_VALUE`
/// @param awaitedChildRowId the child that the failed call waited for
/// @param hasLaterEffects whether it started a child, or sent or received a message, after that
///   call
/// @param requestedVersionId the ID of the requested version in its application, if that exists

public record ResumeCandidate(
    long rowId,
    @Nullable Long parentRowId,
    String workflowId,
    String app,
    WorkflowStatus status,
    boolean cancelling,
    @Nullable Instant finishedAt,
    boolean cancelledWithParent,
    boolean compensated,
    int failedPosition,
    @Nullable Long awaitedChildRowId,
    boolean hasLaterEffects,
    @Nullable Integer requestedVersionId) {
  public boolean isCancelled() {
    return cancelling || status == WorkflowStatus.CANCELLED || status == WorkflowStatus.TIMED_OUT;
  }

  public boolean isResumable() {
    return isCancelled() || status == WorkflowStatus.HALTED;
  }

  public boolean hasFailed() {
    return status == WorkflowStatus.ERROR;
  }
}
