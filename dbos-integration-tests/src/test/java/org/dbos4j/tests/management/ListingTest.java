package org.dbos4j.tests.management;

import static java.time.Duration.ofHours;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowFilter.all;
import static org.dbos4j.WorkflowOptions.id;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dbos4j.Activity;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Listing;
import org.dbos4j.StepInfo;
import org.dbos4j.StoredValue;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.Workflows;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ListingTest extends TestCluster {
  /// Inserts workflows of two applications in every state. Many share a creation time.
  private static final String SEED_SQL =
      """
      INSERT INTO queue (app, name) VALUES ('other', 'plain'), ('', 'plain');
      INSERT INTO version (app, name) VALUES ('shop', 'old'), ('other', 'old');
      INSERT INTO workflow_type (name) VALUES ('A'), ('B'), ('C');
      SELECT setseed(0.5);
      CREATE TEMP TABLE seed AS SELECT n,
        (SELECT array_agg(id) FROM queue WHERE app <> '')[1 + floor(random() * 4)] AS queue_id,
        (SELECT array_agg(id) FROM workflow_type WHERE name IN ('A', 'B', 'C'))
          [1 + floor(random() * 3)] AS type_id,
        (ARRAY['SUCCESS', 'SUCCESS', 'ERROR', 'CANCELLED', 'TIMED_OUT', 'queued', 'started',
          'halted', 'delayed'])[1 + floor(random() * 9)] AS state,
        1000000 * (1 + floor(random() * 60))::bigint AS created_at, random() AS version_draw
      FROM generate_series(1001, 1300) n;
      INSERT INTO workflow (id, created_at, queue_id, type_id, priority, workflow_id, arguments,
        parent_id)
      SELECT n, created_at, queue_id, type_id, 0, (ARRAY['a%', 'a_', 'ab'])[1 + n % 3] || n, '[]',
        CASE WHEN n % 4 = 0 THEN 1001 END FROM seed;
      INSERT INTO attribute SELECT n, created_at, 'tenant', 't' || n % 5 FROM seed
      UNION ALL SELECT n, created_at, 'tier', 'gold' FROM seed WHERE n % 2 = 0;
      CREATE TEMP TABLE pinned AS SELECT m.*, CASE WHEN version_draw > 0.3 OR state IN ('SUCCESS', 'ERROR')
        THEN (SELECT id FROM version WHERE app = (SELECT app FROM queue WHERE id = queue_id)
          ORDER BY CASE WHEN version_draw > 0.6 THEN id ELSE -id END LIMIT 1) END AS version_id FROM seed m;
      INSERT INTO outcome (id, created_at, finished_at, version_id, status)
      SELECT n, created_at, created_at + 5000000, version_id, state FROM pinned
      WHERE state = upper(state);
      INSERT INTO task (id, seq, created_at, queue_id, type_id, priority, state, key, version_id,
        wake_at)
      SELECT n, n, created_at, queue_id, type_id, 0, state, '', version_id,
        CASE WHEN state IN ('started', 'delayed') THEN 4e15 END FROM pinned WHERE state = lower(state)
      """;

  private record Condition(
      String name,
      Function<WorkflowFilter, WorkflowFilter> addToFilter,
      Predicate<WorkflowInfo> predicate) {}

  private static final Instant MIDPOINT = Instant.ofEpochSecond(30);
  private static final List<String> SOME_IDS =
      IntStream.range(1001, 1200).mapToObj(n -> "a_" + n).toList();

  /// Conditions in the same group cannot be combined.
  private static final List<List<Condition>> CONDITION_GROUPS =
      List.of(
          List.of(
              createStatusCondition(WorkflowStatus.SUCCESS),
              createStatusCondition(WorkflowStatus.ERROR, WorkflowStatus.CANCELLED),
              createStatusCondition(WorkflowStatus.ENQUEUED, WorkflowStatus.HALTED),
              createStatusCondition(
                  WorkflowStatus.SUCCESS, WorkflowStatus.TIMED_OUT, WorkflowStatus.WAITING)),
          createGroup("name", f -> f.name("B"), w -> w.name().equals("B")),
          createGroup("queue", f -> f.queue("plain"), w -> "plain".equals(w.queue())),
          createGroup("version", f -> f.version("old"), w -> "old".equals(w.version())),
          createGroup("app", f -> f.app("shop"), w -> "shop".equals(w.app())),
          createGroup("parent", f -> f.parent("ab1001"), w -> "ab1001".equals(w.parentId())),
          createGroup("prefix", f -> f.idPrefix("a_"), w -> w.id().startsWith("a_")),
          createGroup("ids", f -> f.ids(SOME_IDS), w -> SOME_IDS.contains(w.id())),
          createGroup(
              "attributes",
              f -> f.attribute("tenant", "t2").attribute("tier", "gold"),
              w -> w.attributes().equals(Map.of("tenant", "t2", "tier", "gold"))),
          createGroup(
              "since", f -> f.createdSince(MIDPOINT), w -> !w.createdAt().isBefore(MIDPOINT)),
          createGroup(
              "before", f -> f.createdBefore(MIDPOINT), w -> w.createdAt().isBefore(MIDPOINT)),
          createGroup(
              "finished",
              f -> f.finishedBefore(MIDPOINT),
              w -> w.finishedAt() != null && w.finishedAt().isBefore(MIDPOINT)));

  private static List<Condition> createGroup(
      String name,
      Function<WorkflowFilter, WorkflowFilter> addToFilter,
      Predicate<WorkflowInfo> predicate) {
    return List.of(new Condition(name, addToFilter, predicate));
  }

  private static Condition createStatusCondition(WorkflowStatus... statuses) {
    List<WorkflowStatus> list = List.of(statuses);
    return new Condition(list.toString(), f -> f.status(statuses), w -> list.contains(w.status()));
  }

  private Shop shop;

  @BeforeEach
  void launchShop() {
    shop = launch(database.config("shop"), Shop::register);
  }

  @Test
  void everyPairOfConditionsMatchesInMemoryFiltering() {
    sql.execute(SEED_SQL);
    Workflows allApplications = openClient(database.clientConfig()).workflows();
    List<WorkflowInfo> allInfos = allApplications.list(all(), 1000, null).items();
    assertThat(allInfos.stream().map(WorkflowInfo::id).collect(joining(" ")))
        .isEqualTo(
            sql.queryString(
                "SELECT string_agg(workflow_id, ' ' ORDER BY created_at DESC, id DESC) FROM workflow"));
    for (int i = 0; i < CONDITION_GROUPS.size(); i++) {
      for (Condition first : CONDITION_GROUPS.get(i)) {
        assertThat(allInfos).anyMatch(first.predicate);
        assertMatchesPredicates(allApplications, allInfos, first, first);
        CONDITION_GROUPS
            .subList(i + 1, CONDITION_GROUPS.size())
            .forEach(g -> assertMatchesPredicates(allApplications, allInfos, first, g.getFirst()));
      }
    }
    assertThat(dbos.workflows().count(all()))
        .isEqualTo(allApplications.count(all().app("shop")))
        .isLessThan(allInfos.size());
    assertThat(dbos.workflows().count(all().app("other"))).isZero();
    assertThat(allApplications.count(all(), 7)).isEqualTo(7);
    for (WorkflowFilter emptyFilter :
        List.of(
            all().name("?"),
            all().queue("?"),
            all().version("?"),
            all().parent("?"),
            all().ids(List.of()))) {
      assertThat(allApplications.list(emptyFilter).items()).isEmpty();
    }
  }

  private static void assertMatchesPredicates(
      Workflows workflows, List<WorkflowInfo> allInfos, Condition a, Condition b) {
    WorkflowFilter filter = a.addToFilter.andThen(b.addToFilter).apply(all());
    Stream<String> ids =
        allInfos.stream().filter(a.predicate.and(b.predicate)).map(WorkflowInfo::id);
    List<String> expected =
        (a.name.equals("prefix") || b.name.equals("prefix") ? ids.sorted() : ids).toList();
    int pageSize = 1 + expected.size() / 3;
    assertThat(readAllPages(cursor -> workflows.list(filter, pageSize, cursor)))
        .as(a.name + " and " + b.name)
        .map(WorkflowInfo::id)
        .isEqualTo(expected);
    assertThat(workflows.count(filter)).as(a.name + " and " + b.name).isEqualTo(expected.size());
  }

  private static <T> List<T> readAllPages(Function<String, Listing<T>> readPage) {
    List<T> items = new ArrayList<>();
    String cursor = null;
    do {
      Listing<T> listing = readPage.apply(cursor);
      items.addAll(listing.items());
      cursor = listing.next();
    } while (cursor != null);
    return items;
  }

  @Test
  void valuesAreStoredTextAndListingsTruncateThem() {
    String text = "é".repeat(5000);
    shop.unlimitedQueue
        .enqueue(() -> shop.echo(text), id("big").key("k").priority(-2).timeout(ofHours(1)))
        .result();
    WorkflowInfo info = dbos.workflows().get("big");
    assertThat(info.result()).isEqualTo(new StoredValue('"' + text + '"', 10_002));
    assertThat(info.result().isCutShort()).isFalse();
    assertThat(
            List.of(
                info.app(),
                info.queue(),
                info.version(),
                info.key(),
                info.priority(),
                info.timeout()))
        .containsExactly("shop", "plain", "test", "k", -2, ofHours(1));
    assertThat(List.of(info.createdAt(), info.startedAt(), info.finishedAt())).isSorted();
    StoredValue listed = dbos.workflows().list(all()).items().getFirst().result();
    assertThat(listed.text()).hasSize(1000);
    assertThat(listed.isCutShort()).isTrue();
    assertThat(dbos.workflows().valueLimit(3).get("big").arguments().text()).isEqualTo("[\"é");

    sql.execute("UPDATE outcome SET status = 'ERROR', value = '{not json'");
    assertThat(dbos.workflows().list(all()).items().getFirst().reason()).contains("not json");
  }

  @Test
  void stepsShowAttemptsChildrenAndCompensations() {
    shop.isChargeFailing = true;
    dbos.start(shop::runSaga, id("saga"));
    dbos.start(() -> shop.orderViaChild("x"), id("parent"));
    waitForStatus("saga", WorkflowStatus.ERROR);
    waitForStatus("parent", WorkflowStatus.ERROR);
    List<StepInfo> steps = readAllPages(cursor -> dbos.workflows().steps("saga", 2, cursor));
    assertThat(steps).isEqualTo(dbos.workflows().steps("saga").items());
    assertThat(
            steps.stream()
                .map(s -> (s.isUndo() ? "compensation " : "") + s.name() + " " + s.status()))
        .containsExactly(
            "logEvent SUCCESS",
            "logEvent SUCCESS",
            "charge RETRY",
            "charge ERROR",
            "compensation refund WAITING",
            "compensation refund ERROR",
            "compensation refund ERROR",
            "compensation release WAITING",
            "compensation release SUCCESS",
            "compensation release SUCCESS");
    assertThat(steps.get(3).attempt()).isEqualTo(2);
    assertThat(steps.get(3).reason()).isEqualTo("java.lang.IllegalStateException: card declined");
    assertThat(dbos.workflows().get("saga").failedPosition()).isEqualTo(2);
    assertThat(dbos.workflows().steps("parent").items().getFirst().children())
        .containsExactly("parent-0");
    assertThat(dbos.workflows().events("parent-0"))
        .isEqualTo(Map.of("stage", new StoredValue("\"reserved\"", 10)));
  }

  @Test
  void messagesShowTheirState() {
    dbos.start(shop::receiveMessage, id("inbox"));
    dbos.send("inbox", "other", "unread");
    dbos.send("inbox", "go", List.of(1));
    dbos.send("inbox", "go", "yes");
    assertThat(getResult("inbox")).isEqualTo("yes");
    assertThat(readAllPages(cursor -> dbos.workflows().messages("inbox", 2, cursor)))
        .map(message -> message.state() + " " + message.value().text())
        .containsExactly("WAITING \"unread\"", "REJECTED [1]", "RECEIVED \"yes\"");
  }

  @Test
  void activityCountsByFinishTime() {
    shop.echo("a");
    shop.echo("b");
    shop.isChargeFailing = true;
    assertThatThrownBy(() -> shop.order("c")).hasMessage("card declined");
    sql.execute("UPDATE outcome SET created_at = 1 WHERE value = '\"a\"'");
    List<Activity> buckets = dbos.workflows().activity(ofHours(1), 3);
    assertThat(buckets).hasSize(3).noneMatch(Activity::estimated).map(Activity::start).isSorted();
    assertThat(buckets.stream().mapToLong(Activity::succeeded).sum()).isEqualTo(2);
    assertThat(buckets.stream().mapToLong(Activity::failed).sum()).isEqualTo(1);
  }

  static class CountingWorkflows {
    DBOS dbos;

    @Workflow
    long count(boolean inStep) {
      return inStep
          ? Durable.step("count", Long.class, () -> dbos.workflows().count(all()))
          : dbos.workflows().count(all());
    }
  }

  @Test
  void invalidCallsAreRejected() {
    assertThatThrownBy(() -> dbos.workflows().get("nobody"))
        .isInstanceOf(WorkflowNotFoundException.class);
    assertThatThrownBy(() -> dbos.workflows().list(all(), 0, null))
        .hasMessageContaining("limit must be between 1 and 10000");
    assertThatThrownBy(() -> dbos.workflows().list(all(), 1, "%%")).hasMessageContaining("cursor");
    try (DBOS other = new DBOS(database.config("counting").build())) {
      CountingWorkflows counting = other.register(CountingWorkflows.class);
      counting.dbos = other;
      other.launch();
      assertThat(counting.count(true)).isEqualTo(1);
      assertThatThrownBy(() -> counting.count(false)).hasMessageContaining("call it from a step");
      String otherAppWorkflowId = other.workflows().list(all()).items().getFirst().id();
      assertThatThrownBy(() -> dbos.workflows().delete(otherAppWorkflowId))
          .isInstanceOf(WorkflowNotFoundException.class);
    }
  }

  private String getResult(String workflowId) {
    return dbos.handle(workflowId, String.class).result();
  }
}
