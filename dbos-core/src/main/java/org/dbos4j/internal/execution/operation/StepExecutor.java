package org.dbos4j.internal.execution.operation;

import java.time.Duration;
import org.dbos4j.SerializationException;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.execution.control.ExecutionControl;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.model.CallKind;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.HistoryEntry;
import org.dbos4j.internal.model.request.StepDefinition;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.ThrowingCallable;
import org.jspecify.annotations.Nullable;

/// Replays a step from the history, or else runs its attempts and checkpoints them.

public final class StepExecutor {
  private final WorkflowContext context;
  private final ExecutionControl control;
  private final DurableCall call;
  private final StepDefinition step;
  private final @Nullable Object[] arguments;
  private final ThrowingCallable body;

  private StepExecutor(
      WorkflowContext context,
      DurableCall call,
      StepDefinition step,
      @Nullable Object[] arguments,
      ThrowingCallable body) {
    this.context = context;
    control = context.control();
    this.call = call;
    this.step = step;
    this.arguments = arguments;
    this.body = body;
  }

  /// Throws what the step throws, even a checked exception. Inside another step it is a plain call.
  public static @Nullable Object execute(
      StepDefinition step, @Nullable Object[] arguments, ThrowingCallable body) {
    ExecutionScope scope = ExecutionScope.requireScope(step);
    DurableCall call =
        switch (scope) {
          case ExecutionScope.StepAttempt _ -> null;
          case ExecutionScope.AsyncLambda lambda ->
              lambda.takeCall(step).identify(CallKind.ASYNC_STEP, step.name());
          case ExecutionScope.WorkflowCode _ -> beginCall(scope.context, step);
        };
    return call == null
        ? ((ExecutionScope.StepAttempt) scope).callNestedStep(body)
        : new StepExecutor(scope.context, call, step, arguments, body).replayOrRunAttempts();
  }

  private static DurableCall beginCall(WorkflowContext context, StepDefinition step) {
    DurableCall call = context.journal().beginCall(CallKind.STEP, step.name());
    if (!call.isCompleted()) {
      context.waiter().revokeDelegation();
    }
    return call;
  }

  private @Nullable Object replayOrRunAttempts() {
    while (!call.isCompleted()) {
      if (call.isAwaitingRetry()) {
        context.waiter().sleepUntil(call, call.getLastEntry().wakeAtMicros());
      }
      call.flushEarlierEntries();
      control.awaitValidLease();
      context.journal().throwIfCancelled();
      Codec.Value result = runAttempt();
      if (result != null) {
        return result.value();
      }
    }
    CallResult stored = call.getStoredResult();
    if (stored.status() == CallStatus.ERROR) {
      throw ThrowingCallable.rethrow(call.decodeFailure(stored.value()));
    }
    return call.decode(stored.value(), step.resultType());
  }

  /// Returns the result as a replay will decode it, or null unless this method checkpointed a
  /// success.
  private Codec.@Nullable Value runAttempt() {
    if (!control.enterStep()) {
      return null;
    }
    int attempt = call.getNextAttempt();
    call.beginAttempt();
    var scope = new ExecutionScope.StepAttempt(context, call);
    ThrowingCallable observed =
        context.observer().wrapAttempt(step.name(), call.getPosition(), attempt, arguments, body);
    Object returned = null;
    Throwable failure = null;
    try {
      Duration timeout = step.policy().timeout();
      returned =
          timeout == null
              ? scope.<@Nullable Object>enter(observed::callUnchecked)
              : new TimedAttempt(scope, observed).run(timeout);
    } catch (Throwable e) {
      failure = e;
    } finally {
      control.leaveStep();
    }
    control.throwIfOwnershipLost();
    if (call.getNextAttempt() != attempt) {
      // A transactional step has committed its own checkpoint.
      return null;
    }
    CallResult committed = scope.externalResult;
    if (committed != null) {
      call.checkpoint(CallStatus.SUCCESS, committed.value());
      return null;
    }
    if (failure != null) {
      call.write(call.adoptEntry(createFailureEntry(context, call, step, failure)), null);
      return null;
    }
    return checkpointResult(returned);
  }

  private Codec.@Nullable Value checkpointResult(@Nullable Object returned) {
    Codec.Value value;
    try {
      value = context.codec().roundTrip(returned, step.resultType());
    } catch (SerializationException e) {
      call.checkpoint(CallStatus.ERROR, context.codec().encodeError(e));
      return null;
    }
    call.checkpoint(CallStatus.SUCCESS, value.text());
    return value;
  }

  /// The entry for a failed attempt. It throws if the failure must not be recorded.
  static HistoryEntry createFailureEntry(
      WorkflowContext context, DurableCall call, StepDefinition step, Throwable failure) {
    ExecutionControl control = context.control();
    control.throwIfSystemFailure(failure);
    if (control.isCancellationPending()) {
      // The cancellation's interrupt may have caused the failure, so it is not recorded.
      throw context.journal().createCancellationError();
    }
    // A failure during shutdown is not recorded either, because the step's resources may have been
    // closed.
    control.throwIfShuttingDown();
    String error = context.codec().encodeError(failure);
    int attempt = call.getNextAttempt();
    if (step.policy().shouldRetry(attempt, failure)) {
      long retryAtMicros = context.clock().getMicros() + step.policy().getDelayMicrosAfter(attempt);
      return call.createEntry(CallStatus.RETRY, error, retryAtMicros);
    }
    return call.createEntry(CallStatus.ERROR, error, Micros.NEVER);
  }
}
