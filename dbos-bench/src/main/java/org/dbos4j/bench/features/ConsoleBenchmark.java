package org.dbos4j.bench.features;

import static org.dbos4j.bench.harness.Unit.COUNT;
import static org.dbos4j.bench.harness.Unit.MILLIS;

import module java.base;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.dbos4j.DBOSClient;
import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.Checks;
import org.dbos4j.bench.harness.Stopwatch;
import org.dbos4j.bench.targets.Dbos4jTarget;
import org.dbos4j.console.Console;

/// Load times of the console's pages over one day of workflows, generated in SQL so that their
/// timestamps span a day.
final class ConsoleBenchmark {
  /// Of every 100 workflows, 1 failed, 3 are waiting, 2 are enqueued and some are delayed. One in
  /// 20,000 is halted.
  private static final String POPULATE_SQL =
      """
      CREATE TEMP VIEW generated_workflow AS SELECT n AS id, %3$s - (%1$s - n) * (86400000000 / %1$s) AS at,
        CASE WHEN n %% 100 = 0 THEN 'ERROR' WHEN n %% 20000 = 1 THEN 'halted'
          WHEN n %% 100 <= 3 THEN 'started' WHEN n %% 100 <= 5 THEN 'queued'
          WHEN n %% 100 <= %2$s THEN 'delayed' ELSE 'SUCCESS' END AS state,
        (SELECT id FROM queue WHERE name = 'work') AS queue,
        (SELECT id FROM version) AS version,
        CASE WHEN n %% 100 = 0 THEN (SELECT id FROM workflow_type WHERE name = 'FeatureWorkflows.throwException')
          ELSE (SELECT id FROM workflow_type WHERE name = 'ComparisonWorkflows.doNothing') END AS type
      FROM generate_series(1, %1$s) n;
      INSERT INTO workflow (id, created_at, queue_id, type_id, priority, workflow_id, arguments)
      SELECT id, at, queue, type, 0, 'w-' || lpad(id::text, 9, '0'), '[]' FROM generated_workflow;
      INSERT INTO outcome (id, created_at, started_at, finished_at, version_id, status, value)
      SELECT id, at, at + 100, at + 900, version, state, 'null' FROM generated_workflow WHERE state = upper(state);
      INSERT INTO task (id, seq, created_at, queue_id, type_id, priority, state, key, version_id, wake_at)
      SELECT id, id, at, queue, type, 0, state, '',
        CASE WHEN state IN ('started', 'halted') THEN version END,
        CASE WHEN state IN ('started', 'delayed') THEN at + 2 * 86400000000 END
      FROM generated_workflow WHERE state = lower(state);
      INSERT INTO attribute SELECT id, at, 'tenant', 'acme' FROM generated_workflow WHERE id %% 10 = 7;
      DROP VIEW generated_workflow
      """;

  private static final List<String> PAGES =
      List.of(
          "/",
          "/?range=1h",
          "/?range=24h",
          "/queues",
          "/schedules",
          "/executors",
          "/versions",
          "/workflow?id=w-000000104",
          "/workflows",
          "/workflows?id=w-0000001",
          "/workflows?name=FeatureWorkflows.throwException",
          "/workflows?version=1",
          "/workflows?status=SUCCESS&queue=work",
          "/workflows?status=ERROR",
          "/workflows?status=DELAYED",
          "/workflows?status=ENQUEUED",
          "/workflows?status=WAITING",
          "/workflows?status=unfinished&version=1",
          // These read every unfinished workflow.
          "/workflows?status=HALTED",
          "/workflows?status=RUNNING",
          // These combine two common conditions that no workflow satisfies together.
          "/workflows?status=ERROR&name=ComparisonWorkflows.doNothing",
          "/workflows?status=ERROR&attribute=tenant%3Dacme");

  private ConsoleBenchmark() {}

  static void run(BenchmarkContext context, int percentUnfinished) throws Exception {
    int workflowCount = Math.max(1000, context.scaleCount(2_000_000));
    BenchmarkDatabase database = context.largeDatabase();
    database.reset();
    new BenchmarkApp(database).close();
    database.execute(
        POPULATE_SQL.formatted(
            workflowCount, percentUnfinished, database.queryLong("SELECT clock()")));
    database.execute("VACUUM ANALYZE workflow, outcome, task, attribute");
    database.checkRowCount(workflowCount, "workflow");
    HttpClient httpClient =
        HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .cookieHandler(new CookieManager())
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();
    try (DBOSClient client = Dbos4jTarget.connectClient(database);
        Console console = Console.start(client, 0)) {
      String contents =
          "%s stored, %s%% unfinished".formatted(COUNT.format(workflowCount), percentUnfinished);
      String firstPage = "Console, first page after startup, " + contents;
      double firstPageMillis = measurePageLoad(httpClient, console.link());
      context.report().addValue(firstPage, MILLIS, Goal.NONE, firstPageMillis);
      for (String page : PAGES) {
        URI uri = console.link().resolve(page);
        String task = "Console " + page + ", " + contents;
        context.measureRounds(
            task, MILLIS, Goal.atMost(300), () -> measurePageLoad(httpClient, uri));
      }
    }
  }

  private static double measurePageLoad(HttpClient httpClient, URI uri) throws Exception {
    HttpRequest request = HttpRequest.newBuilder(uri).build();
    return Stopwatch.measureMillis(() -> {
      int status = httpClient.send(request, HttpResponse.BodyHandlers.ofString()).statusCode();
      Checks.checkEqual("HTTP status of " + uri.getPath(), 200, status);
    });
  }
}
