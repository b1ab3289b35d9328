package org.dbos4j.bench.features;

import static org.dbos4j.bench.harness.Unit.MILLIS;
import static org.dbos4j.bench.harness.Unit.RATE;

import java.time.Duration;
import org.dbos4j.QueueLimits;
import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.ConcurrentCalls;
import org.dbos4j.bench.harness.DelayingProxy;
import org.dbos4j.bench.harness.Measurement;

/// Throughput with a round-trip time of 1 ms to the database. `--round-trip-ms` does the same for
/// the comparison with the peers.
record NetworkLatencyBenchmark(BenchmarkContext local, BenchmarkContext remote) {
  private static final String LOCAL_TITLE = "on loopback";
  private static final String REMOTE_TITLE = "1 ms away";

  static void run(BenchmarkContext context) throws Exception {
    try (DelayingProxy proxy = new DelayingProxy(context.database().url(), Duration.ofMillis(1));
        BenchmarkDatabase delayedDatabase =
            new BenchmarkDatabase(proxy.url(), context.database().schema())) {
      BenchmarkContext remote =
          new BenchmarkContext(
              context.options(), delayedDatabase, context.largeDatabase(), context.report());
      new NetworkLatencyBenchmark(context, remote).compareAll();
    }
  }

  private void compareAll() throws Exception {
    local
        .createComparison("An empty round trip", MILLIS, 1, Goal.NONE)
        .addVariant(LOCAL_TITLE, () -> measureRoundTripMillis(local.database()))
        .addVariant(REMOTE_TITLE, () -> measureRoundTripMillis(remote.database()))
        .run();
    QueueLimits none = QueueLimits.NONE;
    compare("Drain", none, app -> app.measureDrainRate(local.scaleCount(50_000)));
    int drainCount = local.scaleCount(8_000);
    compare(
        "Drain with concurrency 24", none.concurrency(24), app -> app.measureDrainRate(drainCount));
    int callCount = local.scaleCount(6_000);
    compare("3-step workflows, 64 callers", none, app -> app.measureCallRate(64, callCount, 3));
    int stepCount = local.scaleCount(1_000);
    compare("Steps of one workflow", none, app -> stepCount * app.measureCallRate(1, 1, stepCount));
  }

  private static double measureRoundTripMillis(BenchmarkDatabase database) throws Exception {
    int count = 200;
    return 1000
        * ConcurrentCalls.measureSeconds(1, count, () -> database.execute("SELECT"))
        / count;
  }

  private void compare(String task, QueueLimits limits, Measurement<BenchmarkApp> measurement)
      throws Exception {
    local
        .createComparison(task, RATE, local.reducedRounds(), Goal.NONE)
        .addVariant(LOCAL_TITLE, local.withEmptySchema(1, limits, measurement))
        .addVariant(REMOTE_TITLE, remote.withEmptySchema(1, limits, measurement))
        .run();
  }
}
