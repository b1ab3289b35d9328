package org.dbos4j.bench.features;

import static org.dbos4j.bench.harness.Unit.COUNT;
import static org.dbos4j.bench.harness.Unit.MILLIS;
import static org.dbos4j.bench.harness.Unit.RATE;

import module java.base;

import org.dbos4j.Listing;
import org.dbos4j.QueueLimits;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.Workflows;
import org.dbos4j.bench.harness.AsyncCalls;
import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.Checks;
import org.dbos4j.bench.harness.Sample;
import org.dbos4j.bench.harness.Stopwatch;
import org.dbos4j.bench.targets.ComparisonWorkflows;
import org.dbos4j.bench.targets.Dbos4jTarget;

/// Listing latency and drain throughput on large tables, and retention throughput.
final class LargeTableBenchmark {
  private static final int SMALL_COUNT = 2_000;
  private static final int SMALL_DELAYED_COUNT = SMALL_COUNT / 2;
  private static final int RARE_COUNT = 200;
  private static final int PAGE_SIZE = 100;
  private static final String PARENT_ID = "parent";

  private interface PageQuery {
    Listing<WorkflowInfo> readPage(Workflows workflows);
  }

  private LargeTableBenchmark() {}

  static void run(BenchmarkContext context) throws Exception {
    int finishedCount = Math.max(SMALL_COUNT, context.scaleCount(2_000_000));
    int delayedCount = finishedCount / 2;
    context.largeDatabase().reset();
    try (BenchmarkApp small = context.launchOnEmptySchema();
        BenchmarkApp large = new BenchmarkApp(context.largeDatabase())) {
      addRare(small);
      addRare(large);
      Instant beforeBulkInsert = Instant.now();
      addBulk(small, SMALL_COUNT);
      addBulk(large, finishedCount);
      // Until the next autovacuum, a query for unfinished workflows scans the dead rows of the bulk
      // insert.
      large.database.awaitNoRows(
          "pg_stat_user_tables WHERE relid = 'task'::regclass AND n_dead_tup > 10000");
      for (var listing : createListings(beforeBulkInsert).entrySet()) {
        String task = "A page " + listing.getKey();
        context
            .createComparison(task, MILLIS, 5 * context.rounds(), Goal.atMost(3))
            .addVariant(describeSize(SMALL_COUNT), () -> measurePage(small, listing.getValue()))
            .addVariant(describeSize(finishedCount), () -> measurePage(large, listing.getValue()))
            .run();
      }
      addDelayed(large, delayedCount - SMALL_DELAYED_COUNT, delayedCount);
    }
    String contents =
        "%s, %s delayed and %s failed"
            .formatted(
                describeSize(finishedCount),
                COUNT.format(delayedCount),
                COUNT.format(computeFailedCount(finishedCount)));
    compareDrain(context, contents, Goal.atLeast(0.85));
  }

  /// These are the oldest workflows, which exposes the cost of a listing that scans from the
  /// newest.
  private static void addRare(BenchmarkApp app) throws Exception {
    ProgressTracker progress = app.trackProgress();
    app.dbos
        .start(() -> app.featureWorkflows.startChildren(RARE_COUNT), WorkflowOptions.id(PARENT_ID))
        .result();
    app.store(RARE_COUNT, i -> WorkflowOptions.id("order-" + i).attribute("tenant", "acme"));
    progress.awaitSuccesses(2 * RARE_COUNT + 1);
  }

  private static void addBulk(BenchmarkApp app, int finishedCount) throws Exception {
    ProgressTracker failures = app.trackProgress();
    int failedCount = computeFailedCount(finishedCount);
    AsyncCalls.submitAll(
        failedCount, _ -> app.queue().enqueueAsync(app.featureWorkflows::throwException));
    failures.awaitOutcomes(failedCount, "ERROR");

    ProgressTracker successes = app.trackProgress();
    app.store(finishedCount, _ -> WorkflowOptions.defaults());
    successes.awaitSuccesses(finishedCount);

    addDelayed(app, SMALL_DELAYED_COUNT, SMALL_DELAYED_COUNT);
  }

