package org.dbos4j.bench.harness;

/// Measures elapsed time in seconds.
public final class Stopwatch {
  @FunctionalInterface
  public interface Operation {
    void run() throws Exception;
  }

  private Stopwatch() {}

  public static double measureSeconds(Operation operation) throws Exception {
    long start = System.nanoTime();
    operation.run();
    return secondsSince(start);
  }

  public static double measureMillis(Operation operation) throws Exception {
    return 1000 * measureSeconds(operation);
  }

  public static double secondsSince(long nanoTime) {
    return secondsBetween(nanoTime, System.nanoTime());
  }

  public static double secondsBetween(long fromNanos, long toNanos) {
    return (toNanos - fromNanos) / 1e9;
  }
}
