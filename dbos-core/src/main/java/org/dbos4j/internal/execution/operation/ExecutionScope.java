package org.dbos4j.internal.execution.operation;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.request.StepDefinition;
import org.dbos4j.internal.util.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/// What the current thread is running: workflow code, the lambda of `Durable.async`, or an attempt
/// of a step.
public abstract sealed class ExecutionScope {
  /// Not a `ScopedValue`, which the subtasks of a `StructuredTaskScope` would inherit.
  private static final ThreadLocal<@Nullable ExecutionScope> CURRENT = new ThreadLocal<>();

  private static final String MDC_KEY = "workflowId";

  final WorkflowContext context;

  private ExecutionScope(WorkflowContext context) {
    this.context = context;
  }

  /// The workflow whose history records `call`. It is null in a step and outside workflows, where
  /// the call is not checkpointed.
  static @Nullable WorkflowContext findCheckpointingContext(String call) {
    return switch (CURRENT.get()) {
      case WorkflowCode scope -> scope.context;
      case AsyncLambda _ -> throw createWrongScopeError(call, "the lambda of Durable.async");
      case StepAttempt _ -> null;
      case null -> null;
    };
  }

  /// For a call that only workflow code may make.
  public static WorkflowContext requireWorkflowCode(String call) {
    WorkflowContext context = findCheckpointingContext(call);
    if (context == null) {
      requireScope(call);
      throw createWrongScopeError(call, "a step");
    }
    return context;
  }

  /// For a call that workflow code and steps may make.
  public static WorkflowContext requireContext(String call) {
    return requireScope(call).context;
  }

  /// Rejects a call whose result could differ on replay.
  public static void rejectInWorkflowCode(String call) {
    if (findCheckpointingContext(call) != null) {
      throw new DBOSException(
          call + " cannot be replayed. Inside a workflow, call it from a step.");
    }
  }

  static void rejectFutureInWorkflowCode(String call) {
    if (findCheckpointingContext(call) != null) {
      throw new DBOSException(
          call
              + " cannot be used inside a workflow, because a future's callbacks cannot be replayed."
              + " Use enqueue or enqueueAll, and then result or Durable.asCompleted.");
    }
  }

  public static boolean isWorkflowCode() {
    return CURRENT.get() instanceof WorkflowCode;
  }

  /// Whether the calling thread runs a workflow or a step of the instance that has `operations`.
  public static boolean isRunBy(WorkflowOperations operations) {
    ExecutionScope scope = CURRENT.get();
    return scope != null && scope.context.operations() == operations;
  }

  public static String getIdempotencyKey() {
    if (requireScope("Durable.idempotencyKey") instanceof StepAttempt attempt) {
      return attempt.call.getIdempotencyKey();
    }
    throw new DBOSException(
        "Durable.idempotencyKey identifies a step, so call it inside that step.");
  }

  static @Nullable StepAttempt findStepAttempt() {
    return CURRENT.get() instanceof StepAttempt attempt ? attempt : null;
  }

  /// Builds the message only on failure, because this runs for every step.
  static ExecutionScope requireScope(StepDefinition step) {
    ExecutionScope scope = CURRENT.get();
    return scope != null ? scope : requireScope("The step '" + step.name() + "'");
  }

  private static ExecutionScope requireScope(String call) {
    ExecutionScope scope = CURRENT.get();
    if (scope == null) {
      throw new DBOSException(
          call
              + " was called where no workflow is running, so nothing would be checkpointed. Call it"
              + " from a @Workflow method of an object that came from dbos.register, on the"
              + " workflow's own thread. To run steps in parallel, use Durable.async.");
    }
    return scope;
  }

  private static DBOSException createWrongScopeError(String call, String scope) {
    return new DBOSException(
        "%s belongs in the workflow's own code, not in %s.".formatted(call, scope));
  }

  /// Runs `body` with this as the current scope.
  public final <T extends @Nullable Object> T enter(Supplier<T> body) {
    ExecutionScope outer = CURRENT.get();
    CURRENT.set(this);
    if (outer == null) { // The thread is the library's own, and ends with the scope.
      Thread.currentThread().setContextClassLoader(context.definition().loader());
      MDC.put(MDC_KEY, context.task().workflowId());
    }
    try {
      return body.get();
    } finally {
      CURRENT.set(outer);
      if (outer == null) {
        MDC.remove(MDC_KEY);
      }
    }
  }

  /// The workflow method or a compensation.
  public static final class WorkflowCode extends ExecutionScope {
    public WorkflowCode(WorkflowContext context) {
      super(context);
    }
  }

  /// It has one reserved position, for one step.
  static final class AsyncLambda extends ExecutionScope {
    private @Nullable DurableCall call;
    @Nullable StepDefinition step;

    AsyncLambda(WorkflowContext context, DurableCall call) {
      super(context);
      this.call = call;
    }

    boolean hasCalledStep() {
      return call == null;
    }

    DurableCall takeCall(StepDefinition calledStep) {
      DurableCall reserved = call;
      if (reserved == null) {
        throw new DBOSException(
            "The lambda of Durable.async may call one step. For a sequence, start a child workflow.");
      }
      call = null;
      step = calledStep;
      return reserved;
    }
  }

  /// One attempt of a step.
  static final class StepAttempt extends ExecutionScope {
    final DurableCall call;

    /// The result that a container's transaction has committed on another database.
    volatile @Nullable CallResult externalResult;

    private @Nullable Map<String, Integer> sentCounts;
    private volatile boolean timedOut;
    private boolean committing;
    private int nestedStepCount;

    StepAttempt(WorkflowContext context, DurableCall call) {
      super(context);
      this.call = call;
    }

    /// The nth message of every attempt to the same workflow and topic gets the same key.
    String createMessageKey(String workflowId, String topic) {
      if (sentCounts == null) {
        sentCounts = new HashMap<>();
      }
      int ordinal = sentCounts.merge(workflowId + '\0' + topic, 1, Integer::sum);
      return call.getIdempotencyKey() + " " + ordinal + " " + topic;
    }

    /// Runs a step that this attempt calls, which has no checkpoint of its own.
    @Nullable Object callNestedStep(ThrowingCallable body) {
      nestedStepCount++;
      try {
        return body.callUnchecked();
      } finally {
        nestedStepCount--;
      }
    }

    boolean isInNestedStep() {
      return nestedStepCount > 0;
    }

    /// Returns false if a commit has begun, which decides the attempt's outcome instead.
    synchronized boolean tryTimeOut() {
      timedOut = !committing;
      return timedOut;
    }

    synchronized void beginCommit() {
      checkMayWrite();
      committing = true;
    }

    synchronized void abandonCommit() {
      committing = false;
    }

    synchronized boolean hasBegunCommit() {
      return committing;
    }

    void checkMayWrite() {
      context.control().throwIfOwnershipLost();
      if (timedOut) {
        throw new DBOSException("This attempt of step '" + call.getName() + "' has timed out.");
      }
    }
  }
}
