package org.dbos4j.internal.client;

import module java.base;

import org.dbos4j.DatabaseException;
import org.dbos4j.QueueLimits;
import org.dbos4j.internal.db.queue.QueueRepository;
import org.dbos4j.internal.jdbc.Database;

/// Caches which queues have no limit. Those guarantee their order only to within a second.
public final class UnlimitedQueueCache {
  private record Entry(boolean unlimited, long readAtNanos) {}

  private static final long TTL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final Database database;
  private final QueueRepository queues;
  private final Map<Integer, Entry> entries = new ConcurrentHashMap<>();

  public UnlimitedQueueCache(Database database, QueueRepository queues) {
    this.database = database;
    this.queues = queues;
  }

  boolean isUnlimited(int queueId) {
    Entry entry = entries.get(queueId);
    if (entry == null || System.nanoTime() - entry.readAtNanos > TTL_NANOS) {
      entry = new Entry(readUnlimited(queueId), System.nanoTime());
      entries.put(queueId, entry);
    }
    return entry.unlimited;
  }

  private boolean readUnlimited(int queueId) {
    try {
      return database.isAvailable() && queues.readState(queueId).limits().equals(QueueLimits.NONE);
    } catch (DatabaseException _) {
      return false;
    }
  }
}
