package org.dbos4j.tests.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.dbos4j.Durable;
import org.dbos4j.SendOptions;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowEndedException;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EndedReceiverTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    String receive() {
      return receiveGoMessage();
    }

    @Workflow
    boolean sendAndSuspend() {
      boolean delivered = Durable.send("ended", "go", "late");
      Durable.sleep(Duration.ofMillis(20));
      return delivered;
    }
  }

  private Flows flows;

  @BeforeEach
  void finishReceiver() {
    flows = launch(Flows.class, newConfig().maxLoadedWorkflows(1)).flows();
    var receiver = dbos.start(flows::receive, WorkflowOptions.id("ended"));
    assertThat(dbos.send("ended", "go", "first", SendOptions.idempotencyKey("delivered"))).isTrue();
    assertThat(receiver.result()).isEqualTo("first");
  }

  @Test
  void sendReturnsFalseAndStoresNothing() {
    assertThat(dbos.send("ended", "go", "late")).isFalse();
    assertThat(flows.sendAndSuspend()).isFalse();
    assertThat(sql.queryString("SELECT send('ended', 'go', '1')")).isEqualTo("f");
    assertThat(sql.queryLong("SELECT count(*) FROM message")).isOne();
  }

  @Test
  void sendOrStartThrows() {
    WorkflowOptions options = WorkflowOptions.id("ended").message("go", "late");
    assertThatThrownBy(() -> dbos.start(flows::receive, options))
        .isInstanceOf(WorkflowEndedException.class);
    assertThatThrownBy(flows.unlimitedQueue.enqueueAsync(flows::receive, options)::join)
        .hasCauseInstanceOf(WorkflowEndedException.class);
  }

  @Test
  void repeatOfDeliveredKeySucceeds() {
    SendOptions repeat = SendOptions.idempotencyKey("delivered");
    assertThat(dbos.send("ended", "go", "first", repeat)).isTrue();
    assertThat(sql.queryString("SELECT send('ended', 'go', '1', 'delivered')")).isEqualTo("t");
    assertThat(
            dbos.start(flows::receive, WorkflowOptions.id("ended").message("go", "first", repeat))
                .result())
        .isEqualTo("first");
  }
}
