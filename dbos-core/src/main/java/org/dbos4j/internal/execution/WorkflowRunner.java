package org.dbos4j.internal.execution;

import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.DBOSListener;
import org.dbos4j.SerializationException;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.db.admin.CancelOperation;
import org.dbos4j.internal.db.task.TaskRepository;
import org.dbos4j.internal.execution.control.AbortSignal;
import org.dbos4j.internal.execution.control.ExecutionControl;
import org.dbos4j.internal.execution.operation.ExecutionScope;
import org.dbos4j.internal.execution.operation.WorkflowContext;
import org.dbos4j.internal.execution.replay.Journal;
import org.dbos4j.internal.model.CancelReason;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.HistoryEntry;
import org.dbos4j.internal.model.Outcome;
import org.dbos4j.internal.model.WakeCondition;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs the code and the compensations of a claimed workflow, and determines its outcome.
public final class WorkflowRunner {
  private static final Logger log = LoggerFactory.getLogger(WorkflowRunner.class);

  private final TaskRepository tasks;
  private final CancelOperation cancellations;

  private final ArgumentBudget argumentBudget =
      new ArgumentBudget(Runtime.getRuntime().maxMemory() / 16);

  public WorkflowRunner(TaskRepository tasks, CancelOperation cancellations) {
    this.tasks = tasks;
    this.cancellations = cancellations;
  }

  ExecutionResult run(WorkflowContext context) {

    try (var _ = context.waiter()) {
      return new ExecutionScope.WorkflowCode(context).enter(() -> runObserved(context));
    } catch (Throwable e) {
      log.error(
          "Workflow '{}' hit an internal error and will run again", context.task().workflowId(), e);
      return new ExecutionResult.Aborted(
          new AbortSignal.Suspend(WakeCondition.IMMEDIATELY, /* countsAsCrash= */ true));
    }
  }

  private ExecutionResult runObserved(WorkflowContext context) {
    DBOSListener.RunEnd listener = context.observer().onStart();
    WorkflowStatus status = WorkflowStatus.WAITING;
    Throwable failure = null;
    try {
      ExecutionResult.Completed completed = loadAndExecute(context);
      context.journal().flush();
      status = WorkflowStatus.valueOf(completed.outcome().toCallResult().status().name());
      failure = status == WorkflowStatus.ERROR ? completed.failure() : null;
      return completed;
    } catch (AbortSignal signal) {
      status = signal instanceof AbortSignal.Halt ? WorkflowStatus.HALTED : status;
      return new ExecutionResult.Aborted(flushAfterAbort(context.journal(), signal));
    } finally {
      listener.ended(status, failure);
    }
  }

  /// Returns the signal of a failed flush, or else `signal`.
  private static AbortSignal flushAfterAbort(Journal journal, AbortSignal signal) {
    try {
      journal.flush();
      return signal;
    } catch (AbortSignal flushFailure) {
      return flushFailure;
    }
  }

  private ExecutionResult.Completed loadAndExecute(WorkflowContext context) {
    ClaimedTask task = context.task();
    ExecutionControl control = context.control();
    if (task.crashCount() >= context.definition().maxCrashes()) {
      throw control.halt(
          "Its process died %s times in a row without a new checkpoint."
              .formatted(task.crashCount()));
    }
    if (task.cancelReason() == null && task.deadlineMicros() <= context.clock().getMicros()) {
      control.retryOnDatabaseError(() ->
          cancellations.cancel(List.of(task.rowId()), CancelReason.TIMED_OUT, /* cascade= */ true));
      context.journal().refreshClaimState();
    }
    control.awaitValidLease();
    if (task.arguments() != null) {
      return execute(context, decodeArguments(context, task.arguments()));
    }
    try (var _ =
        argumentBudget.reserve(
            task.queueId(), task.argumentBytes(), control::throwIfShuttingDown)) {
      return execute(
          context,
          decodeArguments(
              context,
              control
                  .retryOnDatabaseError(() -> tasks.findArguments(task.rowId()))
                  .orElseThrow(control::loseOwnership)));
    } catch (InterruptedException _) {
      throw control.suspendImmediately(/* countsAsCrash= */ false);
    }
  }

  private static @Nullable Object[] decodeArguments(WorkflowContext context, String stored) {
    try {
      return context.codec().decodeArguments(stored, context.definition().parameterTypes());
    } catch (SerializationException e) {
      throw context.control().halt("Its stored arguments cannot be read. " + e.getMessage());
    }
  }

  private ExecutionResult.Completed execute(WorkflowContext context, @Nullable Object[] arguments) {
    ExecutionControl control = context.control();
    WorkflowContext.CodeResult result =
        context.runCode(() -> {
          Object returned = context.definition().invoker().invoke(arguments);
          context.waiter().revokeDelegation();
          return returned;
        });
    Throwable failure = result.failure();
    String value = null;
    if (failure == null) {
      try {
        value = context.codec().roundTrip(result.value(), context.definition().returnType()).text();
      } catch (SerializationException e) {
        failure = e;
      }
    }
    Integer failedPosition = null;
    if (control.getCancelReason() == null) {
      checkHistoryIsConsumed(context.journal(), failure);
      if (failure == null) {
        return new ExecutionResult.Completed(new Outcome.Success(value), null);
      }
      failedPosition = context.journal().recordFailedPosition(failure);
    }
    compensate(context);
    CancelReason reason = control.getCancelReason();
    return new ExecutionResult.Completed(
        reason != null
            ? new Outcome.Cancelled(reason)
            : new Outcome.Failure(
                context.codec().encodeError(requireNonNull(failure)), failedPosition),
        failure);
  }

  private void compensate(WorkflowContext context) {
    ClaimedTask task = context.task();
    context.control().beginCompensation();
    if (task.deadlineMicros() != Micros.NEVER
        && (!context.compensations().isEmpty() || task.holdsSlot())) {
      context.control().retryOnDatabaseError(() -> tasks.clearTimeout(task));
    }
    context.waiter().revokeDelegation();
    context.compensations().runAll(context);
  }

  private static void checkHistoryIsConsumed(Journal journal, @Nullable Throwable failure) {
    HistoryEntry next = journal.peekEntry();
    if (next != null) {
      throw journal.haltOnMismatch(
          "it %s before call %s, %s '%s'"
              .formatted(
                  failure == null ? "returned" : "threw " + failure,
                  next.position(),
                  next.kind(),
                  next.name()));
    }
    if (failure == null && journal.hasCompensations()) {
      throw journal.haltOnMismatch("it succeeded after compensations ran");
    }
  }
}
