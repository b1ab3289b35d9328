package org.dbos4j.internal.client;

import module java.base;

import java.util.Queue;
import org.dbos4j.internal.util.Threads;

/// Completes users' futures off the committing thread. A future with callbacks gets its own thread,
/// because they may block. The others share one thread, which is much cheaper.
final class FutureCompleter {
  private record Job<T>(CompletableFuture<T> future, Supplier<T> result) implements Runnable {
    @Override
    public void run() {
      try {
        future.complete(result.get());
      } catch (RuntimeException | Error e) {
        future.completeExceptionally(e);
      }
    }
  }

  private final Queue<Job<?>> jobs = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean drainScheduled = new AtomicBoolean();

  <T> void complete(CompletableFuture<T> future, Supplier<T> result) {
    jobs.add(new Job<>(future, result));
    if (!drainScheduled.get() && !drainScheduled.getAndSet(true)) {
      Threads.startVirtual(this::drain);
    }
  }

  /// A callback that is added at the last moment may block this thread, so the next job starts
  /// another one.
  private void drain() {
    drainScheduled.set(false);
    for (Job<?> job = jobs.poll(); job != null; job = jobs.poll()) {
      if (job.future.getNumberOfDependents() > 0) {
        Threads.startVirtual(job);
      } else {
        job.run();
      }
    }
  }
}
