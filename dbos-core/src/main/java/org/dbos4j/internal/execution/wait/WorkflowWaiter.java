package org.dbos4j.internal.execution.wait;

import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.internal.client.ConditionPoller;
import org.dbos4j.internal.client.ListenerDispatcher;
import org.dbos4j.internal.db.DatabaseClock;
import org.dbos4j.internal.db.task.TaskRepository;
import org.dbos4j.internal.execution.control.AbortSignal;
import org.dbos4j.internal.execution.control.ExecutionControl;
import org.dbos4j.internal.execution.control.WorkerPermit;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.execution.replay.Journal;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.WaitCondition;
import org.dbos4j.internal.model.WakeCondition;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// Blocks one execution until a condition holds or a deadline passes. A short wait stays in memory.
/// A long one suspends the workflow, which is replayed to the same wait when it is over.
public final class WorkflowWaiter implements AutoCloseable {
  private static final long SUSPEND_DELAY_MICROS = TimeUnit.SECONDS.toMicros(1);
  private static final long MAX_SUSPEND_DELAY_MICROS = TimeUnit.MINUTES.toMicros(1);

  /// Replay cost grows with the length of the history, so each call adds 1 ms to the wait in
  /// memory.
  private static final long SUSPEND_DELAY_PER_CALL_MICROS = TimeUnit.MILLISECONDS.toMicros(1);

  private final ClaimedTask task;
  private final ExecutionControl control;
  private final Journal journal;
  private final WorkerPermit permit;
  private final ListenerDispatcher.ExecutionObserver observer;
  private final DatabaseClock clock;
  private final ConditionPoller poller;
  private final TaskRepository tasks;
  private final List<WaitSet> openWaitSets = new ArrayList<>(0);
  private @Nullable Long delegatedTo;
  private boolean mayHaveDelegate;

  public WorkflowWaiter(
      ClaimedTask task,
      ExecutionControl control,
      Journal journal,
      WorkerPermit permit,
      ListenerDispatcher.ExecutionObserver observer,
      DatabaseClock clock,
      ConditionPoller poller,
      TaskRepository tasks) {
    this.task = task;
    this.control = control;
    this.journal = journal;
    this.permit = permit;
    this.observer = observer;
    this.clock = clock;
    this.poller = poller;
    this.tasks = tasks;
    mayHaveDelegate = task.hasDelegate();
  }

  public void sleepUntil(DurableCall call, long deadlineMicros) {
    awaitCompletion(call, null, deadlineMicros);
  }

  /// The match has the result [CallResult#EXPIRED] if the deadline passes first.
  public WaitCondition.Match await(
      @Nullable DurableCall call, WaitCondition condition, long deadlineMicros) {
    try (WaitSet waits = new WaitSet(poller, control)) {
      waits.add(0, condition, /* sharesQueue= */ false);
      return awaitCompletion(call, waits, deadlineMicros)
          ? requireNonNull(waits.takeCompletions().getFirst().match())
          : new WaitCondition.Match(CallResult.EXPIRED);
    }
  }

  /// A set for several calls of [#awaitAny]. It is closed when the execution ends.
  public WaitSet openWaitSet() {
    openWaitSets.removeIf(waits -> waits.size() == 0);
    openWaitSets.add(new WaitSet(poller, control));
    return openWaitSets.getLast();
  }

  public List<WaitSet.Completion> awaitAny(DurableCall call, WaitSet waits) {
    awaitCompletion(call, waits, Micros.NEVER);
    return waits.takeCompletions();
  }

  /// Takes the concurrency slot back, after waiting for any descendant that uses it. It must
  /// precede a step and the end of the workflow.
  public void revokeDelegation() {
    while (mayHaveDelegate) {
      Long delegate =
          control.<@Nullable Long>retryOnDatabaseError(() -> tasks.revokeDelegation(task));
      delegatedTo = null;
      mayHaveDelegate = delegate != null;
      if (delegate != null) {
        await(null, WaitCondition.forEnd(delegate, null), Micros.NEVER);
      }
    }
  }

  /// Returns false if the deadline passed first.
  private boolean awaitCompletion(
      @Nullable DurableCall call, @Nullable WaitSet waits, long deadlineMicros) {
    long replayCost = journal.getCallCount() + (waits == null ? 0 : 10L * waits.size());
    long suspendAtMicros =
        clock.getMicros()
            + Math.min(
                MAX_SUSPEND_DELAY_MICROS,
                SUSPEND_DELAY_MICROS + SUSPEND_DELAY_PER_CALL_MICROS * replayCost);
    boolean waitingInMemory = false;
    boolean checkedAfterDeadline = clock.getMicros() >= deadlineMicros;
    try {
      while (true) {
        long seen = control.getChangeCount();
        boolean checked = waits == null || waits.isChecked();
        // Read before the completions: nothing would wake a workflow that is suspended on a step
        // that
        // ended in between.
        boolean hasAsyncSteps = control.hasAsyncSteps();
        if (waits != null && waits.hasCompletion()) {
          return true;
        }
        journal.throwIfCancelled();
        long nowMicros = clock.getMicros();
        long wakeAtMicros = Micros.NEVER;
        if (checked && nowMicros >= deadlineMicros) {
          if (waits == null || checkedAfterDeadline) {
            return false;
          }
          waits.recheck();
          checkedAfterDeadline = true;
        } else if (checked) {
          if (call != null) {
            call.recordWait(deadlineMicros);
          }
          wakeAtMicros = deadlineMicros;
          // A running async step keeps the workflow loaded.
          if (!hasAsyncSteps) {
            boolean isShort =
                (waits == null ? deadlineMicros <= suspendAtMicros : nowMicros < suspendAtMicros)
                    && observer.mayWaitInMemory();
            waitingInMemory =
                waitingInMemory || (isShort && permit.tryBeginWaitInMemory(waits != null));
            if (!isShort || !waitingInMemory) {
              throw suspend(waits, deadlineMicros);
            }
            wakeAtMicros = Math.min(deadlineMicros, suspendAtMicros);
            delegateSlot(waits);
          }
        }
        control.awaitChange(seen, clock.getNanosUntil(wakeAtMicros));
      }
    } finally {
      if (waitingInMemory) {
        permit.endWaitInMemory();
      }
    }
  }

  private void delegateSlot(@Nullable WaitSet waits) {
    Long child = waits == null || !task.holdsSlot() ? null : waits.findDelegate(task.rowId());
    if (child != null && !child.equals(delegatedTo)) {
      delegatedTo = child;
      mayHaveDelegate = true;
      control.retryOnDatabaseError(() -> tasks.delegateSlot(task, child));
    }
  }

  private AbortSignal suspend(@Nullable WaitSet waits, long deadlineMicros) {
    WakeCondition wake =
        waits == null
            ? new WakeCondition(deadlineMicros, List.of(), null)
            : new WakeCondition(
                deadlineMicros, waits.getConditions(), waits.findDelegate(task.rowId()));
    return control.abort(new AbortSignal.Suspend(wake, /* countsAsCrash= */ false));
  }

  @Override
  public void close() {
    openWaitSets.forEach(WaitSet::close);
  }
}
