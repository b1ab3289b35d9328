package org.dbos4j.tests.management;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.ChangeOptions.defaults;
import static org.dbos4j.WorkflowFilter.all;
import static org.dbos4j.WorkflowOptions.id;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dbos4j.BulkResult;
import org.dbos4j.ChangeOptions;
import org.dbos4j.DuplicateWorkflowException;
import org.dbos4j.Listing;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.Workflows;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ForkAndExportTest extends TestCluster {
  private Shop shop;

  @BeforeEach
  void launchShop() {
    shop = launch(database.config("shop"), Shop::register);
  }

  /// Runs the documentation's example of the management API.
  @Test
  void failedWorkflowsAreListedAndRetried() {
    shop.isChargeFailing = true;
    dbos.start(() -> shop.order("a"), id("a").attribute("tenant", "acme"));
    waitForStatus("a", WorkflowStatus.ERROR);
    shop.isChargeFailing = false;

    // snippet: manage-retry-failed
    Workflows workflows = dbos.workflows();
    WorkflowFilter failed =
        WorkflowFilter.all().status(WorkflowStatus.ERROR).attribute("tenant", "acme");

    Listing<WorkflowInfo> page = workflows.list(failed);
    String why = workflows.explain(page.items().get(0).id());
    BulkResult retried = workflows.retry(failed, ChangeOptions.defaults());
    // end snippet

    assertThat(why).endsWith("with java.lang.IllegalStateException: card declined.");
    assertThat(retried.changed()).isEqualTo(1);
    assertThat(getResult("a")).isEqualTo("paid a");
  }

  @Test
  void forkCopiesHistoryBeforeItsPosition() {
    shop.unlimitedQueue.enqueue(() -> shop.order("a"), id("a").attribute("tenant", "t")).result();
    shop.log.clear();
    String forkId = dbos.workflows().fork("a", 2);
    assertThat(getResult(forkId)).isEqualTo("paid a");
    assertThat(shop.log).containsExactly("charge a", "cleanup a");
    assertThat(dbos.getEvent(forkId, "stage", String.class, Duration.ZERO)).contains("reserved");
    WorkflowInfo info = dbos.workflows().get(forkId);
    assertThat(List.of(info.forkedFrom(), info.queue(), info.attributes()))
        .containsExactly("a", "plain", Map.of("tenant", "t"));

    assertThatThrownBy(() -> dbos.workflows().fork("a", 6)).hasMessageContaining("fork from is 5");
    assertThatThrownBy(() -> dbos.workflows().fork("a", 0, forkId, defaults()))
        .isInstanceOf(DuplicateWorkflowException.class);
    assertThatThrownBy(() -> dbos.workflows().fork("a", 0, null, defaults().version("typo")))
        .hasMessageContaining("no version 'typo'");
    assertThat(dbos.workflows().fork(all(), 0, defaults()).changed()).isEqualTo(2);
    assertThat(dbos.workflows().count(all())).isEqualTo(4);
  }

  @Test
  void forkAfterCompensatedStepIsRejected() {
    shop.isChargeFailing = true;
    dbos.start(shop::runSaga, id("saga"));
    waitForStatus("saga", WorkflowStatus.ERROR);
    assertThatThrownBy(() -> dbos.workflows().fork("saga", 2))
        .hasMessageContaining("compensations have run");
    shop = launch(database.config("shop").appVersion("fixed"), Shop::register);
    dbos.workflows().fork("saga", 1, "fork", defaults().version("fixed"));
    waitForStatus("fork", WorkflowStatus.SUCCESS);
    assertThat(shop.log).containsExactly("hold", "charge saga");
  }

  @Test
  void exportReplaysOnAnotherVersionWithoutRunningSteps() {
    dbos.start(() -> shop.orderViaChild("a"), id("a")).result();
    dbos.start(shop::receiveMessage, id("cancelled"));
    waitForReceiveOrSleep("cancelled");
    dbos.workflows().cancel("cancelled");
    waitForStatus("cancelled", WorkflowStatus.CANCELLED);
    List<String> exports =
        Stream.of("a", "a-0", "cancelled").map(dbos.workflows()::export).toList();
    dbos.workflows().delete(all(), defaults());
    shop = launch(database.config("shop").appVersion("next"), Shop::register);

    assertThat(getResult(dbos.workflows().importForReplay(exports.getFirst(), null)))
        .isEqualTo("child paid a");
    assertThat(dbos.workflows().get("a").version()).isEqualTo("next");
    assertThat(dbos.workflows().steps("a").items().getFirst().value().text())
        .contains("\"number\":0");
    assertThat(getResult(dbos.workflows().importForReplay(exports.get(1), "copy")))
        .isEqualTo("paid a");
    assertThat(dbos.workflows().events("copy")).containsOnlyKeys("stage");
    waitForStatus(dbos.workflows().importForReplay(exports.get(2), null), WorkflowStatus.CANCELLED);
    assertThat(shop.log).isEmpty();

    assertThatThrownBy(() -> dbos.workflows().importForReplay(exports.getFirst(), null))
        .isInstanceOf(DuplicateWorkflowException.class);
    for (String text :
        List.of("", "null", "{}", "{\"format\":1}", exports.getFirst().substring(0, 99))) {
      assertThatThrownBy(() -> dbos.workflows().importForReplay(text, "x"))
          .hasMessageContaining("exported workflow");
    }
  }

  @Test
  void exportIncludesUnreadMessages() {
    shop.unlimitedQueue.pause();
    shop.unlimitedQueue.enqueue(shop::receiveMessage, id("waiting").message("go", "early"));
    assertThat(
            getResult(dbos.workflows().importForReplay(dbos.workflows().export("waiting"), "copy")))
        .isEqualTo("early");
  }

  private String getResult(String workflowId) {
    return dbos.handle(workflowId, String.class).result();
  }
}
