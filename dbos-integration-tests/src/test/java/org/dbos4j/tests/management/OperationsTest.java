package org.dbos4j.tests.management;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowFilter.all;
import static org.dbos4j.WorkflowOptions.id;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSClient;
import org.dbos4j.ExecutorInfo;
import org.dbos4j.Problem;
import org.dbos4j.QueueInfo;
import org.dbos4j.QueueLimits;
import org.dbos4j.VersionInfo;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.NeedsListen;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class OperationsTest extends TestCluster {
  private Shop shop;

  @BeforeEach
  void launchShop() {
    shop = launch(database.config("shop"), Shop::register);
  }

  @Test
  void explainNamesEachLimit() {
    shop.unlimitedQueue.enqueue(shop::sleepOneHour, id("holder").key("k"));
    waitForStatus("holder", WorkflowStatus.WAITING);
    assertThat(dbos.workflows().explain("holder")).matches("It sleeps until 2.*Z\\.");
    shop.unlimitedQueue.changeLimits(limits -> limits.keyConcurrency(1));
    shop.unlimitedQueue.enqueue(shop::sleepOneHour, id("next").key("k"));
    shop.unlimitedQueue.enqueue(shop::sleepOneHour, id("last").key("k"));
    shop.unlimitedQueue.pause();
    assertThat(dbos.workflows().explain("last"))
        .isEqualTo(
            "It is enqueued on the queue 'plain' behind 1 more, but the queue is paused, and its key"
                + " 'k' is at its concurrency limit of 1.");

    shop.serialQueue.changeLimits(limits -> limits.rate(1, ofHours(1)).keyRate(1, ofHours(2)));
    shop.serialQueue.enqueue(() -> shop.echo("a"), id("admitted").key("k")).result();
    shop.serialQueue.enqueue(() -> shop.echo("b"), id("rate-limited").key("k"));
    assertThat(dbos.workflows().explain("rate-limited"))
        .contains("rate limit of 1 in 1h", "1 in 2h");
    assertThat(dbos.workflows().explain("admitted")).startsWith("It succeeded at ");
  }

  @Test
  void explainNamesWaitsAndMissingExecutors() {
    dbos.start(shop::startChildren, id("root"));
    shop.unlimitedQueue.enqueue(shop::sleepOneHour, id("later").delay(ofHours(1)));
    DBOSClient client = openClient(database.clientConfig());
    client.enqueue(id("unknown"), "plain", "Shop.gone", String.class);
    client.enqueue(id("unserved"), "nowhere", "Shop.sleepOneHour", String.class);
    waitForReceiveOrSleep("kept");
    waitForStatus("root", WorkflowStatus.WAITING);
    assertThat(dbos.workflows().explain("kept")).contains("a message on the topic 'go', until ");
    assertThat(dbos.workflows().explain("root"))
        .isEqualTo("It waits for the result of workflow 'kept'.");
    assertThat(dbos.workflows().explain("later")).startsWith("It is delayed until ");
    assertThat(dbos.workflows().explain("unknown")).contains("has registered 'Shop.gone'");
    assertThat(dbos.workflows().explain("unserved"))
        .contains("no live executor serves the queue 'nowhere'");
    assertThat(client.problems())
        .map(Problem::kind)
        .containsExactly(Problem.Kind.UNSERVED, Problem.Kind.UNSERVED);
  }

  @Test
  void strandedWorkflowIsReportedAndMoved() {
    shop.serialQueue.enqueue(shop::receiveMessage, id("stranded"));
    waitForReceiveOrSleep("stranded");
    dbos.close();
    shop = launch(database.config("shop").appVersion("next"), Shop::register);
    WorkflowHandle<String> blocked = shop.serialQueue.enqueue(() -> shop.echo("blocked"));
    waitUntil("health reports a problem", () -> !dbos.health().problems().isEmpty());
    Problem problem = dbos.health().problems().getFirst();
    assertThat(List.of(problem.kind(), problem.version(), problem.blockedQueues()))
        .containsExactly(Problem.Kind.STRANDED, "test", List.of("single"));
    assertThat(openClient(database.clientConfig()).problems()).containsExactly(problem);
    assertThat(dbos.workflows().explain("stranded")).contains("no live executor of version 'test'");
    assertThat(dbos.versions().list())
        .map(version -> version.name() + " " + version.liveProcesses() + " " + version.unfinished())
        .containsExactly("next 1 0", "test 0 1");

    assertThatThrownBy(() -> dbos.versions().move("test", "typo")).hasMessageContaining("'typo'");
    assertThat(dbos.versions().move("test", "next")).isEqualTo(1);
    dbos.send("stranded", "go", "moved");
    assertThat(getResult("stranded")).isEqualTo("moved");
    assertThat(blocked.result()).isEqualTo("blocked");
    assertThat(shop.log).containsExactly("blocked");
    assertThat(dbos.problems()).isEmpty();
  }

  @Test
  void moveIncludesWorkflowsOfExpiredLease() {
    dbos.start(shop::sleepOneHour, id("held"));
    waitForStatus("held", WorkflowStatus.WAITING);
    dbos.close();
    sql.execute(
        """
        INSERT INTO lease (id, app, version_id, executor_id, process, queue_ids, type_ids, duration,
          renewed_at) SELECT 7, app, id, 'dead', '', '{}', '{}', '1 s', '2020-01-01' FROM version;
        INSERT INTO version (app, name) VALUES ('shop', 'next');
        UPDATE task SET owner = 7, claim = 7, version_id = NULL, wake_at = NULL
        """);
    DBOSClient client = openClient(database.clientConfig());
    assertThat(client.executors()).map(ExecutorInfo::alive).containsExactly(false);
    assertThat(client.workflows().count(all().version("test").status(WorkflowStatus.RUNNING)))
        .isOne();
    assertThat(client.workflows().explain("held")).contains("unresponsive executor 'dead'");
    assertThat(client.versions().move("test", "next")).isEqualTo(1);
    assertThat(client.workflows().get("held").version()).isEqualTo("next");
  }

  @Test
  void retiredVersionClaimsNoNewWorkflows() {
    dbos.versions().retire("test");
    WorkflowHandle<String> handle = shop.unlimitedQueue.enqueue(() -> shop.echo("new"));
    assertThat(dbos.workflows().explain(handle.id()))
        .contains("only executors of retired versions");
    assertThat(dbos.versions().list()).map(VersionInfo::retired).containsExactly(true);
    dbos.versions().unretire("test");
    assertThat(handle.result()).isEqualTo("new");
  }

  @Test
  void unscopedClientManagesQueueOnlyIfItsNameIsUnambiguous() {
    DBOSClient client = openClient(database.clientConfig());
    client.queues().get("single").pause();
    shop.serialQueue.enqueue(shop::sleepOneHour);
    shop.serialQueue.enqueue(shop::sleepOneHour, id("later").delay(ofHours(1)));
    QueueInfo single = client.queues().list().get(1);
    assertThat(
            List.of(
                single.name(),
                single.paused(),
                single.depth(),
                single.delayed(),
                single.liveProcesses()))
        .containsExactly("single", true, 1L, 1L, 1);
    assertThat(single.limits()).isEqualTo(QueueLimits.NONE.concurrency(1));
    assertThat(single.oldestAge()).isPositive();
    assertThatThrownBy(() -> client.queues().get("typo")).hasMessageContaining("no queue 'typo'");

    shop = launch(database.config("other"), Shop::register);
    assertThatThrownBy(() -> client.queues().get("single")).hasMessageContaining("other, shop");
    assertThatThrownBy(() -> client.versions().retire("test")).hasMessageContaining("ambiguous");
    assertThat(client.queues().of("shop").get("single").isPaused()).isTrue();
    assertThat(dbos.queues().get("single").isPaused()).isFalse();
    assertThat(dbos.queues().list()).map(QueueInfo::app).containsOnly("other");
    assertThat(client.executors()).map(ExecutorInfo::app).containsExactly("other", "shop");
    assertThat(dbos.executors().getFirst().queues()).containsExactly("plain", "single");
  }

  @Test
  @NeedsListen("Waits until health().listening() is true")
  void healthReportsOutageWithoutBlocking() throws SQLException {
    AtomicBoolean isDatabaseDown = new AtomicBoolean();
    List<Connection> connections = new CopyOnWriteArrayList<>();
    PGSimpleDataSource source =
        new PGSimpleDataSource() {
          @Override
          public Connection getConnection() throws SQLException {
            synchronized (connections) {
              if (isDatabaseDown.get()) {
                throw new SQLException("simulated outage", "08001");
              }
              Connection connection = database.connect();
              connections.add(connection);
              return connection;
            }
          }
        };
    shop =
        launch(
            Config.builder("shop").dataSource(source).schema(database.schema()).appVersion("test"),
            Shop::register);
    waitUntil(
        "the instance is up and listening",
        () -> dbos.health().isUp() && dbos.health().listening());
    synchronized (connections) {
      isDatabaseDown.set(true);
    }
    for (Connection connection : connections) {
      connection.abort(Runnable::run);
    }
    waitUntil("health reports the outage", () -> !dbos.health().databaseReachable());
    assertThat(dbos.health().isUp()).isFalse();
    isDatabaseDown.set(false);
    waitUntil("the instance is up again", () -> dbos.health().isUp());
    dbos.close();
    assertThat(dbos.health().outage()).contains("closed");
  }

  @Test
  void scriptsSetUpSchemaForRoleWithNoOtherPrivileges() {
    String schema = database.schema() + " it's";
    String role = database.schema();
    String quotedSchema = '"' + schema + '"';
    sql.execute("CREATE ROLE " + role + "; " + DBOS.migrationScript(schema));
    try {
      sql.execute(
          "CREATE TABLE " + quotedSchema + ".user_table (); " + DBOS.grantScript(schema, role));
      PGSimpleDataSource source =
          new PGSimpleDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
              Connection connection = database.connect();
              try (Statement statement = connection.createStatement()) {
                statement.execute("SET ROLE " + role);
              }
              return connection;
            }
          };
      shop =
          launch(
              Config.builder("shop")
                  .dataSource(source)
                  .schema(schema)
                  .appVersion("1")
                  .migrate(false),
              Shop::register);
      shop.unlimitedQueue.enqueue(
          shop::receiveMessage, id("w").attribute("a", "b").message("go", "hello"));
      assertThat(getResult("w")).isEqualTo("hello");
      assertThat(dbos.workflows().activity(ofHours(1), 2))
          .anyMatch(bucket -> bucket.succeeded() == 1);
      assertThat(dbos.workflows().purge(Duration.ZERO)).isEqualTo(1);
      String table = (quotedSchema + ".user_table").replace("'", "''");
      assertThat(
              sql.queryString(
                  "SELECT has_table_privilege('%s', '%s', 'SELECT')".formatted(role, table)))
          .isEqualTo("f");
    } finally {
      dbos.close();
      sql.execute("DROP SCHEMA " + quotedSchema + " CASCADE; DROP ROLE " + role);
    }
  }

  private String getResult(String workflowId) {
    return dbos.handle(workflowId, String.class).result();
  }
}
