package org.dbos4j.internal.client;

import java.util.function.Consumer;
import org.dbos4j.internal.db.queue.ClaimRequest;
import org.dbos4j.internal.db.write.InsertWorkflows;
import org.dbos4j.internal.model.ClaimedTask;
import org.jspecify.annotations.Nullable;

/// Lets a process that runs workflows start new ones without a separate round trip for the claim.

public interface LocalDispatcher {
  /// A worker permit for one workflow. Exactly one of `launch` and `cancel` must be called.
  interface Reservation {
    InsertWorkflows.Owner getOwner();

    void launch(ClaimedTask task);

    void cancel();
  }

  /// Returns null if the workflow has to be enqueued: the process is full, closing or retired, or
  /// the queue has a limit or other tasks.
  @Nullable Reservation tryReserve(int queueId);

  /// Passes a claim on the queue to `pipeline`, whose next batch inserts a task into that queue.
  void claimWithInsert(int queueId, Consumer<ClaimRequest> pipeline);
}
