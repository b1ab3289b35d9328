package org.dbos4j.tests.management;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.WorkflowFilter.all;
import static org.dbos4j.WorkflowStatus.DELAYED;
import static org.dbos4j.WorkflowStatus.ERROR;
import static org.dbos4j.WorkflowStatus.HALTED;
import static org.dbos4j.WorkflowStatus.SUCCESS;
import static org.dbos4j.WorkflowStatus.WAITING;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.dbos4j.Listing;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Tests the query plans that a listing uses only with a backlog, or when no condition is
/// selective.
class LargeListingTest extends TestCluster {
  /// Row ID order and creation order differ by up to 200 positions, and many rows share a creation
  /// time.
  private static final String SEED_SQL =
      """
      INSERT INTO version (app, name) VALUES ('shop', 'old');
      INSERT INTO workflow_type (name) VALUES ('A'), ('B');
      SELECT setseed(0.25);
      CREATE TABLE seed AS SELECT n AS id, (n + floor(random() * 200))::bigint / 3 AS at,
        CASE WHEN n % 500 = 0 THEN 'halted' WHEN n % 10 = 1 THEN 'ERROR' WHEN n % 20 = 2 THEN 'SUCCESS'
          WHEN n % 10 = 3 AND n NOT BETWEEN 6000 AND 11000 THEN 'started' ELSE 'delayed' END AS state,
        (ARRAY['A', 'B'])[1 + n / 7 % 2] AS name, n % 3 = 0 AS acme, n % 12 = 1 AS gold
      FROM generate_series(1001, 14000) n;
      INSERT INTO workflow (id, created_at, queue_id, type_id, priority, workflow_id, arguments)
      SELECT m.id, at, (SELECT id FROM queue WHERE name = 'plain'), t.id, 0, m.id, '[]'
      FROM seed m JOIN workflow_type t USING (name);
      INSERT INTO attribute SELECT id, at, 'tenant', 'acme' FROM seed WHERE acme
      UNION ALL SELECT id, at, 'tier', 'gold' FROM seed WHERE gold;
      INSERT INTO outcome (id, created_at, finished_at, version_id, status)
      SELECT id, at, at, (SELECT id FROM version WHERE name = 'old'), state FROM seed
      WHERE state = upper(state);
      INSERT INTO task (id, seq, created_at, queue_id, type_id, priority, state, key, version_id, wake_at)
      SELECT id, id, at, queue_id, type_id, 0, state, '',
        CASE WHEN state <> 'delayed' THEN (SELECT id FROM version WHERE name = 'old') END,
        CASE WHEN state <> 'halted' THEN 4e15 END
      FROM seed JOIN workflow USING (id) WHERE state = lower(state)
      """;

  @BeforeEach
  void launchShop() {
    launch(database.config("shop"), Shop::register);
  }

  @Test
  void pagesMatchPlainSqlQuery() {
    sql.execute(SEED_SQL);
    assertMatchesSql(all().status(DELAYED), "state = 'delayed'");
    assertMatchesSql(all().status(WAITING), "state = 'started'");
    assertMatchesSql(all().status(HALTED), "state = 'halted'");
    assertMatchesSql(
        all().status(WAITING, SUCCESS).name("B"), "state IN ('started', 'SUCCESS') AND name = 'B'");
    assertMatchesSql(all().status(SUCCESS, ERROR).queue("plain"), "state IN ('SUCCESS', 'ERROR')");
    assertMatchesSql(all().version("old"), "state <> 'delayed'");
    assertMatchesSql(
        all().status(DELAYED).createdSince(Instant.EPOCH.plusNanos(4_600_000)),
        "state = 'delayed' AND at >= 4600");
    // Status `ERROR` matches fewer rows than the attribute `tenant`, and more than the attribute
    // `tier`.
    assertMatchesSql(all().status(ERROR).attribute("tenant", "acme"), "state = 'ERROR' AND acme");
    assertMatchesSql(all().status(ERROR).attribute("tier", "gold"), "state = 'ERROR' AND gold");
  }

  /// Compares the first six pages, and the count.
  private void assertMatchesSql(WorkflowFilter filter, String condition) {
    int pageSize = 150;
    List<WorkflowInfo> actual = new ArrayList<>();
    String cursor = null;
    do {
      Listing<WorkflowInfo> page = dbos.workflows().list(filter, pageSize, cursor);
      actual.addAll(page.items());
      cursor = page.next();
    } while (cursor != null && actual.size() < 6 * pageSize);
    String fromClause = "FROM seed WHERE " + condition;
    assertThat(actual.stream().map(WorkflowInfo::id).collect(joining(" ")))
        .as(condition)
        .isEqualTo(
            sql.queryString(
                "SELECT array_to_string(ARRAY(SELECT id %s ORDER BY at DESC, id DESC LIMIT %s), ' ')"
                    .formatted(fromClause, 6 * pageSize)))
        .isNotEmpty();
    assertThat(dbos.workflows().count(filter))
        .as(condition)
        .hasToString(sql.queryString("SELECT count(*) " + fromClause));
  }
}
