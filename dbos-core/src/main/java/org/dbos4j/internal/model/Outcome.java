package org.dbos4j.internal.model;

import org.jspecify.annotations.Nullable;

/// How a workflow ended.

public sealed interface Outcome {
  /// The workflow returned the encoded `value`.
  record Success(@Nullable String value) implements Outcome {}

  /// The workflow threw the encoded `error`.
  ///
  /// @param failedPosition the call that threw it, or null if the workflow's own code did
  record Failure(String error, @Nullable Integer failedPosition) implements Outcome {}

  /// The workflow was cancelled or timed out.
  record Cancelled(CancelReason reason) implements Outcome {}

  /// The result of a wait for this workflow.
  default CallResult toCallResult() {
    return switch (this) {
      case Success(String value) -> CallResult.success(value);
      case Failure(String error, _) -> new CallResult(CallStatus.ERROR, error);
      case Cancelled(CancelReason reason) -> new CallResult(reason.toCallStatus(), null);
    };
  }
}
