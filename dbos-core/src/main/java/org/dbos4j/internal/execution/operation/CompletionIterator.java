package org.dbos4j.internal.execution.operation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.Pending;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.execution.wait.WaitSet;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.WaitCondition;
import org.jspecify.annotations.Nullable;

/// Yields workflows and async steps as they end. Each wait records which had ended, so the order is
/// the same on replay.
public final class CompletionIterator<P extends Pending<?>> implements Iterator<P> {
  /// No workflow has this row ID, so a wait for it ends as deleted.
  private static final long MISSING_ROW_ID = -1;

  /// Larger results are read when they are used, because all of them may not fit in the heap.
  private static final int MAX_PREFETCHED_BYTES = 4096;

  private final List<P> members;
  private final BitSet completed = new BitSet();
  private final Deque<P> ready = new ArrayDeque<>();
  private int remainingCount;
  private @Nullable WaitSet waits;

  public CompletionIterator(List<P> members) {
    ExecutionScope.requireWorkflowCode("Durable.asCompleted");
    this.members = members;
    for (P member : members) {
      if (member instanceof AsyncStep<?> step) {
        step.markObserved();
      }
    }
    remainingCount = members.size();
  }

  @Override
  public boolean hasNext() {
    return remainingCount > 0;
  }

  @Override
  public P next() {
    if (remainingCount == 0) {
      throw new NoSuchElementException();
    }
    WorkflowContext context = ExecutionScope.requireWorkflowCode("Durable.asCompleted");
    if (ready.isEmpty()) {
      DurableCall call = BuiltInCall.AS_COMPLETED.begin(context.journal());
      CallResult indexes = call.replayOrExecute(() -> awaitCompletions(context, call));
      for (int index : (int[]) requireNonNull(call.decode(indexes.value(), int[].class))) {
        if (index >= members.size() || completed.get(index)) {
          throw context.journal().haltOnMismatch("asCompleted has other members");
        }
        completed.set(index);
        ready.add(members.get(index));
      }
    }
    remainingCount--;
    return ready.remove();
  }

  private CallResult awaitCompletions(WorkflowContext context, DurableCall call) {
    if (waits == null) {
      waits = registerRemaining(context);
    }
    List<WaitSet.Completion> completions = context.waiter().awaitAny(call, waits);
    // An async step that a cancellation interrupted has no entry that a replay would find.
    context.journal().throwIfCancelled();
    for (WaitSet.Completion completion : completions) {
      if (members.get(completion.index()) instanceof WorkflowHandleImpl<?> handle
          && !requireNonNull(completion.match()).omitsValue()) {
        handle.cacheResult(requireNonNull(completion.match()).result());
      }
    }
    return CallResult.success(
        completions.stream()
            .map(each -> String.valueOf(each.index()))
            .collect(joining(",", "[", "]")));
  }

  private WaitSet registerRemaining(WorkflowContext context) {
    WaitSet set = context.waiter().openWaitSet();
    for (int i = completed.nextClearBit(0); i < members.size(); i = completed.nextClearBit(i + 1)) {
      Pending<?> member = members.get(i);
      switch (member) {
        case AsyncStep<?> step -> set.add(i, step.ended);
        case WorkflowHandleImpl<?> handle ->
            set.add(
                i,
                WaitCondition.forEnd(resolveRowId(context, handle), handle.id())
                    .withMaxValueBytes(MAX_PREFETCHED_BYTES),
                handle.isOnQueue(context.permit().getQueueName()));
        default ->
            throw new DBOSException(
                "Durable.asCompleted takes workflow handles and parallel steps.");
      }
    }
    return set;
  }

  private static long resolveRowId(WorkflowContext context, WorkflowHandleImpl<?> handle) {
    try {
      return context.control().retryOnDatabaseError(handle::getRowId);
    } catch (WorkflowNotFoundException _) {
      return MISSING_ROW_ID;
    }
  }
}
