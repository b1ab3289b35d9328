package org.dbos4j.internal.queue;

import module java.base;

import org.dbos4j.QueueLimits;
import org.dbos4j.internal.client.LocalDispatcher;
import org.dbos4j.internal.db.NameIdCache;
import org.dbos4j.internal.db.queue.ClaimRequest;
import org.dbos4j.internal.db.queue.ClaimSource;
import org.dbos4j.internal.db.queue.QueuePollQuery;
import org.dbos4j.internal.db.write.InsertWorkflows;
import org.dbos4j.internal.execution.control.WorkerPermit;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.Lease;
import org.jspecify.annotations.Nullable;

/// Claims tasks whenever a queue may have some and this process has capacity. It has no thread: the
/// thread that delivers a notification or releases a permit submits the claim.
public final class Dispatcher implements LocalDispatcher, AutoCloseable {
  /// Sends a claim to the database.
  public interface ClaimSubmitter {
    void submitClaim(ClaimRequest claim, boolean bulk);
  }

  /// Starts an execution.
  public interface Launcher {
    void launch(ClaimedTask task, Lease lease, WorkerPermit permit, boolean quarantined);
  }

  /// A queue to serve, with the limits from the code.
  public record ServedQueue(int id, String name, QueueLimits limits) {}

  private final ClaimSubmitter submitter;
  private final Launcher launcher;
  private final PollScheduler polls;
  private final Supplier<Lease> currentLease;
  private final int[] typeIds;
  private final Map<Integer, LocalQueueState> queues = new HashMap<>();
  private final ReentrantLock lock = new ReentrantLock();
  private final CapacityAllocator capacity;
  private boolean quarantinePermitTaken;
  private volatile boolean versionRetired;
  private boolean closed;

  /// @param typeIds of the workflows that this process has registered
  public Dispatcher(
      ClaimSubmitter submitter,
      Launcher launcher,
      PollScheduler polls,
      Supplier<Lease> currentLease,
      int[] typeIds,
      List<ServedQueue> served,
      int maxLoadedWorkflows) {
    this.submitter = submitter;
    this.launcher = launcher;
    this.polls = polls;
    this.currentLease = currentLease;
    this.typeIds = typeIds;
    served.forEach(
        queue -> queues.put(queue.id, new LocalQueueState(queue.id, queue.name, queue.limits)));
    capacity = new CapacityAllocator(maxLoadedWorkflows, queues.size());
  }

  void onTasksAvailable(int queueId, ClaimSource source) {
    updateAndClaim(queueId, queue -> queue.pendingSources.add(source), null);
  }

  void onSlotDelegated(int queueId) {
    updateAndClaim(queueId, LocalQueueState::onSlotDelegated, null);
  }

  @Override
  public void claimWithInsert(int queueId, Consumer<ClaimRequest> pipeline) {
    updateAndClaim(queueId, queue -> queue.pendingSources.add(ClaimSource.ENQUEUED), pipeline);
  }

  List<QueuePollQuery.Request> createPollRequests(boolean fromHead) {
    List<QueuePollQuery.Request> requests = new ArrayList<>();
    runLocked(
        () -> queues.values().forEach(queue -> requests.add(queue.createPollRequest(fromHead))));
    return requests;
  }

  /// @param safeSequenceNumber no task before it can still appear; null if that is unknown
  void applyPollResult(QueuePollQuery.Result result, @Nullable Long safeSequenceNumber) {
    versionRetired = result.versionRetired();
    for (QueuePollQuery.QueueReport report : result.queues()) {
      updateAndClaim(
          report.queue().id(),
          queue -> queue.applyPollResult(report, safeSequenceNumber, result.lastSequenceNumber()),
          null);
    }
  }

  private void updateAndClaim(
      int queueId, Consumer<LocalQueueState> update, @Nullable Consumer<ClaimRequest> pipeline) {
    LocalQueueState queue = queues.get(queueId);
    if (queue != null) {
      runLocked(() -> {
        update.accept(queue);
        tryClaim(queue, pipeline);
      });
    }
  }

  @Override
  public @Nullable Reservation tryReserve(int queueId) {
    LocalQueueState queue = queues.get(queueId);
    if (queue == null) {
      return null;
    }
    Lease lease = currentLease.get();
    boolean internal = queue.name.equals(NameIdCache.INTERNAL_QUEUE);
    lock.lock();
    try {
      if (closed
          || versionRetired
          || !lease.isValid()
          || !(internal || queue.isIdle())
          || capacity.getAvailablePermits(queue) <= 0) {
        return null;
      }
      adjustPermitCount(queue, 1);
      return new LocalReservation(
          new InsertWorkflows.Owner(lease, internal ? null : queue.state),
          new Permit(queue),
          launcher);
    } finally {
      lock.unlock();
    }
  }

  /// @param pipeline null to let the submitter choose
  private void tryClaim(LocalQueueState queue, @Nullable Consumer<ClaimRequest> pipeline) {
    if (queue.claimInFlight || getClaimableCount(queue) <= 0) {
      return;
    }
    queue.claimInFlight = true;
    if (pipeline == null) {
      submitter.submitClaim(new Claim(queue), queue.draining);
    } else {
      pipeline.accept(new Claim(queue));
    }
  }

