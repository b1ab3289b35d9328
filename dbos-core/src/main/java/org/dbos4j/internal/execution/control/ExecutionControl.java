package org.dbos4j.internal.execution.control;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.DatabaseException;
import org.dbos4j.internal.jdbc.error.SqlErrorCategory;
import org.dbos4j.internal.model.CancelReason;
import org.dbos4j.internal.model.ClaimState;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.Lease;
import org.dbos4j.internal.model.WakeCondition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Lets other threads wake, cancel or abort one execution, and lets the execution block until they
/// do.
public final class ExecutionControl {
  private static final Logger log = LoggerFactory.getLogger(ExecutionControl.class);
  private static final long RETRY_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final String workflowId;
  private final Lease lease;
  private final BooleanSupplier shuttingDown;
  private final ReentrantLock lock = new ReentrantLock();
  private @Nullable Condition changed;
  private final List<Thread> stepThreads = new ArrayList<>(0);
  private final AtomicInteger asyncStepCount = new AtomicInteger();
  private volatile long changeCount;
  private volatile @Nullable AbortSignal abortSignal;
  private volatile @Nullable CancelReason cancelReason;
  private volatile boolean compensating;

  public ExecutionControl(ClaimedTask task, Lease lease, BooleanSupplier shuttingDown) {
    workflowId = task.workflowId();
    cancelReason = task.cancelReason();
    this.lease = lease;
    this.shuttingDown = shuttingDown;
  }

  /// Returns the first signal of this execution, for the caller to throw.
  public AbortSignal abort(AbortSignal signal) {
    lock.lock();
    try {
      AbortSignal first = abortSignal == null ? signal : abortSignal;
      abortSignal = first;
      notifyWaiters();
      return first;
    } finally {
      lock.unlock();
    }
  }

  public AbortSignal halt(String reason) {
    return abort(new AbortSignal.Halt(reason));
  }

  /// Releases the claim, so that any executor can replay the workflow at once.
  public AbortSignal suspendImmediately(boolean countsAsCrash) {
    return abort(new AbortSignal.Suspend(WakeCondition.IMMEDIATELY, countsAsCrash));
  }

  /// Overrides any other signal, and interrupts the running steps.
  public AbortSignal loseOwnership() {
    lock.lock();
    try {
      AbortSignal lost = new AbortSignal.OwnershipLost();
      abortSignal = lost;
      stepThreads.forEach(Thread::interrupt);
      notifyWaiters();
      return lost;
    } finally {
      lock.unlock();
    }
  }

  public boolean isOwnershipLost() {
    return abortSignal instanceof AbortSignal.OwnershipLost;
  }

  public void throwIfAborted() {
    AbortSignal signal = abortSignal;
    if (signal != null) {
      throw signal;
    }
  }

  public void throwIfOwnershipLost() {
    if (abortSignal instanceof AbortSignal.OwnershipLost lost) {
      throw lost;
    }
  }

  public void throwIfShuttingDown() {
    throwIfAborted();
    if (shuttingDown.getAsBoolean()) {
      throw suspendImmediately(/* countsAsCrash= */ false);
    }
  }

  /// Aborts if `failure` is not a failure of user code. Running out of memory counts as a crash of
  /// the process.
  public void throwIfSystemFailure(Throwable failure) {
    if (failure instanceof AbortSignal signal) {
      throw abort(signal);
    }
    if (failure instanceof VirtualMachineError && !(failure instanceof StackOverflowError)) {
      log.error("Workflow '{}' hit a JVM error and will run again", workflowId, failure);
      throw suspendImmediately(/* countsAsCrash= */ true);
    }
  }

  /// Acts on what a fenced statement found. Returns false if the claim is lost.
  public boolean applyClaimState(ClaimState state) {
    switch (state) {
      case ClaimState.Held _ -> {}
      case ClaimState.Cancelled(CancelReason reason) -> cancel(reason);
      case ClaimState.Lost _ -> loseOwnership();
    }
    return !(state instanceof ClaimState.Lost);
  }

  private void cancel(CancelReason reason) {
    lock.lock();
    try {
      if (cancelReason == null) {
        cancelReason = reason;
        if (!compensating) {
          stepThreads.forEach(Thread::interrupt);
        }
        notifyWaiters();
      }
    } finally {
      lock.unlock();
    }
  }