  private static void addDelayed(BenchmarkApp app, int count, int total) throws Exception {
    app.store(count, _ -> WorkflowOptions.defaults().delay(ComparisonWorkflows.LONG_TIMEOUT));
    app.database.checkRowCount(total, "task WHERE state = 'delayed'");
  }

  private static String describeSize(int finishedCount) {
    return COUNT.format(finishedCount) + " finished";
  }

  private static int computeFailedCount(int finishedCount) {
    return finishedCount / 20;
  }

  private static Map<String, PageQuery> createListings(Instant cutoff) {
    WorkflowFilter all = WorkflowFilter.all();
    WorkflowFilter commonName = all.name("ComparisonWorkflows.doNothing");
    WorkflowFilter rareName = all.name("FeatureWorkflows.returnOne");
    Map<String, WorkflowFilter> filters = new LinkedHashMap<>();
    filters.put("of all", all);
    filters.put("of successes", all.status(WorkflowStatus.SUCCESS));
    filters.put("of failures", all.status(WorkflowStatus.ERROR));
    filters.put("of delayed", all.status(WorkflowStatus.DELAYED));
    filters.put("by common name", commonName);
    filters.put("by rare name", rareName);
    filters.put("by name and status", commonName.status(WorkflowStatus.SUCCESS));
    filters.put("by rare name and status", rareName.status(WorkflowStatus.SUCCESS));
    filters.put("by queue", all.queue(Dbos4jTarget.QUEUE));
    filters.put("by version", all.version("1"));
    filters.put("by creation time", all.createdBefore(cutoff));
    filters.put("by finishing time", all.finishedBefore(cutoff));
    filters.put("by ID prefix", all.idPrefix("order-"));
    filters.put("by parent", all.parent(PARENT_ID));
    filters.put("by attribute", all.attribute("tenant", "acme"));
    Map<String, PageQuery> listings = new LinkedHashMap<>();
    filters.forEach((title, filter) -> listings.put(title, workflows -> workflows.list(filter)));
    listings.put(
        "and the next", workflows -> workflows.list(all, PAGE_SIZE, workflows.list(all).next()));
    return listings;
  }

  private static double measurePage(BenchmarkApp app, PageQuery query) throws Exception {
    return Stopwatch.measureMillis(() ->
        Checks.checkEqual(
            "page size", PAGE_SIZE, query.readPage(app.dbos.workflows()).items().size()));
  }

  /// Compares the drain on the large schema with one on empty tables.
  static void compareDrain(BenchmarkContext context, String contents, Goal goal) throws Exception {
    int count = context.scaleCount(100_000);
    context
        .createComparison("Drain", RATE, context.rounds(), goal)
        .addVariant("empty", context.withEmptySchema(app -> app.measureDrainRate(count)))
        .addVariant(
            contents,
            () -> {
              context.database().reset();
              try (BenchmarkApp app = new BenchmarkApp(context.largeDatabase())) {
                return app.measureDrainRate(count);
              }
            })
        .run();
  }

  static void measureRetention(BenchmarkContext context) throws Exception {
    int count = context.scaleCount(200_000);
    Sample drainRate =
        Sample.of(context.withEmptySchema(app -> app.measureDrainRate(count)).call());
    BenchmarkDatabase database = context.database();
    var config = BenchmarkApp.createConfig(database).retention(Duration.ofMillis(1));
    try (BenchmarkApp _ = new BenchmarkApp(database, config, 1, QueueLimits.NONE)) {
      long start = System.nanoTime();
      double seconds =
          Stopwatch.secondsBetween(start, database.awaitNoRows("outcome ORDER BY id DESC"));
      database.checkRowCount(0, "workflow");
      Sample deleteRate = Sample.of(count / seconds);
      context.report().addRatio("Retention", RATE, Goal.atLeast(1), deleteRate, "drain", drainRate);
    }
  }
}
