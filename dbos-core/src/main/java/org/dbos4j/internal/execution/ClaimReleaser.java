package org.dbos4j.internal.execution;

import org.dbos4j.DatabaseException;
import org.dbos4j.internal.client.ConditionPoller;
import org.dbos4j.internal.db.task.TaskRepository;
import org.dbos4j.internal.db.write.CompleteWorkflow;
import org.dbos4j.internal.db.write.SuspendWorkflow;
import org.dbos4j.internal.db.write.WriteRouter;
import org.dbos4j.internal.execution.control.AbortSignal;
import org.dbos4j.internal.execution.operation.WorkflowContext;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.HistoryGuard;
import org.dbos4j.internal.model.Outcome;
import org.dbos4j.internal.model.WakeCondition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Makes the last write of an execution, which releases its claim, and then unloads it.

public record ClaimReleaser(
    WriteRouter writes,
    TaskRepository tasks,
    ConditionPoller poller,
    LoadedWorkflows loaded,
    FailureLog failures) {
  private static final Logger log = LoggerFactory.getLogger(ClaimReleaser.class);

  void release(WorkflowContext context, ExecutionResult result) {
    try {
      context.control().throwIfOwnershipLost();
      switch (result) {
        case ExecutionResult.Completed(Outcome outcome, _) -> complete(context, outcome);
        case ExecutionResult.Aborted(AbortSignal signal) -> releaseAborted(context, signal);
      }
    } catch (RuntimeException | Error e) {
      if (!(e instanceof AbortSignal.OwnershipLost)) {
        log.error(
            "Workflow '{}' could not be released and will run again",
            context.task().workflowId(),
            e);
      }
      suspend(context, WakeCondition.IMMEDIATELY, /* countsAsCrash= */ true);
    }
  }

  private void releaseAborted(WorkflowContext context, AbortSignal signal) {
    ClaimedTask task = context.task();
    switch (signal) {
      case AbortSignal.Suspend suspend -> suspend(context, suspend.wake, suspend.countsAsCrash);
      case AbortSignal.Halt halt -> {
        log.error("Workflow '{}' is halted. {}", task.workflowId(), halt.reason);
        context
            .control()
            .retryOnDatabaseError(
                () -> tasks.halt(task, context.lease().getVersionId(), halt.reason));
        unload(context);
      }
      case AbortSignal.ContinueAsNew next -> {
        if (context
            .control()
            .retryOnDatabaseError(
                () -> tasks.continueAsNew(task, context.journal().getGuard(), next.arguments))) {
          unload(context);
        } else {
          suspend(context, WakeCondition.IMMEDIATELY, /* countsAsCrash= */ false);
        }
      }
      case AbortSignal.OwnershipLost _ ->
          suspend(context, WakeCondition.IMMEDIATELY, /* countsAsCrash= */ false);
    }
  }

  private void complete(WorkflowContext context, Outcome outcome) {
    ClaimedTask task = context.task();
    CompleteWorkflow write =
        new CompleteWorkflow(
            task, context.journal().getGuard(), context.lease().getVersionId(), outcome);
    write.onCompletion(failure -> {
      if (failure == null && write.isAccepted()) {
        loaded.unload(context);
        if (outcome instanceof Outcome.Failure(String error, _)) {
          failures.logFailure(task.workflowId(), error);
        }
        poller.onWorkflowEnded(task.rowId(), task.workflowId(), outcome);
      } else {
        // If a cancellation came first, the next execution sees it. Otherwise this write is fenced
        // too.
        writes.submitSuspension(
            createSuspension(
                context, WakeCondition.IMMEDIATELY, failure instanceof DatabaseException));
      }
    });
    writes.flushCompletion(
        write,
        context.permit().getQueueName() != null,
        () -> context.permit().markFinished(task.holdsSlot()));
  }

  private void suspend(WorkflowContext context, WakeCondition wake, boolean countsAsCrash) {
    if (context.control().isOwnershipLost()) {
      unload(context);
    } else {
      writes.flushSuspension(
          createSuspension(context, wake, countsAsCrash),
          () -> context.permit().markFinished(/* freesSlot= */ false));
    }
  }

  private SuspendWorkflow createSuspension(
      WorkflowContext context, WakeCondition wake, boolean countsAsCrash) {
    boolean waits = !wake.equals(WakeCondition.IMMEDIATELY);
    boolean compensating = context.control().isCompensating();
    int crashCount =
        (waits || context.journal().hasProgressed() ? 0 : context.task().crashCount())
            + (countsAsCrash ? 1 : 0);
    // Only at a wait has replay certainly passed every compensation that earlier executions
    // registered.
    boolean mayCompensate = !waits || !context.compensations().isEmpty() || compensating;
    SuspendWorkflow write =
        new SuspendWorkflow(
            context.task(),
            waits ? context.journal().getGuard() : HistoryGuard.NONE,
            context.lease().getVersionId(),
            wake,
            crashCount,
            mayCompensate,
            compensating);
    write.onCompletion(failure -> {
      if (waits && failure instanceof DatabaseException) {
        // The wait is rejected, so a replay has to find out what to wait for.
        writes.submitSuspension(
            createSuspension(context, WakeCondition.IMMEDIATELY, countsAsCrash));
        return;
      }
      loaded.unload(context);
      context.permit().schedulePoll(write.getWakeAtMicros());
      poller.onWorkflowChanged(context.task().rowId());
    });
    return write;
  }

  /// Unloads an execution whose claim is already released or lost.
  private void unload(WorkflowContext context) {
    context.permit().markFinished(/* freesSlot= */ false);
    loaded.unload(context);
    poller.onWorkflowChanged(context.task().rowId());
  }
}
