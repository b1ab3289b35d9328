package org.dbos4j.internal.execution.wait;

import module java.base;

import java.util.Queue;
import org.dbos4j.internal.client.ConditionPoller;
import org.dbos4j.internal.client.PendingWait;
import org.dbos4j.internal.execution.control.ExecutionControl;
import org.dbos4j.internal.model.WaitCondition;
import org.jspecify.annotations.Nullable;

/// The conditions and async steps that a workflow waits for, any of which ends its wait. Each has
/// an index.
public final class WaitSet implements AutoCloseable {
  /// One member has completed.
  ///
  /// @param match null for an async step
  public record Completion(int index, WaitCondition.@Nullable Match match) {}

  private final ConditionPoller poller;
  private final ExecutionControl control;
  private final SequencedMap<Integer, PendingWait> pending = new LinkedHashMap<>();
  private final SequencedMap<Integer, Long> targetsOnSameQueue = new LinkedHashMap<>();
  private final Queue<Completion> completions = new ConcurrentLinkedQueue<>();
  private final AtomicInteger uncheckedCount = new AtomicInteger();

  WaitSet(ConditionPoller poller, ExecutionControl control) {
    this.poller = poller;
    this.control = control;
  }

  /// @param sharesQueue whether the target is known to be on the waiting workflow's queue
  public void add(int index, WaitCondition condition, boolean sharesQueue) {
    PendingWait wait = poller.register(condition);
    pending.put(index, wait);
    if (sharesQueue) {
      targetsOnSameQueue.put(index, condition.targetRowId());
    }
    var _ =
        wait.getMatch()
            .whenComplete((match, _) -> {
              if (match == null) {
                control.loseOwnership();
              } else {
                complete(new Completion(index, match));
              }
            });
    expectCheck(wait);
  }

  public void add(int index, CompletableFuture<?> asyncStep) {
    var _ = asyncStep.whenComplete((_, _) -> complete(new Completion(index, null)));
  }

  private void complete(Completion completion) {
    completions.add(completion);
    control.notifyWaiters();
  }

  private void expectCheck(PendingWait wait) {
    uncheckedCount.incrementAndGet();
    var _ =
        wait.getChecked()
            .thenRun(() -> {
              if (uncheckedCount.decrementAndGet() == 0) {
                control.notifyWaiters();
              }
            });
  }

  boolean hasCompletion() {
    return !completions.isEmpty();
  }

  List<Completion> takeCompletions() {
    List<Completion> taken = new ArrayList<>();
    for (Completion next = completions.poll(); next != null; next = completions.poll()) {
      pending.remove(next.index);
      targetsOnSameQueue.remove(next.index);
      taken.add(next);
    }
    return taken;
  }

  /// Whether the database has been asked about every condition.
  boolean isChecked() {
    return uncheckedCount.get() == 0;
  }

  void recheck() {
    for (PendingWait wait : pending.values()) {
      poller.recheck(wait);
      expectCheck(wait);
    }
  }

  List<WaitCondition> getConditions() {
    return pending.values().stream().map(PendingWait::getCondition).toList();
  }

  int size() {
    return pending.size();
  }

  /// The workflow to delegate the concurrency slot to, if any. The delegation takes effect only if
  /// that is a child.
  @Nullable Long findDelegate(long ownRowId) {
    if (!targetsOnSameQueue.isEmpty()) {
      return targetsOnSameQueue.firstEntry().getValue();
    }
    long target =
        pending.isEmpty() ? ownRowId : pending.firstEntry().getValue().getCondition().targetRowId();
    return target == ownRowId ? null : target;
  }

  @Override
  public void close() {
    pending.values().forEach(poller::unregister);
    pending.clear();
  }
}
