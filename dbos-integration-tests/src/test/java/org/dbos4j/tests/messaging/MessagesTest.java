package org.dbos4j.tests.messaging;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowStatus.WAITING;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.dbos4j.DuplicateWorkflowException;
import org.dbos4j.Durable;
import org.dbos4j.ResultTimeoutException;
import org.dbos4j.SendOptions;
import org.dbos4j.Step;
import org.dbos4j.TypeToken;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.BeforeLastWriteListener;
import org.dbos4j.tests.support.InMemoryAndSuspended;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class MessagesTest extends TestCluster {
  record Order(String item, int count) {}

  static class Flows extends BaseFlows {
    /// Waits for a message on `go`, then returns all the messages that have arrived on `topic`.
    @Workflow
    List<String> drainTopic(String topic) {
      receiveGoMessage();
      List<String> messages = new ArrayList<>();
      while (true) {
        Optional<String> next = Durable.recv(topic, String.class, ZERO);
        if (next.isEmpty()) {
          return messages;
        }
        messages.add(next.get());
      }
    }

    @Workflow
    String receiveOne() {
      return receiveGoMessage();
    }

    @Workflow
    List<Order> receiveOrders() {
      return Durable.recv("orders", new TypeToken<List<Order>>() {}, ofDays(1)).orElseThrow();
    }

    @Workflow
    String timeOutThenReceive() {
      Instant before = Durable.now();
      boolean wasReceived = Durable.recv("late", String.class, ofMillis(60)).isPresent();
      boolean waited = !Durable.now().isBefore(before.plusMillis(60));
      runRecordedStep("timed out");
      receiveGoMessage();
      return wasReceived
          + " "
          + waited
          + " "
          + Durable.recv("late", String.class, ZERO).orElseThrow();
    }

    @Step(maxAttempts = 3, delayMillis = 1)
    void sendAndFailTwice(String receiverId) throws IOException {
      Durable.send(receiverId, "news", "first");
      dbos.send(receiverId, "news", "second");
      eventLog.record("attempt");
      if (eventLog.getEvents().size() < 3) {
        throw new IOException("not yet");
      }
    }

    @Workflow
    void sendFromFailingStep(String receiverId) throws IOException {
      sendAndFailTwice(receiverId);
    }

    @Workflow
    void sendFromWorkflowAndStep(String receiverId) {
      Durable.send(receiverId, "news", "from the workflow");
      eventLog.blockUntilReleased("sent");
      Durable.step(
          "send",
          () -> {
            Durable.send(receiverId, "news", "from a step");
            eventLog.blockUntilReleased("sent again");
          });
    }

    @Workflow
    String sendToUnknownWorkflow() {
      String outcome = "sent";
      try {
        Durable.send("nobody", "news", "hello");
      } catch (WorkflowNotFoundException e) {
        outcome = "no " + e.workflowId();
      }
      runRecordedStep("tried");
      receiveGoMessage();
      return outcome;
    }

    @Workflow
    int exchangeCounter(String peerId, int exchangeCount) {
      int counter = 0;
      for (int i = 0; i < exchangeCount; i++) {
        counter = Durable.recv("counter", Integer.class, ofDays(1)).orElseThrow();
        Durable.send(peerId, "counter", counter + 1);
      }
      return counter;
    }
  }

  private Flows flows;

  private List<String> drainMessages(WorkflowHandle<List<String>> receiver) {
    dbos.send(receiver.id(), "go", "go");
    return receiver.result();
  }

  @Test
  void messagesArriveInOrderPerTopicAndOncePerIdempotencyKey() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    var first = dbos.start(() -> flows.drainTopic("news"));
    var second = dbos.start(() -> flows.drainTopic("news"));
    dbos.send(first.id(), "news", "a");
    dbos.send(first.id(), "other", "elsewhere");
    dbos.send(first.id(), "news", "a");
    dbos.send(first.id(), "news", "b", SendOptions.idempotencyKey("key"));
    dbos.send(first.id(), "news", "repeat", SendOptions.idempotencyKey("key"));
    dbos.send(first.id(), "news", "it's 100% \0 ☃");
    dbos.send(second.id(), "news", "c", SendOptions.idempotencyKey("key"));
    assertThat(drainMessages(first)).containsExactly("a", "a", "b", "it's 100% \0 ☃");
    assertThat(drainMessages(second)).containsExactly("c");
  }

  @InMemoryAndSuspended
  void messageOfWrongTypeIsRejectedAndWaitContinues(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    var handle = dbos.start(flows::receiveOrders);
    dbos.send(handle.id(), "orders", "no list of orders");
    waitUntil(
        "the history records the rejected message",
        () -> tables.readHistory(handle.id()).contains("recv orders REJECTED"));
    assertThat(handle.status().isFinished()).isFalse();

    dbos.send(handle.id(), "orders", List.of(new Order("tea", 2)));
    assertThat(handle.result()).containsExactly(new Order("tea", 2));
    assertThat(tables.readHistory(handle.id()))
        .containsExactly("recv orders REJECTED", "recv orders SUCCESS");
    assertThat(sql.queryStrings("SELECT value FROM message WHERE state = 'REJECTED'"))
        .singleElement()
        .asString()
        .contains("no list of orders");
  }

  @InMemoryAndSuspended
  void receiveTimeoutReplaysAndLeavesLateMessageUnread(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    String id = dbos.start(flows::timeOutThenReceive).id();
    eventLog.waitForSignal("timed out");
    dbos.send(id, "late", "at last");
    flows = restart(Flows.class).flows();
    dbos.send(id, "go", "go");
    assertThat(dbos.handle(id, String.class).result()).isEqualTo("false true at last");
  }

  @Test
  void messageSentWhileReceiverSuspendsIsReceived() {
    var listener = new BeforeLastWriteListener(WAITING, id -> dbos.send(id, "go", "just in time"));
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1), listener).flows();
    assertThat(flows.receiveOne()).isEqualTo("just in time");
  }

  @Test
  void messageCommittedWhileReceiverSuspendsIsReceived() throws SQLException {
    Connection transaction = database.connect();
    transaction.setAutoCommit(false);
    SendOptions uncommitted = SendOptions.defaults().connection(transaction);
    var listener =
        new BeforeLastWriteListener(
            WAITING,
            id -> {
              dbos.send(id, "go", "committed late", uncommitted);
              eventLog.setSignal("sent");
            });
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1), listener).flows();
    var handle = dbos.start(flows::receiveOne);
    eventLog.waitForSignal("sent");
    assertThatThrownBy(() -> handle.result(ofMillis(100)))
        .isInstanceOf(ResultTimeoutException.class);
    transaction.commit();
    assertThat(handle.result()).isEqualTo("committed late");
  }

  @InMemoryAndSuspended
  void noNotificationIsLostBetweenTwoExecutors(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    var ping = dbos.start(() -> flows.exchangeCounter("pong", 25), WorkflowOptions.id("ping"));
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    var pong = dbos.start(() -> flows.exchangeCounter("ping", 25), WorkflowOptions.id("pong"));
    dbos.send("ping", "counter", 0);
    assertThat(List.of(ping.result(), pong.result())).containsExactly(48, 49);
  }

  @Test
  void stepThatFailsTwiceSendsOnce() throws IOException {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    var receiver = dbos.start(() -> flows.drainTopic("news"));
    flows.sendFromFailingStep(receiver.id());
    assertThat(eventLog.getEvents()).hasSize(3);
    assertThat(drainMessages(receiver)).containsExactly("first", "second");
  }

  @Test
  void senderThatLosesCheckpointsSendsOnce() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    var receiver = dbos.start(() -> flows.drainTopic("news"));
    var sender = dbos.start(() -> flows.sendFromWorkflowAndStep(receiver.id()));
    for (String point : List.of("sent", "sent again")) {
      eventLog.waitForSignal(point);
      assertThat(tables.revokeClaim(sender.id())).isTrue();
      eventLog.release(point);
    }
    sender.result();
    assertThat(drainMessages(receiver)).containsExactly("from the workflow", "from a step");
  }

  @Test
  void sendOrStartStartsOnceAndDeliversEachMessage() throws Exception {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    ExecutorService senders = Executors.newFixedThreadPool(8);
    closeAfterTest(senders::shutdownNow);
    List<Callable<WorkflowHandle<List<String>>>> calls = new ArrayList<>();
    for (int i : range(16)) {
      WorkflowOptions options =
          WorkflowOptions.id("cart")
              .message("news", "m" + i / 2, SendOptions.idempotencyKey("k" + i / 2));
      calls.add(() ->
          i % 3 == 0
              ? dbos.start(() -> flows.drainTopic("news"), options)
              : flows.unlimitedQueue.enqueue(() -> flows.drainTopic("news"), options));
    }
    var handles = senders.invokeAll(calls);
    for (var handle : handles) {
      assertThat(handle.get().id()).isEqualTo("cart");
    }
    WorkflowOptions conflicting = WorkflowOptions.id("cart").message("news", "conflicting");
    assertThatThrownBy(() -> dbos.start(flows::receiveOne, conflicting))
        .isInstanceOf(DuplicateWorkflowException.class);
    assertThat(drainMessages(handles.getFirst().get()))
        .containsExactlyInAnyOrder("m0", "m1", "m2", "m3", "m4", "m5", "m6", "m7");
  }

  @Test
  void rolledBackSendOrStartStoresNothing() throws SQLException {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    Connection transaction = database.connect();
    transaction.setAutoCommit(false);
    dbos.start(
        flows::receiveOne, WorkflowOptions.id("a").message("go", "lost").connection(transaction));
    transaction.rollback();
    assertThat(sql.queryStrings("SELECT id FROM workflow UNION ALL SELECT id FROM message"))
        .isEmpty();
    assertThat(
            dbos.start(flows::receiveOne, WorkflowOptions.id("a").message("go", "kept")).result())
        .isEqualTo("kept");
  }

  @Test
  void sendToUnknownWorkflowFailsAndReplaysFailure() {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    assertThatThrownBy(() -> dbos.send("nobody", "news", "hello"))
        .isInstanceOf(WorkflowNotFoundException.class)
        .hasMessageContaining("'nobody'");
    var sender = dbos.start(flows::sendToUnknownWorkflow);
    eventLog.waitForSignal("tried");
    waitForStatus(sender.id(), WAITING);
    var lateReceiver = dbos.start(() -> flows.drainTopic("news"), WorkflowOptions.id("nobody"));
    dbos.send(sender.id(), "go", "go");
    assertThat(sender.result()).isEqualTo("no nobody");
    assertThat(drainMessages(lateReceiver)).isEmpty();
  }
}
