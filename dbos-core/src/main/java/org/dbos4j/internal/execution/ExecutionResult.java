package org.dbos4j.internal.execution;

import org.dbos4j.internal.execution.control.AbortSignal;
import org.dbos4j.internal.model.Outcome;
import org.jspecify.annotations.Nullable;

/// How an execution ended.

sealed interface ExecutionResult {
  /// The workflow has an outcome, which is not stored yet.
  ///
  /// @param failure what its code threw, if anything
  record Completed(Outcome outcome, @Nullable Throwable failure) implements ExecutionResult {}

  /// The execution ended without an outcome.
  record Aborted(AbortSignal signal) implements ExecutionResult {}
}