  private int getClaimableCount(LocalQueueState queue) {
    int belowWorkerConcurrency = queue.getWorkerConcurrency() - queue.runningCount;
    if (closed
        || belowWorkerConcurrency <= 0
        || selectSource(queue) == null
        || !currentLease.get().isValid()) {
      capacity.clearStarved(queue);
      return 0;
    }
    return Math.min(belowWorkerConcurrency, capacity.getAvailablePermits(queue));
  }

  private @Nullable ClaimSource selectSource(LocalQueueState queue) {
    for (ClaimSource source : queue.pendingSources) {
      boolean allowed =
          switch (source) {
            case RESUMABLE -> true;
            case QUARANTINED -> !quarantinePermitTaken;
            case DELEGATE, ENQUEUED -> !queue.state.paused();
          };
      if (allowed) {
        return source;
      }
    }
    return null;
  }

  private void adjustPermitCount(LocalQueueState queue, int count) {
    queue.runningCount += count;
    capacity.adjustPermitCount(queue, count);
  }

  private void dispatchStarvedQueues() {
    for (LocalQueueState queue : capacity.getStarvedQueues()) {
      tryClaim(queue, null);
    }
  }

  private void runLocked(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }

  /// Stops claiming.
  @Override
  public void close() {
    runLocked(() -> closed = true);
  }

  /// The claim in flight on one queue.
  private final class Claim implements ClaimRequest {
    private final LocalQueueState queue;
    private final int queueId;

    Claim(LocalQueueState queue) {
      this.queue = queue;
      queueId = queue.state.id();
    }

    @Override
    public int getQueueId() {
      return queueId;
    }

    @Override
    public @Nullable Plan createPlan() {
      lock.lock();
      try {
        int claimable = getClaimableCount(queue);
        ClaimSource source = selectSource(queue);
        if (claimable <= 0 || source == null) {
          return null;
        }
        int maxTasks =
            source == ClaimSource.QUARANTINED || source == ClaimSource.DELEGATE ? 1 : claimable;
        quarantinePermitTaken |= source == ClaimSource.QUARANTINED;
        queue.pendingSources.remove(source);
        adjustPermitCount(queue, maxTasks);
        return queue.createPlan(source, maxTasks, currentLease.get(), typeIds);
      } finally {
        lock.unlock();
      }
    }

    @Override
    public void onCompletion(@Nullable Plan plan, @Nullable Result result) {
      List<ClaimedTask> tasks = result == null ? List.of() : result.tasks();
      polls.onTasksClaimed(tasks.size());
      runLocked(() -> {
        queue.claimInFlight = false;
        if (plan != null) {
          adjustPermitCount(queue, tasks.size() - plan.maxTasks());
          quarantinePermitTaken &= plan.source() != ClaimSource.QUARANTINED || !tasks.isEmpty();
          if (result != null
              && !queue.applyClaimResult(plan, result)
              && plan.source() == ClaimSource.ENQUEUED) {
            polls.pollWhenPermitsExpire(queue.state.limits());
          }
        }
        if (result != null) {
          tryClaim(queue, null);
          dispatchStarvedQueues();
        }
      });
      if (plan != null) {
        Permit permit = new Permit(queue);
        for (ClaimedTask task : tasks) {
          launcher.launch(task, plan.lease(), permit, plan.source() == ClaimSource.QUARANTINED);
        }
      }
    }
  }

  /// It has no state of its own, so the tasks of one claim share it.
  private final class Permit implements WorkerPermit {
    private final LocalQueueState queue;

    Permit(LocalQueueState queue) {
      this.queue = queue;
    }

    @Override
    public @Nullable String getQueueName() {
      return queue.name.equals(NameIdCache.INTERNAL_QUEUE) ? null : queue.name;
    }

    @Override
    public boolean tryBeginWaitInMemory(boolean dependsOnOthers) {
      lock.lock();
      try {
        return capacity.tryBeginWait(queue, dependsOnOthers);
      } finally {
        lock.unlock();
      }
    }

    @Override
    public void endWaitInMemory() {
      runLocked(() -> capacity.endWait(queue));
    }

    @Override
    public void markFinished(boolean freesSlot) {
      runLocked(() -> {
        queue.runningCount--;
        if (freesSlot) {
          queue.pendingSources.add(ClaimSource.ENQUEUED);
        }
        tryClaim(queue, null);
      });
    }

    @Override
    public void release() {
      runLocked(() -> {
        capacity.adjustPermitCount(queue, -1);
        dispatchStarvedQueues();
      });
    }

    @Override
    public void releaseQuarantine() {
      runLocked(() -> {
        quarantinePermitTaken = false;
        queues.values().forEach(each -> tryClaim(each, null));
      });
    }

    @Override
    public void schedulePoll(long timeMicros) {
      polls.pollAt(timeMicros);
    }
  }

  private record LocalReservation(
      InsertWorkflows.Owner getOwner, WorkerPermit permit, Launcher launcher)
      implements Reservation {
    @Override
    public void launch(ClaimedTask task) {
      launcher.launch(task, getOwner.lease(), permit, /* quarantined= */ false);
    }

    @Override
    public void cancel() {
      permit.markFinished(/* freesSlot= */ false);
      permit.release();
    }
  }
}
