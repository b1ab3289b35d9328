package org.dbos4j.tests.management;

import static java.time.Duration.ofHours;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;

/// The workflows that the management tests operate on. Each step appends to [#log].
class Shop {
  final List<String> log = new CopyOnWriteArrayList<>();
  volatile boolean isChargeFailing;
  Queue serialQueue;
  Queue unlimitedQueue;

  /// Registers a `Shop`, the queue `single` with `concurrency` 1, and the unlimited queue `plain`.
  static Shop register(DBOS dbos) {
    Shop shop = dbos.register(Shop.class);
    shop.serialQueue = dbos.queue("single").concurrency(1).register();
    shop.unlimitedQueue = dbos.queue("plain").register();
    return shop;
  }

  @Step(maxAttempts = 2, delayMillis = 1)
  String charge(String order) {
    log.add("charge " + order);
    if (isChargeFailing) {
      throw new IllegalStateException("card declined");
    }
    return "paid " + order;
  }

  @Step
  String logEvent(String event) {
    log.add(event);
    return event;
  }

  @Workflow
  String echo(String text) {
    return logEvent(text);
  }

  @Workflow
  String order(String order) {
    logEvent("reserve " + order);
    Durable.setEvent("stage", "reserved");
    try {
      return charge(order);
    } finally {
      logEvent("cleanup " + order);
      Durable.closeStream("progress");
    }
  }

  @Workflow
  String orderThenNotify(String order) {
    try {
      return charge(order);
    } finally {
      Durable.start(() -> echo("notified"));
    }
  }

  @Workflow
  String orderViaChild(String order) {
    return "child " + order(order);
  }

  @Workflow
  String receiveMessage() {
    logEvent("before " + Durable.workflowId());
    return Durable.recv("go", String.class, ofHours(1)).orElseThrow();
  }

  @Workflow
  String startChildren() {
    Durable.start(this::receiveMessage, WorkflowOptions.id("cancelled-child")).cancel();
    Durable.start(this::receiveMessage, WorkflowOptions.id("detached").detached());
    return serialQueue.enqueue(this::receiveMessage, WorkflowOptions.id("kept")).result();
  }

  @Workflow
  void runSaga() {
    logEvent("quote");
    Durable.onFailure("release", () -> log.add("release"));
    logEvent("hold");
    Durable.onFailure("refund", () -> charge("refund"));
    charge("saga");
  }

  @Workflow
  void sleepOneHour() {
    Durable.sleep(ofHours(1));
  }

  /// Reads the result of its child only after a message arrives.
  @Workflow
  String readChildAfterMessage() {
    WorkflowHandle<String> child = Durable.start(() -> echo("child"), WorkflowOptions.id("needed"));
    Durable.recv("go", String.class, ofHours(1));
    return child.result();
  }

  @Workflow
  void continueOnce(boolean isFirstGeneration) {
    if (isFirstGeneration) {
      Durable.start(() -> echo("old"), WorkflowOptions.id("old"));
      Durable.continueAsNew(() -> continueOnce(false));
    }
    Durable.sleep(ofHours(1));
  }
}
