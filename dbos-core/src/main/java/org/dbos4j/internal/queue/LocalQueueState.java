package org.dbos4j.internal.queue;

import static java.util.Objects.requireNonNullElse;

import module java.base;

import org.dbos4j.QueueLimits;
import org.dbos4j.internal.db.queue.ClaimRequest;
import org.dbos4j.internal.db.queue.ClaimSource;
import org.dbos4j.internal.db.queue.QueuePollQuery;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.Lease;
import org.dbos4j.internal.model.QueuePosition;
import org.dbos4j.internal.model.QueueState;
import org.jspecify.annotations.Nullable;

/// What this process knows about a queue that it serves.
final class LocalQueueState {
  private static final long FIRST_SLOT = 1;

  final String name;
  final ScanCursor cursor = new ScanCursor();

  /// The sources that may have tasks. A claim removes its source before it is sent.
  final Set<ClaimSource> pendingSources = EnumSet.noneOf(ClaimSource.class);

  QueueState state;

  /// Where the count of held slots starts, past the dead rows that a long transaction retains. New
  /// slot numbers increase under the queue's lock, and a slot is delegated only while its delegator
  /// is locked, so none can appear below the oldest that a poll saw.
  long oldestSlot = FIRST_SLOT;

  /// The workflows whose code has not ended, plus the permits of a claim in flight.
  int runningCount;

  /// `runningCount`, plus the workflows whose last write is in flight.
  int loadedCount;

  int waitingCount;
  boolean claimInFlight;

  /// Whether the last claim was full, and the queue has no limit.
  boolean draining;

  private boolean hasKeys;
  private String lastKey = "";

  /// Whether a descendant may be able to use the slot of a waiting workflow.
  private boolean mayDelegate;

  /// From this process's code, because processes may differ in size.
  private final @Nullable Integer ownWorkerConcurrency;

  /// The queue counts as paused until the first poll.
  LocalQueueState(int id, String name, QueueLimits declared) {
    this.name = name;
    state =
        new QueueState(
            id, /* revision= */ -1, /* paused= */ true, declared, /* overridden= */ false);
    ownWorkerConcurrency = declared.workerConcurrency();
  }

  int getWorkerConcurrency() {
    return requireNonNullElse(
        state.overridden() ? state.limits().workerConcurrency() : ownWorkerConcurrency,
        Integer.MAX_VALUE);
  }

  /// Whether the queue has a limit, and so guarantees exact order.
  private boolean isStrict() {
    return state.hasSharedLimit() || getWorkerConcurrency() != Integer.MAX_VALUE;
  }

  /// Whether a new workflow may start without a check of the ready queue.
  boolean isIdle() {
    return !state.paused() && !isStrict() && !claimInFlight && pendingSources.isEmpty();
  }

  void onSlotDelegated() {
    if (state.hasSlots()) {
      mayDelegate = true;
      pendingSources.add(ClaimSource.ENQUEUED);
    }
  }

  ClaimRequest.Plan createPlan(ClaimSource source, int maxTasks, Lease lease, int[] typeIds) {
    boolean byKey =
        hasKeys || state.limits().keyConcurrency() != null || state.limits().keyRate() != null;
    QueuePosition start =
        source == ClaimSource.ENQUEUED && !byKey ? cursor.getStart(isStrict()) : QueuePosition.HEAD;
    return new ClaimRequest.Plan(
        source, maxTasks, state, lease, typeIds, start, oldestSlot, byKey ? lastKey : null);
  }

  /// Returns whether the claim's source may have more tasks.
  boolean applyClaimResult(ClaimRequest.Plan plan, ClaimRequest.Result result) {
    List<ClaimedTask> tasks = result.tasks();
    if (result.changedQueue() != null) {
      updateState(result.changedQueue());
    }
    boolean full = tasks.size() == plan.maxTasks();
    boolean hasMore = full || result.changedQueue() != null;
    if (plan.source() == ClaimSource.ENQUEUED) {
      hasKeys = result.hasKeys();
      if (plan.afterKey() == null) {
        hasMore |=
            cursor.onClaim(tasks.isEmpty() ? null : tasks.getLast().position(), full) || hasKeys;
      } else {
        lastKey = requireNonNullElse(result.lastKey(), lastKey);
        hasMore |= !tasks.isEmpty();
      }
      draining = full && !isStrict();
      if (!full && mayDelegate) {
        mayDelegate = false;
        pendingSources.add(ClaimSource.DELEGATE);
      }
    }
    if (hasMore) {
      pendingSources.add(plan.source());
    }
    return hasMore;
  }

  QueuePollQuery.Request createPollRequest(boolean fromHead) {
    Long slot = fromHead ? FIRST_SLOT : oldestSlot;
    return new QueuePollQuery.Request(
        state.id(),
        fromHead ? QueuePosition.HEAD : cursor.getLowWatermark(),
        state.limits().concurrency() == null ? null : slot);
  }

  void applyPollResult(
      QueuePollQuery.QueueReport report,
      @Nullable Long safeSequenceNumber,
      long lastSequenceNumber) {
    updateState(report.queue());
    cursor.onPoll(report.head(), safeSequenceNumber);
    // The sequence goes back after a failover to a lagging standby.
    oldestSlot = requireNonNullElse(report.oldestSlot(), Math.min(oldestSlot, lastSequenceNumber));
    if (report.head() != null || report.hasKeyed()) {
      pendingSources.add(ClaimSource.ENQUEUED);
      mayDelegate |= report.hasDelegator();
    }
    if (report.hasResumable()) {
      pendingSources.add(ClaimSource.RESUMABLE);
    }
    if (report.hasQuarantined()) {
      pendingSources.add(ClaimSource.QUARANTINED);
    }
  }

  /// A stale state is harmless: a claim that is planned for it takes nothing, and returns the
  /// current row.
  private void updateState(QueueState latest) {
    if (latest.revision() != state.revision()) {
      state = latest;
      pendingSources.add(ClaimSource.ENQUEUED);
    }
  }
}
