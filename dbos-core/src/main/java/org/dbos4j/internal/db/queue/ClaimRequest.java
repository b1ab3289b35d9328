package org.dbos4j.internal.db.queue;

import java.util.List;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.Lease;
import org.dbos4j.internal.model.QueuePosition;
import org.dbos4j.internal.model.QueueState;
import org.jspecify.annotations.Nullable;

/// A request to claim tasks from one queue.

public interface ClaimRequest {
  /// What to claim.
  ///
  /// @param start no task of its priority before this position needs to be scanned
  /// @param oldestSlot no lower slot number is held, or can be held again
  /// @param afterKey the partition that was served last, or null if no task has a key
  @SuppressWarnings("ArrayRecordComponent") // It is passed to the driver unchanged.
  record Plan(
      ClaimSource source,
      int maxTasks,
      QueueState queue,
      Lease lease,
      int[] typeIds,
      QueuePosition start,
      long oldestSlot,
      @Nullable String afterKey) {}

  /// What a committed claim found.
  ///
  /// @param tasks in queue order
  /// @param changedQueue the queue's row if it no longer matched the plan, in which case nothing
  ///   was claimed
  /// @param hasKeys whether a task with a key was enqueued
  /// @param lastKey the last partition that this claim served
  record Result(
      List<ClaimedTask> tasks,
      @Nullable QueueState changedQueue,
      boolean hasKeys,
      @Nullable String lastKey) {}

  int getQueueId();

  /// Called just before the claim is sent, so that it covers all permits released until then.
  /// Returns null if nothing can be claimed.
  @Nullable Plan createPlan();

  /// Called once, on the committing thread.
  ///
  /// @param result null if the write failed
  void onCompletion(@Nullable Plan plan, @Nullable Result result);
}
