package org.dbos4j.internal.queue;

import org.dbos4j.QueueLimits;

/// Schedules the polls that find tasks for which no notification arrives.

public interface PollScheduler {
  void pollAt(long timeMicros);

  /// A claim returned `count` tasks, whose rows later scans have to skip.
  void onTasksClaimed(int count);

  /// A claim stopped short, possibly at one of the rate limits in `limits`.
  void pollWhenPermitsExpire(QueueLimits limits);
}
