package org.dbos4j;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Refers to one workflow, wherever it runs. Inside a workflow each call here is checkpointed.
public interface WorkflowHandle<T extends @Nullable Object> extends Pending<T> {
  String id();

  WorkflowStatus status();

  /// Waits for the result.
  ///
  /// @throws WorkflowFailedException if the workflow threw; that exception is the cause
  /// @throws WorkflowCancelledException if it was cancelled
  /// @throws WorkflowTimeoutException if it exceeded its timeout
  /// @throws WorkflowHaltedException if it is halted
  /// @throws WorkflowNotFoundException at once, if there is no such workflow
  @Override
  T result();

  /// Like [#result()], but throws [ResultTimeoutException] after `timeout`.
  T result(Duration timeout);

  /// Like [#result()], without blocking. It is rejected inside a workflow.
  CompletableFuture<T> resultAsync();

  /// Cancels the workflow and its descendants that are not detached, unless it has ended. It ends
  /// `CANCELLED` once its running step has returned and its compensations have run.
  void cancel();
}
