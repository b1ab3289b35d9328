package org.dbos4j.internal.queue;

import module java.base;

/// Divides `maxLoadedWorkflows` among the queues. Each queue has `reservedPermits` of its own.
/// While any queue is starved, a queue may hold at most `maxPermits / (starvedCount + 1)` permits.

final class CapacityAllocator {
  private static final int MAX_CLAIM_SIZE = 1000;

  /// Several times the size of a loaded workflow, so that a small heap lowers the limit.
  private static final long HEAP_BYTES_PER_WORKFLOW = 24 * 1024;

  private final int maxPermits;
  private final int reservedPermits;
  private final Set<LocalQueueState> starved = new LinkedHashSet<>();

  /// The permits in use, plus the reserved ones that are not.
  private int committedPermits;

  private int waitingCount;

  CapacityAllocator(int maxLoadedWorkflows, int queueCount) {
    maxPermits =
        (int)
            Math.min(
                maxLoadedWorkflows, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_WORKFLOW);
    reservedPermits = maxPermits < 2 * queueCount ? 0 : Math.max(1, maxPermits / (8 * queueCount));
    committedPermits = reservedPermits * queueCount;
  }

  /// How many more workflows `queue` may load. If that is none, the queue is marked as starved.
  int getAvailablePermits(LocalQueueState queue) {
    starved.remove(queue);
    int reserved = Math.max(0, reservedPermits - queue.loadedCount);
    int fairShare = Math.max(1, maxPermits / (1 + starved.size())) - queue.loadedCount;
    int available =
        Math.min(maxPermits - committedPermits + reserved, Math.max(fairShare, reserved));
    if (available <= 0) {
      starved.add(queue);
    }
    // A claim is small enough that one batch can run while the next is claimed.
    return Math.min(available, Math.clamp(maxPermits / 2, 1, MAX_CLAIM_SIZE));
  }

  void clearStarved(LocalQueueState queue) {
    if (!starved.isEmpty()) {
      starved.remove(queue);
    }
  }

  List<LocalQueueState> getStarvedQueues() {
    return starved.isEmpty() ? List.of() : List.copyOf(starved);
  }

  /// A positive `count` acquires permits, and a negative one releases them.
  void adjustPermitCount(LocalQueueState queue, int count) {
    committedPermits +=
        Math.max(reservedPermits, queue.loadedCount + count)
            - Math.max(reservedPermits, queue.loadedCount);
    queue.loadedCount += count;
  }

  /// Waiting workflows get at most half of the permits, so they never block the others.
  boolean tryBeginWait(LocalQueueState queue, boolean dependsOnOthers) {
    if (waitingCount >= maxPermits / 2
        || (dependsOnOthers && queue.waitingCount >= queue.getWorkerConcurrency() / 2)) {
      return false;
    }
    waitingCount++;
    queue.waitingCount++;
    return true;
  }

  void endWait(LocalQueueState queue) {
    waitingCount--;
    queue.waitingCount--;
  }
}