  public @Nullable CancelReason getCancelReason() {
    return cancelReason;
  }

  /// False during compensation, which cannot be cancelled.
  public boolean isCancellationPending() {
    return !compensating && cancelReason != null;
  }

  public boolean isCompensating() {
    return compensating;
  }

  public void beginCompensation() {
    compensating = true;
  }

  /// Makes the calling thread interruptible. Returns false if it would be interrupted at once.
  public boolean enterStep() {
    lock.lock();
    try {
      return abortSignal == null
          && !isCancellationPending()
          && stepThreads.add(Thread.currentThread());
    } finally {
      lock.unlock();
    }
  }

  /// Clears the interrupt status, so that no interrupt outlives its step.
  public void leaveStep() {
    lock.lock();
    try {
      stepThreads.remove(Thread.currentThread());
      Thread.interrupted();
    } finally {
      lock.unlock();
    }
  }

  public void beginAsyncStep() {
    asyncStepCount.incrementAndGet();
  }

  public void endAsyncStep() {
    asyncStepCount.decrementAndGet();
    notifyWaiters();
  }

  public boolean hasAsyncSteps() {
    return asyncStepCount.get() > 0;
  }

  public void awaitAsyncSteps(int maxRunning) {
    awaitUntil(() -> asyncStepCount.get() <= maxRunning);
  }

  /// Blocks until `condition` holds. Whoever makes it true must call [#notifyWaiters].
  public void awaitUntil(BooleanSupplier condition) {
    for (long seen = changeCount; !condition.getAsBoolean(); seen = changeCount) {
      awaitChange(seen, Long.MAX_VALUE);
    }
  }

  /// A process that cannot renew its lease starts no workflow and no step.
  public void awaitValidLease() {
    for (long seen = changeCount; !lease.isValid(); seen = changeCount) {
      if (lease.isLost()) {
        throw loseOwnership();
      }
      throwIfShuttingDown();
      awaitChange(seen, RETRY_DELAY_NANOS);
    }
  }

  /// Runs a write that goes through group commit. It fails only for data that the database can
  /// never store, or at shutdown.
  public <T> T commit(Supplier<T> write) {
    throwIfOwnershipLost();
    try {
      return write.get();
    } catch (DatabaseException e) {
      throwIfHistoryGap(e);
      throw halt("A write cannot be stored. " + e.getMessage());
    } catch (DBOSException _) {
      throw loseOwnership();
    }
  }

  /// Retries `operation` until it succeeds, so that workflow code never sees a database error.
  public <T extends @Nullable Object> T retryOnDatabaseError(Supplier<T> operation) {
    for (boolean logged = false; ; logged = true) {
      long seen = changeCount;
      throwIfOwnershipLost();
      try {
        return operation.get();
      } catch (DatabaseException e) {
        throwIfHistoryGap(e);
        if (!logged && !e.isOutage()) {
          log.warn("Workflow '{}' waits for the database. {}", workflowId, e.getMessage());
        }
        awaitChange(seen, RETRY_DELAY_NANOS);
      }
    }
  }

  private void throwIfHistoryGap(DatabaseException failure) {
    if (SqlErrorCategory.isHistoryGap(failure.getCause())) {
      log.warn(
          "Workflow '{}' lost checkpoints in a restore or failover, and will be replayed",
          workflowId);
      throw suspendImmediately(/* countsAsCrash= */ false);
    }
  }

  public void retryOnDatabaseError(Runnable operation) {
    retryOnDatabaseError(() -> {
      operation.run();
      return true;
    });
  }

  /// Read this before checking a condition, and pass it to [#awaitChange].
  public long getChangeCount() {
    return changeCount;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // The lock is held.
  public void notifyWaiters() {
    lock.lock();
    try {
      changeCount++;
      if (changed != null) {
        changed.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  public void awaitChange(long seenChangeCount, long timeoutNanos) {
    lock.lock();
    try {
      if (changed == null) {
        changed = lock.newCondition();
      }
      for (long remaining = timeoutNanos; changeCount == seenChangeCount && remaining > 0; ) {
        remaining = changed.awaitNanos(remaining);
      }
    } catch (InterruptedException _) {
      // Only a step can be interrupted. In workflow code an interrupt would be nondeterministic.
    } finally {
      lock.unlock();
    }
  }
}
