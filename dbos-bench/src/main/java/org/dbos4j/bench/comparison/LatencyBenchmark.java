package org.dbos4j.bench.comparison;

import org.dbos4j.bench.harness.WorkerProcess;

/// The tasks that measure a median latency, from just before the call to the first line of the job.
record LatencyBenchmark(Round round, WorkerProcess worker, WorkerProcess producer) {
  /// The minimum pause between calls, so that each finds the system idle.
  private static final int MIN_PAUSE_MILLIS = 12;

  static LatencyBenchmark openInOneProcess(Round round) throws Exception {
    WorkerProcess worker = round.open(0);
    return new LatencyBenchmark(round, worker, worker);
  }

  static LatencyBenchmark openInTwoProcesses(Round round) throws Exception {
    return new LatencyBenchmark(round, round.open(0), round.connect());
  }

  double measureEnqueueToStart() throws Exception {
    worker.sendCommand("start-workers");
    int warmUpCount = computeWarmUpCount();
    producer.sendCommand("ping", warmUpCount, 0);
    worker.sendCommand("median-latency", warmUpCount);
    round.checkFinished(warmUpCount, 0);

    producer.sendCommand("ping", round.count(), MIN_PAUSE_MILLIS);
    double latencyMillis = worker.sendCommand("median-latency", round.count());
    round.checkFinished(warmUpCount + round.count(), 0);
    return latencyMillis;
  }

  double measureMessage() throws Exception {
    sendMessages(1, computeWarmUpCount(), 0);
    double latencyMillis = sendMessages(2, round.count(), MIN_PAUSE_MILLIS);
    round.checkFinished(2, 0);
    return latencyMillis;
  }

  private double sendMessages(int receiverIndex, int count, int minPauseMillis) throws Exception {
    worker.sendCommand("receive", receiverIndex, count);
    producer.sendCommand("send", receiverIndex, count, minPauseMillis);
    return worker.sendCommand("median-latency", count);
  }

  /// Untimed calls warm up the JIT compiler in the first rounds, and the new connections in every
  /// round.
  private int computeWarmUpCount() {
    return round.options().scaleCount(round.isWarmUp() ? 1_500 : 100);
  }
}
