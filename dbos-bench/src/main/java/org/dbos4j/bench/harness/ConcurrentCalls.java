package org.dbos4j.bench.harness;

import module java.base;

/// Makes blocking calls from many virtual threads.
public final class ConcurrentCalls {
  private ConcurrentCalls() {}

  /// Returns the seconds that `threadCount` threads take to make `callCount` calls in total.
  public static double measureSeconds(int threadCount, int callCount, Stopwatch.Operation call)
      throws Exception {
    AtomicInteger remainingCount = new AtomicInteger(callCount);
    Callable<Boolean> caller =
        () -> {
          while (remainingCount.getAndDecrement() > 0) {
            call.run();
          }
          return true;
        };
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      long start = System.nanoTime();
      for (Future<Boolean> result : threads.invokeAll(Collections.nCopies(threadCount, caller))) {
        result.get();
      }
      return Stopwatch.secondsSince(start);
    }
  }
}
