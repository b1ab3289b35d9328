package org.dbos4j.bench.targets;

/// Adapter for one library under test, on one schema, for one round. Its jobs report to
/// [JobCounters].
interface BenchmarkTarget {
  /// Creates the tables and prepares to store jobs, but executes none.
  ///
  /// @param concurrency the queue's global concurrency limit, or 0 for no limit
  void open(int concurrency) throws Exception;

  /// Prepares to enqueue jobs that another process executes.
  default void connect() throws Exception {
    open(0);
  }

  /// Stores `count` no-op jobs through the library's fastest API.
  void store(int count) throws Exception;

  /// Starts executing stored jobs.
  void startWorkers() throws Exception;

  /// Stores one job that records the latency from `nanoTime` to its start.
  void ping(long nanoTime) throws Exception;

  /// Runs a workflow of `count` steps, each of which adds one, and returns its result.
  default int runSteps(int count) throws Exception {
    throw new UnsupportedOperationException(getClass().getSimpleName() + " has no workflows");
  }

  /// Starts a workflow that receives `count` messages and records the latency of each.
  default void receiveMessages(String workflowId, int count) throws Exception {
    throw new UnsupportedOperationException(getClass().getSimpleName() + " has no messages");
  }

  default void send(String workflowId, long nanoTime) throws Exception {
    throw new UnsupportedOperationException(getClass().getSimpleName() + " has no messages");
  }

  /// Stores `count` workflows that start and then wait for a message that is never sent.
  default void suspendWorkflows(int count) throws Exception {
    throw new UnsupportedOperationException("Suspension is measured only for dbos4j");
  }

  void close() throws Exception;
}
