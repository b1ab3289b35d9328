package org.dbos4j.bench.features;

import static org.dbos4j.bench.harness.Unit.RATE;
import static org.dbos4j.bench.targets.ComparisonWorkflows.TOPIC;
import static org.dbos4j.bench.targets.Dbos4jTarget.QUEUE;

import java.util.List;
import java.util.stream.IntStream;
import org.dbos4j.DBOSClient;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.bench.harness.AsyncCalls;
import org.dbos4j.bench.harness.Checks;
import org.dbos4j.bench.harness.ConcurrentCalls;
import org.dbos4j.bench.harness.Stopwatch;
import org.dbos4j.bench.harness.Stopwatch.Operation;
import org.dbos4j.bench.targets.Dbos4jTarget;

/// Throughput of [DBOSClient], the SQL functions and streams.
record ClientBenchmark(BenchmarkContext context, BenchmarkApp app, DBOSClient client) {
  private static final String NO_OP_WORKFLOW = "ComparisonWorkflows.doNothing";
  private static final String RECEIVER_ID = "receiver";

  private static final String ENQUEUE_SQL =
      "SELECT enqueue('%s', '%s', app => '%s')".formatted(QUEUE, NO_OP_WORKFLOW, Dbos4jTarget.APP);
  private static final String SEND_SQL =
      "SELECT send('%s', '%s', '1')".formatted(RECEIVER_ID, TOPIC);

  /// The queue is paused, so that only storing is timed.
  static void measureEnqueueAndSend(BenchmarkContext context) throws Exception {
    try (BenchmarkApp app = context.launchOnEmptySchema();
        DBOSClient client = Dbos4jTarget.connectClient(context.database())) {
      app.queue().pause();
      app.queue().enqueue(app.comparisonWorkflows::doNothing, WorkflowOptions.id(RECEIVER_ID));
      ClientBenchmark benchmark = new ClientBenchmark(context, app, client);
      benchmark.compareSingleEnqueue(context.scaleCount(1_500));
      benchmark.compareSend(context.scaleCount(1_500));
      benchmark.compareBulkEnqueue(context.scaleCount(30_000));
    }
  }

  private void compareSingleEnqueue(int count) throws Exception {
    Operation throughQueue = () -> app.queue().enqueue(app.comparisonWorkflows::doNothing);
    Operation throughClient = () -> client.enqueue(QUEUE, NO_OP_WORKFLOW, Void.class);
    createComparison("Enqueue one at a time")
        .addVariant("Queue", () -> measureCallRate("task", count, throughQueue))
        .addVariant("DBOSClient", () -> measureCallRate("task", count, throughClient))
        .addVariant("SQL", () -> measureCallRate("task", count, () -> execute(ENQUEUE_SQL)))
        .run();
  }

  private void compareSend(int count) throws Exception {
    Operation throughDbos = () -> app.dbos.send(RECEIVER_ID, TOPIC, 1);
    Operation throughClient = () -> client.send(RECEIVER_ID, TOPIC, 1);
    createComparison("Send one at a time")
        .addVariant("DBOS", () -> measureCallRate("message", count, throughDbos))
        .addVariant("DBOSClient", () -> measureCallRate("message", count, throughClient))
        .addVariant("SQL", () -> measureCallRate("message", count, () -> execute(SEND_SQL)))
        .run();
  }

  private void compareBulkEnqueue(int count) throws Exception {
    WorkflowOptions defaults = WorkflowOptions.defaults();
    Operation throughQueue = () -> app.store(count, _ -> defaults);
    Operation throughClient =
        () ->
            AsyncCalls.submitAll(
                count, _ -> client.enqueueAsync(defaults, QUEUE, NO_OP_WORKFLOW, Void.class));
    String statement = ENQUEUE_SQL + " FROM generate_series(1, " + count + ")";
    createComparison("Enqueue in bulk")
        .addVariant("Queue", () -> measureInsertRate("task", count, throughQueue))
        .addVariant("DBOSClient", () -> measureInsertRate("task", count, throughClient))
        .addVariant("SQL", () -> measureInsertRate("task", count, () -> execute(statement)))
        .run();
  }

  private Comparison createComparison(String task) {
    return context.createComparison(task, RATE, context.reducedRounds(), Goal.NONE);
  }

  private void execute(String sql) throws Exception {
    app.database.execute(sql);
  }

  /// Measures the rate of `count` sequential calls, each of which must add a row to `table`.
  private double measureCallRate(String table, int count, Operation call) throws Exception {
    return measureInsertRate(table, count, () -> ConcurrentCalls.measureSeconds(1, count, call));
  }

  /// Measures the rate of `operation`, which must add `count` rows to `table`.
  private double measureInsertRate(String table, int count, Operation operation) throws Exception {
    long before = app.database.countRows(table);
    double seconds = Stopwatch.measureSeconds(operation);
    app.database.checkRowCount(before + count, table);
    return count / seconds;
  }

  static void measureStreams(BenchmarkContext context) throws Exception {
    int items = context.scaleCount(4_000);
    List<Integer> expected = IntStream.range(0, items).boxed().toList();
    try (BenchmarkApp app = context.launchOnEmptySchema();
        DBOSClient client = Dbos4jTarget.connectClient(context.database())) {
      String finishedId = startWriter(app, items);
      app.dbos.handle(finishedId, Void.class).result();
      Operation write = () -> app.dbos.handle(startWriter(app, items), Void.class).result();
      Operation follow = () -> readAndCheck(client, startWriter(app, items), expected);
      Operation read = () -> readAndCheck(client, finishedId, expected);
      context
          .createComparison("Items of a stream", RATE, context.reducedRounds(), Goal.NONE)
          .addVariant("written", () -> items / Stopwatch.measureSeconds(write))
          .addVariant("read by a client as written", () -> items / Stopwatch.measureSeconds(follow))
          .addVariant("read by a client afterwards", () -> items / Stopwatch.measureSeconds(read))
          .run();
    }
  }

  private static String startWriter(BenchmarkApp app, int items) {
    return app.dbos.start(() -> app.featureWorkflows.writeItems(items)).id();
  }

  private static void readAndCheck(DBOSClient client, String workflowId, List<Integer> expected) {
    List<Integer> items =
        client.readStream(workflowId, FeatureWorkflows.STREAM, Integer.class).toList();
    Checks.checkState(
        items.equals(expected),
        "The items read from workflow " + workflowId + " differ from those written");
  }
}
