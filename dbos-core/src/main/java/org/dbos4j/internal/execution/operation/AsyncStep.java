package org.dbos4j.internal.execution.operation;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import org.dbos4j.Action;
import org.dbos4j.DBOSException;
import org.dbos4j.Pending;
import org.dbos4j.internal.codec.DiscardedResult;
import org.dbos4j.internal.execution.control.ExecutionControl;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.util.Threads;
import org.dbos4j.internal.util.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/// A step that runs concurrently with its workflow, at a position that was reserved when it began.
public final class AsyncStep<T extends @Nullable Object> implements Pending<T> {
  /// A workflow that begins more than this blocks until some have ended.
  private static final int MAX_RUNNING = 1000;

  final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final WorkflowContext context;
  private final DurableCall call;
  private final @Nullable Action<?> action;
  private @Nullable Object value;
  private @Nullable Throwable failure;
  private boolean observed;

  private AsyncStep(WorkflowContext context, @Nullable Action<?> action) {
    this.action = action;
    this.context = context;
    call = context.journal().reservePosition(/* async= */ true);
  }

  /// @param action the code that `lambda` wraps, if it has no result
  public static <T extends @Nullable Object> Pending<T> begin(
      ThrowingCallable lambda, @Nullable Action<?> action) {
    WorkflowContext context = ExecutionScope.requireWorkflowCode("Durable.async");
    ExecutionControl control = context.control();
    AsyncStep<T> step = new AsyncStep<>(context, action);
    if (step.call.isCompleted()) {
      step.runLambda(lambda);
      return step;
    }
    if (!control.isCancellationPending()) {
      context.waiter().revokeDelegation();
    }
    context.journal().flush();
    control.awaitAsyncSteps(MAX_RUNNING - 1);
    control.beginAsyncStep();
    Threads.startVirtual(() -> {
      try {
        step.runLambda(lambda);
      } finally {
        control.endAsyncStep();
      }
    });
    return step;
  }

  private void runLambda(ThrowingCallable lambda) {
    var scope = new ExecutionScope.AsyncLambda(context, call);
    try {
      value = scope.<@Nullable Object>enter(lambda::callUnchecked);
      if (!scope.hasCalledStep()) {
        throw new DBOSException(
            "The lambda of Durable.async called no step, so nothing was checkpointed. Call a @Step"
                + " method or Durable.step in it.");
      }
      if (action != null
          && scope.step != null
          && DiscardedResult.selectResultType(action, scope.step.name(), scope.step.resultType())
              instanceof DiscardedResult discarded) {
        value = discarded;
      }
    } catch (Throwable e) {
      failure = e;
      context.unobservedFailures().add(this);
      if (!call.isCompleted()
          && e instanceof Exception
          && !context.control().isCancellationPending()) {
        LoggerFactory.getLogger(AsyncStep.class)
            .warn(
                "A Durable.async of workflow '{}' failed outside its step",
                context.task().workflowId(),
                e);
      }
    }
    ended.complete(true);
  }

  /// Leaves any failure to the workflow's code.
  void markObserved() {
    observed = true;
  }

  boolean isObserved() {
    return observed;
  }

  int getPosition() {
    return call.getPosition();
  }

  /// The step's own exception, which a retry of the workflow traces to this step.
  Throwable trackFailure() {
    return context.journal().trackFailure(call.getPosition(), requireNonNull(failure));
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // The lambda returned a T.
  public T result() {
    ExecutionControl control = context.control();
    if (ExecutionScope.requireWorkflowCode("The result of Durable.async").control() != control) {
      throw new DBOSException("The result of Durable.async belongs to the workflow that began it.");
    }
    markObserved();
    control.awaitUntil(ended::isDone);
    control.throwIfAborted();
    if (value instanceof DiscardedResult discarded) {
      throw discarded.createError();
    }
    if (failure == null) {
      return (T) value;
    }
    control.throwIfSystemFailure(failure);
    if (!call.isCompleted() && control.isCancellationPending()) {
      throw context.journal().createCancellationError();
    }
    throw context
        .journal()
        .trackFailure(
            call.getPosition(),
            new DBOSException(
                "The parallel step '" + call.getName() + "' failed: " + failure, failure));
  }
}
