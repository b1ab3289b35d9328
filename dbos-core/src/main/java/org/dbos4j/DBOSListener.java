package org.dbos4j;

import module java.base;

import org.jspecify.annotations.Nullable;

/// Observes the workflows of one process, for metrics, tracing and tests. Its methods are called
/// from many threads. Except in [#aroundStep], an exception is logged and has no effect.
public interface DBOSListener {
  /// One execution: a period for which a workflow is loaded in this process.
  ///
  /// @param queue null for a workflow that was started without one
  /// @param trace what [#traceContext] gave when the workflow was stored
  /// @param resumed whether it has run before
  /// @param age the time since it was stored
  record Run(
      String workflowId,
      String workflowName,
      @Nullable String queue,
      @Nullable String trace,
      boolean resumed,
      Duration age) {}

  /// One attempt of a step.
  ///
  /// @param number counts from 1
  /// @param arguments those of a [Step] method; none for an inline step
  record Attempt(
      Run run, String stepName, int position, int number, List<@Nullable Object> arguments) {}

  /// Is called on the workflow's thread when a [Run] has ended.
  interface RunEnd {
    /// @param status the outcome that is about to be stored, `HALTED`, or else `WAITING`
    /// @param error what the workflow threw, if the status is `ERROR`
    void ended(WorkflowStatus status, @Nullable Throwable error);
  }

  /// Called on the thread that starts or enqueues a workflow. The text is stored with it.
  default @Nullable String traceContext() {
    return null;
  }

  /// Called on the workflow's thread before its code runs.
  default RunEnd onRun(Run run) {
    return (_, _) -> {};
  }

  /// Surrounds each attempt that really runs, on its thread. What this returns or throws is the
  /// attempt's result.
  default @Nullable Object aroundStep(Attempt attempt, Callable<@Nullable Object> body)
      throws Exception {
    return body.call();
  }

  /// Called on the workflow's thread once its history up to `position` is committed.
  default void onCheckpoint(Run run, int position, String name) {}

  /// Whether a short wait may keep the workflow in memory. With false every wait suspends it, so
  /// that the tables alone tell whether anything is running.
  default boolean mayWaitInMemory(Run run) {
    return true;
  }

  /// Called when this process has released the workflows of a dead executor.
  default void onTakeover(String executorId, int workflows) {}
}
