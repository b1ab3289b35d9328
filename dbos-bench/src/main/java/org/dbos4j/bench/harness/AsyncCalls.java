package org.dbos4j.bench.harness;

import module java.base;

/// Makes asynchronous calls from one thread, without keeping their futures.
public final class AsyncCalls {
  private AsyncCalls() {}

  /// Returns once every call has completed, and throws if one has failed.
  public static void submitAll(int count, IntFunction<CompletableFuture<?>> call) {
    CompletableFuture<Boolean> allCompleted = new CompletableFuture<>();
    AtomicInteger remainingCount = new AtomicInteger(count);
    for (int i = 0; i < count; i++) {
      var _ =
          call.apply(i)
              .whenComplete((_, failure) -> {
                if (failure != null) {
                  allCompleted.completeExceptionally(failure);
                } else if (remainingCount.decrementAndGet() == 0) {
                  allCompleted.complete(true);
                }
              });
    }
    allCompleted.join();
  }
}
