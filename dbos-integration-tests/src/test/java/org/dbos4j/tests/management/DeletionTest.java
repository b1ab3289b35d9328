package org.dbos4j.tests.management;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.ChangeOptions.defaults;
import static org.dbos4j.WorkflowFilter.all;
import static org.dbos4j.WorkflowOptions.id;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.time.Duration;
import java.util.List;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.Workflows;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeletionTest extends TestCluster {
  private Shop shop;

  @BeforeEach
  void launchShop() {
    shop = launch(database.config("shop"), Shop::register);
  }

  @Test
  void deletingChildResumesSuspendedParent() {
    dbos.start(shop::startChildren, id("root"));
    waitForReceiveOrSleep("kept");
    waitForStatus("root", WorkflowStatus.WAITING);
    dbos.workflows().delete("kept");
    assertThatThrownBy(() -> getResult("root")).hasCauseInstanceOf(WorkflowNotFoundException.class);
    assertThat(shop.serialQueue.enqueue(() -> shop.echo("slot released")).result()).isNotNull();
    assertThat(tables.countOrphanRows()).isZero();
  }

  @Test
  void cascadingDeleteKeepsOnlyDetachedChildren() {
    dbos.start(shop::startChildren, id("root").attribute("a", "b").message("unread", 1));
    waitForReceiveOrSleep("kept");
    dbos.workflows().delete("root", defaults().children(true));
    assertThat(listIds(all())).containsExactly("detached");
    assertThat(tables.countOrphanRows()).isZero();
  }

  @Test
  void purgeUsesFinishTimeAndKeepsChildrenThatParentMayRead() {
    dbos.start(() -> shop.order("x"), id("expired").attribute("a", "b").message("m", 1)).result();
    dbos.start(() -> shop.echo("x"), id("slow")).result();
    shop.unlimitedQueue.enqueue(shop::sleepOneHour, id("unstarted").delay(ofHours(1))).cancel();
    dbos.start(() -> shop.continueOnce(true), id("continued"));
    dbos.start(shop::readChildAfterMessage, id("resumable"));
    List.of("old", "needed").forEach(id -> waitForStatus(id, WorkflowStatus.SUCCESS));
    List.of("continued", "resumable").forEach(this::waitForReceiveOrSleep);
    dbos.workflows().cancel("resumable");
    waitForStatus("resumable", WorkflowStatus.CANCELLED);
    sql.execute(
        """
        UPDATE outcome SET created_at = 1, finished_at = CASE WHEN id IN (SELECT id FROM workflow
          WHERE workflow_id IN ('slow', 'resumable')) THEN finished_at ELSE 2 END
        """);
    assertThat(dbos.workflows().purge(ofHours(1))).isEqualTo(3);
    assertThat(listIds(all()))
        .containsExactlyInAnyOrder("slow", "continued", "resumable", "needed");
    assertThat(dbos.workflows().purge(Duration.ZERO)).isEqualTo(3);
    assertThat(tables.countOrphanRows()).isZero();
  }

  @Test
  void interruptedPurgeLeavesNoPartialWorkflowsAndReleasesIds() {
    dbos.start(() -> shop.echo("first"), id("first")).result();
    sql.execute(
        """
        INSERT INTO workflow (id, created_at, queue_id, type_id, priority, workflow_id, arguments)
        SELECT nextval('turn'), created_at + 1, queue_id, type_id, 0, 'filler' || n, arguments
        FROM workflow, generate_series(1, 2500) n;
        INSERT INTO outcome (id, created_at, finished_at, version_id, status)
        SELECT w.id, w.created_at, o.finished_at, o.version_id, o.status
        FROM workflow w, outcome o WHERE w.id <> o.id;
        CREATE FUNCTION fail_delete() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''cut off''; END';
        CREATE TRIGGER fail_delete AFTER DELETE ON step FOR EACH ROW WHEN (old.value = '"last"')
          EXECUTE FUNCTION fail_delete()
        """);
    dbos.start(() -> shop.echo("last"), id("last")).result();
    assertThatThrownBy(() -> dbos.workflows().purge(Duration.ZERO)).hasMessageContaining("cut off");
    assertThat(tables.countOrphanRows()).isZero();

    assertThat(dbos.start(() -> shop.echo("restarted"), id("first")).result())
        .isEqualTo("restarted");
    assertThat(dbos.start(() -> shop.echo("restarted"), id("last")).result()).isEqualTo("last");
    assertThat(dbos.workflows().steps("last").items()).hasSize(1);
    assertThat(shop.log).containsExactly("first", "last", "restarted");
  }

  /// Starts the workflow `parent`, and runs until it is killed or its parent process exits.
  static class ParentProcess {
    public static void main(String[] args) {
      ChildProcess.readParentInput(_ -> {});
      Config.Builder config = Config.builder("shop").databaseUrl(args[0]).schema(args[1]);
      DBOS dbos = new DBOS(config.appVersion("test").retention(ofMillis(1)).build());
      Shop shop = dbos.register(Shop.class);
      dbos.launch();
      dbos.start(shop::readChildAfterMessage, id("parent"));
    }
  }

  @Test
  void retentionKeepsChildOfUnfinishedParentAcrossCrash() {
    dbos.close();
    shop = launch(database.config("other"), Shop::register);
    dbos.start(() -> shop.echo("x"), id("foreign")).result();
    dbos.close();
    Workflows clientWorkflows = openClient(database.clientConfig()).workflows();
    ChildProcess process =
        closeAfterTest(
            ChildProcess.startJvm(ParentProcess.class, List.of(database.url(), database.schema())));
    WorkflowFilter succeededChild = all().ids(List.of("needed")).status(WorkflowStatus.SUCCESS);
    waitUntil("the child has succeeded", () -> clientWorkflows.count(succeededChild) == 1);
    process.kill();
    shop = launch(database.config("shop").retention(ofMillis(1)), Shop::register);
    // `sentinel` finishes after the child, so the retention pass that deletes it has also checked
    // the child.
    dbos.start(() -> shop.echo("x"), id("sentinel"));
    waitUntil(
        "retention deletes the sentinel", () -> listIds(all().ids(List.of("sentinel"))).isEmpty());
    assertThat(listIds(all())).containsExactly("needed", "parent");

    dbos.close();
    shop = launch(database.config("shop"), Shop::register);
    dbos.send("parent", "go", "now");
    assertThat(getResult("parent")).isEqualTo("child");
    shop = launch(database.config("shop").retention(ofMillis(1)), Shop::register);
    waitUntil("retention deletes all workflows", () -> listIds(all()).isEmpty());
    assertThat(clientWorkflows.count(all().app("other"))).isEqualTo(1);
  }

  private String getResult(String workflowId) {
    return dbos.handle(workflowId, String.class).result();
  }

  private List<String> listIds(WorkflowFilter filter) {
    return dbos.workflows().list(filter).items().stream().map(WorkflowInfo::id).toList();
  }
}
