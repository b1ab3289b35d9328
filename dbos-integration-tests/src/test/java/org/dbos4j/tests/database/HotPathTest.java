package org.dbos4j.tests.database;

import static java.time.Duration.ofMinutes;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.internal.jdbc.connect.ConnectionFactory;
import org.dbos4j.tests.support.RecordingDataSource;
import org.dbos4j.tests.support.RecordingDataSource.RoundTrip;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// The round trip counts and query plans of the hot path.
class HotPathTest extends TestCluster {
  static class Flows {
    @Step
    int incrementValue(int n) {
      return n + 1;
    }

    @Workflow
    int runThreeSteps(int n) {
      return incrementValue(incrementValue(incrementValue(n)));
    }

    @Workflow
    int returnArgument(int n) {
      return n;
    }

    @Workflow
    void startChildren(int count) {
      for (int i = 0; i < count; i++) {
        Durable.start(() -> returnArgument(0));
      }
    }

    @Workflow
    int receiveNumber() {
      Durable.setEvent("ready", true);
      return returnArgument(Durable.recv("n", Integer.class, ofMinutes(5)).orElseThrow());
    }
  }

  private static final String INSERT = "InsertWorkflowsSql.insert */";
  private static final String CLAIM = "ClaimTasks.claim */";
  private static final String CHECKPOINT = "AppendHistory.append */";
  private static final Pattern HOT_WRITE =
      Pattern.compile("(INSERT INTO|DELETE FROM) \\S+\\.(workflow|step|task)\\b");
  private static final Map<String, String> FIRST_COLUMNS =
      Map.ofEntries(
          Map.entry("workflow_pkey", "(id "),
          Map.entry("workflow_workflow_id_key", "(workflow_id "),
          Map.entry("task_pkey", "(id "),
          Map.entry("task_line", "(queue_id "),
          Map.entry("task_delayed", "(queue_id "),
          Map.entry("task_unloaded", "(version_id "),
          Map.entry("task_place", "(queue_id "),
          Map.entry("task_lender", "(queue_id "),
          Map.entry("task_suspect", "(queue_id "),
          Map.entry("step_pkey", "(id "),
          Map.entry("outcome_pkey", "(id "),
          Map.entry("workflow_children", "(parent_id "));

  private RecordingDataSource recorder;

  private Flows flows;
  private Queue unlimitedQueue;
  private Queue limitedQueue;

  @BeforeEach
  void createPool() {
    HikariDataSource pool = closeAfterTest(new HikariDataSource());
    pool.setDataSource(ConnectionFactory.of(database.url(), null).getDataSource());
    pool.setMaximumPoolSize(5);
    recorder = new RecordingDataSource(pool);
  }

  private void launchNode(int maxLoadedWorkflows) {
    flows =
        launch(
            database
                .config("hot")
                .databaseUrl(null)
                .dataSource(recorder.dataSource())
                .maxLoadedWorkflows(maxLoadedWorkflows),
            this::registerFlows);
  }

  private Flows registerFlows(DBOS instance) {
    Flows registered = instance.register(Flows.class);
    unlimitedQueue = instance.queue("plain").register();
    limitedQueue = instance.queue("limited").concurrency(24).register();
    return registered;
  }

  @Test
  void singleWorkflowNeedsOneRoundTripForStartEachStepAndCompletion() {
    launchNode(1000);
    assertThat(flows.runThreeSteps(0)).isEqualTo(3);
    assertThat(drainRecordedWrites()).hasSize(5);
  }

  @Test
  void workflowOnIdleQueueIsClaimedByItsInsertStatement() {
    launchNode(1000);
    assertThat(recordWritesOfFiveWorkflows(unlimitedQueue))
        .hasSize(10)
        .anyMatch(sql -> sql.contains(INSERT) && sql.contains("::bigint[])[1], 0) AS owner"));
  }

  @Test
  void workflowOnIdleLimitedQueueIsClaimedInItsInsertRoundTrip() {
    launchNode(1000);
    assertThat(recordWritesOfFiveWorkflows(limitedQueue))
        .hasSize(10)
        .anyMatch(sql -> sql.contains(INSERT) && sql.contains(CLAIM));
  }

  /// A concurrent poll may claim a workflow first, so callers require a match for only one of five.
  private List<String> recordWritesOfFiveWorkflows(Queue queue) {
    for (int i = 0; i < 5; i++) {
      assertThat(queue.enqueue(() -> flows.returnArgument(1)).result()).isEqualTo(1);
    }
    return drainRecordedWrites();
  }

  @Test
  void childStartSharesRoundTripWithPrecedingHistoryEntries() {
    launchNode(1000);
    flows.startChildren(10);
    assertThat(drainRecordedWrites())
        .filteredOn(sql -> sql.contains(CHECKPOINT))
        .hasSize(10)
        .filteredOn(sql -> sql.contains(INSERT))
        .hasSize(9);
  }

  @Test
  void backlogIsInsertedInOneRoundTripAndClaimedInBatches() {
    launchNode(1000);
    unlimitedQueue.pause();
    List<WorkflowHandle<Integer>> handles =
        unlimitedQueue.enqueueAll(range(3000), flows::returnArgument);
    assertThat(drainRecordedWrites()).hasSize(1);

    unlimitedQueue.resume();
    handles.stream().map(WorkflowHandle::resultAsync).toList().forEach(future -> future.join());
    assertThat(
            recorder.drainRoundTrips().stream()
                .filter(roundTrip -> roundTrip.sql().contains(CLAIM)))
        .hasSizeBetween(3, 750);
  }

