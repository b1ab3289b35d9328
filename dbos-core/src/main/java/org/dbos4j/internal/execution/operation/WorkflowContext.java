package org.dbos4j.internal.execution.operation;

import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.internal.client.ListenerDispatcher;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.DatabaseClock;
import org.dbos4j.internal.execution.control.AbortSignal;
import org.dbos4j.internal.execution.control.ExecutionControl;
import org.dbos4j.internal.execution.control.Quarantine;
import org.dbos4j.internal.execution.control.WorkerPermit;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.execution.replay.Journal;
import org.dbos4j.internal.execution.wait.WorkflowWaiter;
import org.dbos4j.internal.model.CallKind;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.HistoryEntry;
import org.dbos4j.internal.model.Lease;
import org.dbos4j.internal.model.WaitCondition;
import org.dbos4j.internal.model.request.Invocation;
import org.dbos4j.internal.model.request.WorkflowDefinition;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.Preconditions;
import org.dbos4j.internal.util.ThrowingCallable;
import org.jspecify.annotations.Nullable;

/// One execution of a workflow: the period for which it is loaded under one claim. Its methods are
/// the durable calls that need nothing but this state.
///
/// @param operations of the instance that runs the workflow
public record WorkflowContext(
    ClaimedTask task,
    Lease lease,
    WorkerPermit permit,
    Quarantine quarantine,
    WorkflowDefinition definition,
    ExecutionControl control,
    Journal journal,
    WorkflowWaiter waiter,
    OutputWriter outputs,
    CompensationStack compensations,
    UnobservedFailures unobservedFailures,
    ListenerDispatcher.ExecutionObserver observer,
    Codec codec,
    DatabaseClock clock,
    WorkflowOperations operations) {
  /// How a piece of workflow code ended.
  public record CodeResult(@Nullable Object value, @Nullable Throwable failure) {}

  /// Runs the workflow method or a compensation, and waits for the async steps that it began.
  public CodeResult runCode(ThrowingCallable code) {
    CodeResult result;
    try {
      result = new CodeResult(code.call(), null);
    } catch (Throwable e) {
      result = new CodeResult(null, e);
    }
    control.awaitAsyncSteps(0);
    control.throwIfAborted();
    Throwable unobserved = unobservedFailures.takeEarliest();
    if (result.failure == null && unobserved != null) {
      result = new CodeResult(null, unobserved);
    }
    if (result.failure != null) {
      control.throwIfSystemFailure(result.failure);
    }
    return result;
  }

  public Instant readTime() {
    return BuiltInCall.NOW.execute(Instant.class, () -> Micros.toInstant(clock.getMicros()));
  }

  public UUID generateUuid() {
    return BuiltInCall.RANDOM.execute(UUID.class, UUID::randomUUID);
  }

  public void sleep(Duration duration) {
    DurableCall call = BuiltInCall.SLEEP.begin(journal);
    call.replayOrExecute(() -> {
      waiter.sleepUntil(call, call.getDeadlineMicros(Micros.of(requireNonNull(duration))));
      return CallResult.VOID;
    });
  }

  /// Waits for a condition on another workflow. The result is `DELETED` if `condition` cannot find
  /// that workflow.
  CallResult awaitWorkflow(
      DurableCall call, Supplier<WaitCondition> condition, long timeoutMicros) {
    try {
      return waiter
          .await(
              call, control.retryOnDatabaseError(condition), call.getDeadlineMicros(timeoutMicros))
          .result();
    } catch (WorkflowNotFoundException _) {
      return CallResult.DELETED;
    }
  }

  public boolean applyPatch(String name) {
    HistoryEntry next = journal.peekEntry();
    if (next != null && !isPatchEntry(next, name)) {
      return false;
    }
    journal
        .beginCall(CallKind.PATCH, Preconditions.checkName("name", name))
        .replayOrExecute(() -> CallResult.VOID);
    return true;
  }

  public void retirePatch(String name) {
    if (isPatchEntry(journal.peekEntry(), name)) {
      journal.beginCall(CallKind.PATCH, name);
    }
  }

  private boolean isPatchEntry(@Nullable HistoryEntry entry, String name) {
    control.throwIfAborted();
    return entry != null
        && entry.position() == journal.getPosition()
        && entry.isCall(CallKind.PATCH, name);
  }

  /// It does not throw for a cancellation, because the step before it may need this compensation.
  ///
  /// @param name null for a compensation that is not a single named step
  public void registerCompensation(@Nullable String name, ThrowingCallable code) {
    control.throwIfAborted();
    if (control.isCompensating()) {
      throw new DBOSException("A compensation cannot register another with Durable.onFailure.");
    }
    compensations.push(name, journal.getPosition(), code);
  }

  /// Returns the signal for the caller to throw.
  public Error continueAsNew(Invocation next) {
    if (!next.workflowName().equals(definition.name()) || control.isCompensating()) {
      throw new DBOSException(
          "Durable.continueAsNew must call the running workflow, %s, and not from a compensation."
              .formatted(definition.name()));
    }
    control.awaitAsyncSteps(0);
    waiter.revokeDelegation();
    journal.throwIfCancelled();
    Throwable unobserved = unobservedFailures.takeEarliest();
    if (unobserved != null) {
      throw ThrowingCallable.rethrow(unobserved);
    }
    if (journal.peekEntry() != null || journal.hasCompensations()) {
      return journal.haltOnMismatch("it continues as new too early");
    }
    return control.abort(new AbortSignal.ContinueAsNew(next.arguments()));
  }
}
