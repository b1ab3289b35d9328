package org.dbos4j.internal.jdbc.batch;

import module java.base;

import java.sql.SQLException;
import java.util.Queue;
import org.dbos4j.DBOSException;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.StatementBatch;
import org.dbos4j.internal.jdbc.error.SqlErrorCategory;
import org.dbos4j.internal.util.Backoff;
import org.dbos4j.internal.util.PeriodicTask;
import org.dbos4j.internal.util.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A write pipeline. It commits writes in arrival order, and all that arrive during one commit form
/// the next batch. Batches therefore grow with the load, and a single write is sent at once.
///
/// One thread at a time is the flush leader. A writer that finds no leader becomes it, and either
/// commits on its own thread or hands over to the committer thread. Only the committer thread
/// handles failures.
public final class GroupCommitter {
  /// Runs after a write is queued and before it is sent, so that writes queued here can share its
  /// round trip.
  public interface BeforeFlush {
    BeforeFlush NONE = _ -> {};

    /// @param leader whether the pipeline was idle, so that the calling thread starts the flush
    void run(boolean leader);
  }

  static final Logger log = LoggerFactory.getLogger(GroupCommitter.class);

  public static final int MAX_ROWS = 2_500;
  private static final long MAX_CHARS = 4 << 20;
  private static final int MAX_QUEUED_BATCHES = 4;

  /// Up to this many writes, the cost of a commit barely depends on its size.
  private static final int LIGHT_LOAD_WRITERS = 200;

  private static final long MAX_GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final Duration LOCK_TIMEOUT = Duration.ofMillis(200);
  private static final Duration ISOLATED_LOCK_TIMEOUT = Duration.ofMillis(20);

  private final Database database;
  private final Function<List<PendingWrite>, StatementBatch> composer;
  private final Thread committer;

  /// Writes that failed on their own. They are retried separately, so that they delay no other
  /// write.
  private final Queue<PendingWrite> isolatedWrites = new ConcurrentLinkedQueue<>();

  private final PeriodicTask isolatedRetryTask;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition handedOver = lock.newCondition();
  private final Condition queueShrunk = lock.newCondition();
  private final Condition writersGathered = lock.newCondition();
  private final Deque<PendingWrite> pending = new ArrayDeque<>();
  private volatile long pendingRows;
  private volatile long pendingChars;
  private volatile int pendingWrites;

  /// The number of writes in the last commit, plus those that were queued behind it.
  private volatile int writerCount;

  private volatile boolean hasLeader;
  private boolean committerIsLeader;

  /// The committer thread's batch, which outlives an error that restarts its loop.
  private List<PendingWrite> currentBatch = List.of();

  private volatile boolean closed;

  public GroupCommitter(
      String name, Database database, Function<List<PendingWrite>, StatementBatch> composer) {
    this.database = database;
    this.composer = composer;
    committer = Threads.newService(name, this::runCommitLoop);
    isolatedRetryTask =
        new PeriodicTask(name + "-retry", Duration.ofDays(1), this::retryIsolatedWrites);
  }

  public void start() {
    committer.start();
    isolatedRetryTask.start();
  }

  /// Queues `write` for the committer thread, and returns at once.
  public void submit(PendingWrite write, BeforeFlush beforeFlush) {
    add(write, beforeFlush, /* flushInline= */ false);
  }

  /// Queues `write`, and commits it on the calling thread if the pipeline is idle.
  public void flush(PendingWrite write, BeforeFlush beforeFlush) {
    add(write, beforeFlush, /* flushInline= */ true);
  }

  private void add(PendingWrite write, BeforeFlush beforeFlush, boolean flushInline) {
    boolean leader = enqueue(write);
    try {
      beforeFlush.run(leader);
      if (leader && flushInline) {
        commitInline();
      }
    } finally {
      if (leader) {
        handOver();
      }
    }
  }

  /// Returns whether the caller has become the flush leader.
  private boolean enqueue(PendingWrite write) {
    lock.lock();
    try {
      if (!closed) {
        pending.add(write);
        updateCounts(write, 1);
        if (pendingWrites == writerCount) {
          writersGathered.signal();
        }
        boolean wasIdle = !hasLeader;
        hasLeader = true;
        return wasIdle;
      }
    } finally {
      lock.unlock();
    }
    write.fail(createClosedError());
    return false;
  }