  @Test
  void plansDoNotDependOnStatistics() throws Exception {
    launchNode(1);
    exerciseHotPath();
    dbos.close();
    Map<String, String> statements = toPreparableStatements(recorder.drainRoundTrips());
    assertThat(statements).hasSizeGreaterThan(12);

    try (Connection connection = database.connect();
        Statement sql = connection.createStatement()) {
      sql.execute("TRUNCATE workflow, task, step, outcome");
      sql.execute("VACUUM ANALYZE workflow, task, step, outcome");
      Map<String, List<String>> emptyTableIndexes = findUsedIndexes(statements, sql);
      populateTables(sql);
      assertThat(findUsedIndexes(statements, sql)).isEqualTo(emptyTableIndexes);
    }
  }

  private void exerciseHotPath() {
    recorder.drainRoundTrips();
    flows.runThreeSteps(0);
    flows.startChildren(2);
    for (Queue queue : List.of(unlimitedQueue, limitedQueue)) {
      queue.enqueue(() -> flows.runThreeSteps(0)).result();
      queue
          .enqueue(() -> flows.returnArgument(0), WorkflowOptions.id(queue.name()).key("k"))
          .result();
    }
    WorkflowHandle<Integer> receiver = limitedQueue.enqueue(flows::receiveNumber);
    dbos.getEvent(receiver.id(), "ready", Boolean.class, ofMinutes(1));
    dbos.send(receiver.id(), "n", 1);
    assertThat(receiver.result()).isEqualTo(1);
  }

  private static void populateTables(Statement sql) throws SQLException {
    sql.execute(
        """
        INSERT INTO workflow (id, created_at, queue_id, type_id, priority, workflow_id, arguments)
        SELECT n, n, 2, 1, 0, 'w' || n, '[]' FROM generate_series(1, 20000) n;
        INSERT INTO task (id, seq, created_at, queue_id, type_id, priority, state, key)
        SELECT n, n, n, 2, 1, 0, 'queued', '' FROM generate_series(10001, 20000) n;
        INSERT INTO outcome (id, created_at, finished_at, version_id, status)
        SELECT n, n, n, 1, 'SUCCESS' FROM generate_series(1, 10000) n;
        INSERT INTO step SELECT n, 0, 1, n, n, 'step', 's', 'SUCCESS' FROM generate_series(1, 10000) n;
        ANALYZE workflow, task, step, outcome
        """);
  }

  /// Maps each statement that ran with `force_generic_plan`, with `$n` placeholders, to its
  /// parameter types.
  private static Map<String, String> toPreparableStatements(List<RoundTrip> roundTrips) {
    Map<String, String> statements = new LinkedHashMap<>();
    for (RoundTrip roundTrip : roundTrips) {
      if (!roundTrip.sql().contains("force_generic_plan")) {
        continue;
      }
      Iterator<Object> values = roundTrip.values().iterator();
      for (String statement : roundTrip.sql().split(";\n", -1)) {
        List<String> types = new ArrayList<>();
        String numbered =
            Pattern.compile("\\?")
                .matcher(statement)
                .replaceAll(_ -> {
                  types.add(getSqlType(values.next()));
                  return "\\$" + types.size();
                });
        if (!types.isEmpty()) {
          statements.put(numbered, String.join(", ", types));
        }
      }
    }
    return statements;
  }

  private static String getSqlType(Object value) {
    return switch (value == null ? "String" : value.getClass().getSimpleName()) {
      case "Integer" -> "int";
      case "Long" -> "bigint";
      case "Boolean" -> "boolean";
      case "int[]" -> "int[]";
      case "long[]" -> "bigint[]";
      case "String[]" -> "varchar[]";
      default -> "varchar";
    };
  }

  private Map<String, List<String>> findUsedIndexes(Map<String, String> statements, Statement sql)
      throws Exception {
    sql.execute(
        "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off;"
            + " SET enable_bitmapscan = off; SET enable_sort = off");
    Map<String, List<String>> indexes = new LinkedHashMap<>();
    for (Map.Entry<String, String> entry : statements.entrySet()) {
      sql.execute("PREPARE hot (" + entry.getValue() + ") AS " + entry.getKey());
      String nulls =
          Pattern.compile(",")
              .splitAsStream(entry.getValue())
              .map(t -> "NULL")
              .collect(joining(","));
      try (ResultSet plan = sql.executeQuery("EXPLAIN (FORMAT JSON) EXECUTE hot (" + nulls + ")")) {
        plan.next();
        indexes.put(
            entry.getKey(),
            assertIndexScans(new ObjectMapper().readTree(plan.getString(1)), entry.getKey()));
      }
      sql.execute("DEALLOCATE hot");
    }
    return indexes;
  }

  /// Asserts that every scan of a hot table has a condition on its index's first column, and
  /// returns the names of the indexes.
  private static List<String> assertIndexScans(JsonNode node, String statement) {
    List<String> indexes = new ArrayList<>();
    if (node.path("Node Type").asText().endsWith("Scan")
        && node.path("Relation Name").asText().matches("workflow|task|step|outcome")) {
      String index = node.path("Index Name").asText();
      assertThat(FIRST_COLUMNS).as(statement).containsKey(index);
      assertThat(node.path("Index Cond").asText())
          .as("%s in %s", index, statement)
          .contains(FIRST_COLUMNS.get(index));
      indexes.add(index);
    }
    node.forEach(child -> indexes.addAll(assertIndexScans(child, statement)));
    return indexes.stream().sorted().toList();
  }

  private List<String> drainRecordedWrites() {
    return recorder.drainRoundTrips().stream()
        .map(RoundTrip::sql)
        .filter(HOT_WRITE.asPredicate())
        .toList();
  }
}
