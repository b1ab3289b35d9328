package org.dbos4j.tests.management;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.ChangeOptions.defaults;
import static org.dbos4j.WorkflowFilter.all;
import static org.dbos4j.WorkflowOptions.id;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.dbos4j.BulkResult;
import org.dbos4j.Problem;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ResumeTest extends TestCluster {
  private Shop shop;

  @BeforeEach
  void launchShop() {
    shop = launch(database.config("shop"), Shop::register);
  }

  @Test
  void resumeImmediatelyAfterCancelSucceeds() {
    cancelThenResume(50);
  }

  @Test
  @Tag("slow")
  void resumeImmediatelyAfterCancelSucceeds500Times() {
    cancelThenResume(500);
  }

  private void cancelThenResume(int workflowCount) {
    IntStream.range(0, workflowCount)
        .parallel()
        .forEach(n -> {
          String id = "w" + n;
          if (n % 2 == 0) {
            dbos.start(shop::receiveMessage, id(id));
          } else {
            shop.unlimitedQueue.enqueue(shop::receiveMessage, id(id));
          }
          assertThat(dbos.workflows().cancel(id)).isTrue();
          assertThat(dbos.workflows().resume(id)).isTrue();
          dbos.send(id, "go", id);
          assertThat(getResult(id)).isEqualTo(id);
        });
    assertThat(dbos.workflows().count(all().status(WorkflowStatus.SUCCESS)))
        .isEqualTo(workflowCount);
    assertThat(shop.log).hasSize(workflowCount).doesNotHaveDuplicates();
  }

  @Test
  void resumedWorkflowObeysQueueLimits() {
    shop.serialQueue.enqueue(shop::receiveMessage, id("first"));
    shop.serialQueue.enqueue(shop::receiveMessage, id("second"));
    waitForReceiveOrSleep("first");
    dbos.workflows().cancel("first");
    waitForReceiveOrSleep("second");
    assertThat(dbos.workflows().resume("first")).isTrue();
    assertThat(dbos.workflows().resume("first")).isFalse();
    dbos.send("first", "go", "one");
    assertThat(dbos.workflows().explain("first")).contains("enqueued", "concurrency limit of 1");
    dbos.send("second", "go", "two");
    assertThat(getResult("first")).isEqualTo("one");
    assertThat(dbos.workflows().get("first").startedAt())
        .isAfterOrEqualTo(dbos.workflows().get("second").finishedAt());
    assertThat(shop.log).containsExactly("before first", "before second");
    assertThatThrownBy(() -> dbos.workflows().resume("first")).hasMessageContaining("it succeeded");
  }

  @Test
  void onlyDescendantsCancelledWithParentAreResumed() {
    shop.serialQueue.enqueue(shop::startChildren, id("root"));
    waitForReceiveOrSleep("kept");
    for (int iteration = 0; iteration < 5; iteration++) {
      dbos.workflows().cancel("root");
      dbos.workflows().resume("root");
    }
    dbos.send("kept", "go", "done");
    assertThat(getResult("root")).isEqualTo("done");
    waitForStatus("cancelled-child", WorkflowStatus.CANCELLED);
    assertThat(dbos.workflows().get("detached").status().isFinished()).isFalse();
  }

  @Test
  void childCancellationRecordedByParentIsSuperseded() {
    dbos.start(shop::startChildren, id("root"));
    waitForReceiveOrSleep("kept");
    waitForStatus("root", WorkflowStatus.WAITING);
    dbos.workflows().cancel("root");
    waitForStatus("root", WorkflowStatus.CANCELLED);
    // Inserts the entry that an in-memory parent records if it sees its child's cancellation before
    // its own.
    sql.execute(
        """
        INSERT INTO step SELECT id, position, attempt + 1, started_at, finished_at, kind, name,
          'CANCELLED' FROM step WHERE kind = 'result' AND name = 'kept'
        """);
    dbos.workflows().resume("root");
    dbos.send("kept", "go", "done");
    assertThat(getResult("root")).isEqualTo("done");
  }

  @Test
  void cancelCanExcludeChildren() {
    dbos.start(shop::startChildren, id("root"));
    waitForReceiveOrSleep("kept");
    dbos.workflows().cancel("root", defaults().children(false));
    waitForStatus("root", WorkflowStatus.CANCELLED);
    dbos.send("kept", "go", "alive");
    assertThat(getResult("kept")).isEqualTo("alive");
  }

  @Test
  void resumeRestartsTimeout() {
    dbos.start(shop::receiveMessage, id("late").timeout(ofMillis(50)));
    waitForStatus("late", WorkflowStatus.TIMED_OUT);
    sql.execute("UPDATE workflow SET timeout = 3600e6; UPDATE outcome SET started_at = 1");
    dbos.workflows().resume("late");
    dbos.send("late", "go", "in time");
    assertThat(getResult("late")).isEqualTo("in time");
  }

  @Test
  void haltedWorkflowIsReportedAndResumed() {
    openClient(database.clientConfig())
        .enqueue(id("malformed"), "plain", "Shop.echo", String.class, "one", "too many");
    waitForStatus("malformed", WorkflowStatus.HALTED);
    assertThat(dbos.workflows().explain("malformed"))
        .contains("halted", "arguments cannot be read");
    assertThat(dbos.problems()).map(Problem::kind).containsExactly(Problem.Kind.HALTED);
    sql.execute("UPDATE workflow SET arguments = '[\"fixed\"]'");
    assertThatThrownBy(() -> dbos.workflows().resume("malformed", defaults().version("typo")))
        .hasMessageContaining("version 'typo'");
    dbos.workflows().resume("malformed");
    assertThat(getResult("malformed")).isEqualTo("fixed");
  }

  @Test
  void retryRunsFromFailedCall() {
    shop.isChargeFailing = true;
    dbos.start(() -> shop.order("a"), id("a"));
    waitForStatus("a", WorkflowStatus.ERROR);
    assertThatThrownBy(() -> dbos.workflows().resume("a")).hasMessageContaining("Retry it");
    dbos.workflows().retry("a");
    waitForStatus("a", WorkflowStatus.ERROR);
    shop.isChargeFailing = false;
    shop.log.clear();
    assertThat(dbos.workflows().retry("a")).isTrue();
    assertThat(getResult("a")).isEqualTo("paid a");
    assertThat(shop.log).containsExactly("charge a", "cleanup a");
    assertThat(dbos.workflows().steps("a").items())
        .filteredOn(step -> step.position() == 2)
        .map(step -> step.status() + (step.superseded() ? " superseded" : ""))
        .containsExactly(
            "RETRY superseded",
            "ERROR superseded",
            "RETRY superseded",
            "ERROR superseded",
            "SUCCESS");
  }

  @Test
  void retryIncludesFailedChild() {
    shop.isChargeFailing = true;
    dbos.start(() -> shop.orderViaChild("b"), id("b"));
    waitForStatus("b", WorkflowStatus.ERROR);
    shop.isChargeFailing = false;
    dbos.workflows().retry("b");
    assertThat(getResult("b")).isEqualTo("child paid b");
    assertThat(shop.log).containsOnlyOnce("reserve b");
  }

  @Test
  void retryAfterIrreversibleCallIsRejected() {
    shop.isChargeFailing = true;
    dbos.start(shop::runSaga, id("saga"));
    dbos.start(() -> shop.orderThenNotify("c"), id("notified"));
    dbos.start(() -> shop.order("d"), id("retryable"));
    List.of("saga", "notified", "retryable").forEach(id -> waitForStatus(id, WorkflowStatus.ERROR));
    shop.isChargeFailing = false;
    assertThatThrownBy(() -> dbos.workflows().retry("saga")).hasMessageContaining("compensations");
    assertThatThrownBy(() -> dbos.workflows().retry("notified"))
        .hasMessageContaining("Fork it from position 0");
    BulkResult bulk = dbos.workflows().retry(all().status(WorkflowStatus.ERROR), defaults());
    assertThat(List.of(bulk.changed(), bulk.skipped())).containsExactly(1L, 2L);
    assertThat(bulk.refusals()).hasSize(2);
    assertThat(getResult("retryable")).isEqualTo("paid d");
  }

  @Test
  void bulkChangesRunInBatches() {
    shop.unlimitedQueue.pause();
    shop.unlimitedQueue.enqueueAll(
        IntStream.range(0, 1200).mapToObj(String::valueOf).toList(), shop::echo);
    List<Long> progress = new ArrayList<>();
    assertThat(
            dbos.workflows()
                .cancel(all().status(WorkflowStatus.ENQUEUED), defaults().progress(progress::add)))
        .isEqualTo(new BulkResult(1200, 0, List.of()));
    assertThat(progress).containsExactly(500L, 1000L, 1200L);
    assertThat(dbos.workflows().resume(all(), defaults()).changed()).isEqualTo(1200);
    assertThat(shop.unlimitedQueue.depth()).isEqualTo(1200);
    assertThat(dbos.workflows().delete(all().queue("plain"), defaults()).changed()).isEqualTo(1200);
    assertThat(dbos.workflows().count(all()) + tables.countOrphanRows()).isZero();
  }

  private String getResult(String workflowId) {
    return dbos.handle(workflowId, String.class).result();
  }
}