  /// Whether a write would be sent at once.
  public boolean isIdle() {
    return !hasLeader;
  }

  /// Whether more writes would add little to the cost of a commit.
  public boolean isLightlyLoaded() {
    return Math.max(writerCount, pendingWrites) <= LIGHT_LOAD_WRITERS && !isSaturated();
  }

  /// Whether a full batch is already queued.
  public boolean isSaturated() {
    return pendingRows >= MAX_ROWS || pendingChars >= MAX_CHARS;
  }

  /// Applies backpressure to a producer that is faster than the database.
  public void awaitCapacity() {
    lock.lock();
    try {
      while (!closed
          && (pendingRows > MAX_QUEUED_BATCHES * MAX_ROWS
              || pendingChars > MAX_QUEUED_BATCHES * MAX_CHARS)) {
        queueShrunk.await();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new DBOSException("Interrupted while waiting for the database to catch up.", e);
    } finally {
      lock.unlock();
    }
  }

  private void commitInline() {
    List<PendingWrite> batch = takeBatch();
    try {
      tryCommit(batch, LOCK_TIMEOUT);
    } catch (SQLException | RuntimeException | Error _) {
      requeue(batch);
    }
  }

  /// Makes the committer thread the leader, or leaves the pipeline idle if nothing is queued.
  private void handOver() {
    lock.lock();
    try {
      hasLeader = !pending.isEmpty();
      committerIsLeader = hasLeader;
      if (committerIsLeader) {
        handedOver.signal();
      } else {
        queueShrunk.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  private void runCommitLoop() {
    while (awaitHandOver()) {
      long startNanos = System.nanoTime();
      currentBatch = currentBatch.isEmpty() ? takeBatch() : prepareRepeat(currentBatch);
      commit(currentBatch, LOCK_TIMEOUT);
      currentBatch = List.of();
      gatherWriters(Math.min((System.nanoTime() - startNanos) / 2, MAX_GATHER_NANOS));
      handOver();
    }
  }

  /// The writes of an interrupted commit that are still this thread's to send.
  private List<PendingWrite> prepareRepeat(List<PendingWrite> batch) {
    List<PendingWrite> unfinished =
        batch.stream().filter(write -> !write.isDone() && !write.isolated).toList();
    for (PendingWrite write : unfinished) {
      write.failedBefore = true;
      write.inDoubt = true;
    }
    return unfinished;
  }

  /// Waits briefly for the writers of the last commit to write again. Otherwise they would form two
  /// groups, each of which waits for the other's commit.
  private void gatherWriters(long timeoutNanos) {
    lock.lock();
    try {
      // Two writes may come from a single writer: an insert and the claim that follows it.
      while (writerCount > 2
          && isLightlyLoaded()
          && pendingWrites < writerCount
          && timeoutNanos > 0) {
        timeoutNanos = writersGathered.awaitNanos(timeoutNanos);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      lock.unlock();
    }
  }

  private boolean awaitHandOver() {
    lock.lock();
    try {
      while (!committerIsLeader && !closed) {
        handedOver.awaitUninterruptibly();
      }
      return !closed;
    } finally {
      lock.unlock();
    }
  }

  private List<PendingWrite> takeBatch() {
    lock.lock();
    try {
      List<PendingWrite> batch = new ArrayList<>(Math.min(pending.size(), MAX_ROWS));
      long rows = 0;
      long chars = 0;
      for (PendingWrite next = pending.peek(); next != null; next = pending.peek()) {
        rows += next.getRowWeight();
        chars += next.getCharCount();
        if (!batch.isEmpty() && (rows > MAX_ROWS || chars > MAX_CHARS)) {
          break;
        }
        batch.add(pending.remove());
        updateCounts(next, -1);
      }
      queueShrunk.signalAll();
      return batch;
    } finally {
      lock.unlock();
    }
  }

  private void requeue(List<PendingWrite> batch) {
    lock.lock();
    try {
      for (PendingWrite write : batch.reversed()) {
        pending.addFirst(write);
        updateCounts(write, 1);
      }
    } finally {
      lock.unlock();
    }
    if (closed) {
      failPending();
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // The caller holds the lock.
  private void updateCounts(PendingWrite write, int sign) {
    pendingWrites += sign;
    pendingRows += (long) sign * write.getRowWeight();
    pendingChars += sign * write.getCharCount();
  }

  /// Retries until an outage ends. After any other failure it bisects the batch to isolate the
  /// failing write.
  private void commit(List<PendingWrite> batch, Duration lockTimeout) {
    for (Backoff backoff = new Backoff(); !closed; backoff.sleep()) {
      boolean wasRetry = batch.stream().allMatch(PendingWrite::isRetry);
      try {
        tryCommit(batch, lockTimeout);
        return;
      } catch (SQLException | RuntimeException | Error e) {
        if (SqlErrorCategory.of(e) == SqlErrorCategory.OUTAGE || !wasRetry) {
          continue;
        }
        if (batch.size() == 1) {
          failOrIsolate(batch.getFirst(), e);
        } else {
          commit(batch.subList(0, batch.size() / 2), ISOLATED_LOCK_TIMEOUT);
          commit(batch.subList(batch.size() / 2, batch.size()), ISOLATED_LOCK_TIMEOUT);
        }
        return;
      }
    }
    batch.forEach(write -> write.fail(createClosedError()));
  }

  private void tryCommit(List<PendingWrite> batch, Duration lockTimeout) throws SQLException {
    try {
      StatementBatch statements = composer.apply(batch);
      long chars = 0;
      for (PendingWrite write : batch) {
        chars += write.getCharCount() + 100L * write.getRowWeight();
      }
      if (!statements.isEmpty()) {
        database.commit(
            statements.withTimeouts(lockTimeout, Duration.ofSeconds(10 + (chars >> 20))));
      }
    } catch (SQLException | RuntimeException | Error e) {
      boolean rolledBack =
          e instanceof SQLException && SqlErrorCategory.of(e) != SqlErrorCategory.OUTAGE;
      for (PendingWrite write : batch) {
        write.failedBefore = true;
        write.inDoubt |= !rolledBack;
      }
      throw e;
    }
    writerCount = batch.size() + pendingWrites;
    batch.forEach(PendingWrite::complete);
  }

  private void failOrIsolate(PendingWrite write, Throwable cause) {
    SqlErrorCategory category = SqlErrorCategory.of(cause);
    boolean nonTransient = category == SqlErrorCategory.NON_TRANSIENT;
    if (category == SqlErrorCategory.BAD_DATA
        || (nonTransient && !write.retriesNonTransientErrors())) {
      write.fail(
          cause instanceof SQLException error
              ? SqlErrorCategory.toException(error)
              : new DBOSException("A write failed: " + cause, cause));
      return;
    }
    if (nonTransient && isolatedWrites.isEmpty()) {
      log.warn(
          "A write failed and will be retried: {}", SqlErrorCategory.describeWithoutValues(cause));
    }
    isolatedWrites.add(write);
    write.isolated = true;
    isolatedRetryTask.runWithin(TimeUnit.MILLISECONDS.toNanos(nonTransient ? 1_000 : 20));
  }

  private void retryIsolatedWrites() {
    for (int remaining = isolatedWrites.size(); remaining > 0; remaining--) {
      PendingWrite write = isolatedWrites.poll();
      if (write != null) {
        commit(List.of(write), ISOLATED_LOCK_TIMEOUT);
      }
    }
  }

  /// Commits queued writes for at most `timeout`, and fails the rest.
  public void close(Duration timeout) {
    long deadlineNanos = System.nanoTime() + timeout.toNanos();
    lock.lock();
    try {
      while ((hasLeader || !isolatedWrites.isEmpty()) && System.nanoTime() < deadlineNanos) {
        var _ = queueShrunk.await(20, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      closed = true;
      handedOver.signal();
      queueShrunk.signalAll();
      lock.unlock();
    }
    committer.interrupt();
    isolatedRetryTask.close();
    Threads.join(committer, Duration.ofSeconds(1));
    failPending();
  }

  private void failPending() {
    for (List<PendingWrite> rest = takeBatch(); !rest.isEmpty(); rest = takeBatch()) {
      isolatedWrites.addAll(rest);
    }
    for (PendingWrite write = isolatedWrites.poll(); write != null; write = isolatedWrites.poll()) {
      write.fail(createClosedError());
    }
  }

  private static DBOSException createClosedError() {
    return new DBOSException(
        "This DBOS instance or client closed before the database confirmed the write.");
  }
}
