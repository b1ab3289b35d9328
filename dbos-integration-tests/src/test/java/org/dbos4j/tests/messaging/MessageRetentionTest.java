package org.dbos4j.tests.messaging;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.SendOptions.idempotencyKey;
import static org.dbos4j.WorkflowOptions.id;

import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class MessageRetentionTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    void receiveMessages() {
      String text = Durable.recv("topic", String.class, ofDays(365)).orElseThrow();
      runRecordedStep(text);
      if (!text.equals("last")) {
        Durable.continueAsNew(this::receiveMessages);
      }
    }
  }

  private Flows flows;

  @Test
  void continueAsNewDeletesReceivedMessagesOlderThanThirtyDays() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    var receiver = dbos.start(flows::receiveMessages, id("receiver"));
    dbos.send("receiver", "unread", "unread");
    dbos.send("receiver", "topic", 404);
    send("old");
    eventLog.waitForSignal("old");
    flows = restartAfter(Flows.class, ofDays(2)).flows();
    send("recent");
    eventLog.waitForSignal("recent");

    flows = restartAfter(Flows.class, ofDays(31)).flows();
    send("new");
    eventLog.waitForSignal("new");
    send("last");
    dbos.handle(receiver.id(), Void.class).result();
    send("recent");

    assertThat(sql.queryStrings("SELECT value::json #>> '{}' FROM message ORDER BY number"))
        .containsExactly("unread", "recent", "new", "last");
  }

  private void send(String text) {
    dbos.send("receiver", "topic", text, idempotencyKey(text));
  }
}
