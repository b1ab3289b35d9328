package org.dbos4j.tests.format;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Step;
import org.dbos4j.Workflow;

/// The workflows in the released dumps. Their stored names, calls and values must never change.
class FormatWorkflows {
  sealed interface Payment {}

  record Card(BigDecimal amount, LocalDate expiry, Optional<String> note) implements Payment {}

  static final Card CARD =
      new Card(new BigDecimal("12.50"), LocalDate.of(2030, 1, 31), Optional.of("é"));
  static final Duration RECEIVE_TIMEOUT = Duration.ofDays(100_000);

  final List<String> executedSteps = new CopyOnWriteArrayList<>();
  final CountDownLatch blockedSteps = new CountDownLatch(2);
  DBOS dbos;
  Queue limitedQueue;
  Queue pausedQueue;
  private final boolean isDumping;

  FormatWorkflows(boolean isDumping) {
    this.isDumping = isDumping;
  }

  static FormatWorkflows launch(Config.Builder config, boolean isDumping) {
    DBOS dbos = new DBOS(config.appVersion("1").leaseDuration(Duration.ofSeconds(1)).build());
    FormatWorkflows flows = dbos.register(FormatWorkflows.class, isDumping);
    flows.dbos = dbos;
    flows.limitedQueue = dbos.queue("limited").concurrency(1).register();
    flows.pausedQueue = dbos.queue("paused").keyConcurrency(1).register();
    dbos.launch();
    return flows;
  }

  @Step(name = "pay")
  Payment makePayment() {
    executedSteps.add("pay " + Durable.workflowId());
    return CARD;
  }

  /// The dump is taken while this step blocks.
  @Step(name = "hang")
  void blockDuringDump() throws InterruptedException {
    executedSteps.add("hang " + Durable.workflowId());
    if (isDumping) {
      blockedSteps.countDown();
      new CountDownLatch(1).await();
    }
  }

  @Step(name = "failAtFirst", maxAttempts = 2, delayMillis = 10_000)
  void failDuringDump() throws IOException {
    if (isDumping) {
      throw new IOException("not yet");
    }
  }

  @Workflow(name = "Kept.echo")
  Payment echoPayment(Payment payment) {
    return payment;
  }

  @Workflow(name = "Kept.crashed")
  Payment payThenBlock() throws InterruptedException {
    Payment payment = makePayment();
    blockDuringDump();
    return payment;
  }

  @Workflow(name = "Kept.sleeping")
  Payment payThenSleep() {
    Payment payment = makePayment();
    Durable.sleep(Duration.ofSeconds(10));
    return payment;
  }

  @Workflow(name = "Kept.retrying")
  Payment payThenRetry() throws IOException {
    Payment payment = makePayment();
    failDuringDump();
    return payment;
  }

  @Workflow(name = "Kept.receiving")
  Payment receivePayment() {
    Durable.setEvent("state", "waiting");
    Durable.writeStream("log", "before");
    Durable.recv("go", Boolean.class, RECEIVE_TIMEOUT);
    Durable.writeStream("log", "after");
    return Durable.recv("payment", Payment.class, Duration.ZERO).orElseThrow();
  }

  @Workflow(name = "Kept.lending")
  Payment delegateSlotToChild() {
    return limitedQueue.enqueue(this::receivePayment).result();
  }

  @Workflow(name = "Kept.failing")
  void failWorkflow() throws IOException {
    throw new IOException("declined");
  }

  @Workflow(name = "Kept.undoing")
  void failWithCompensations() throws IOException {
    Durable.onFailure(this::blockDuringDump);
    Durable.onFailure(this::makePayment);
    throw new IOException("declined");
  }

  /// If `isDumping`, the replay diverges from the history, which halts the workflow.
  @Workflow(name = "Kept.halting")
  Payment haltOnReplay() {
    if (isDumping && executedSteps.contains("pay halted")) {
      Durable.now();
    }
    Payment payment = makePayment();
    Durable.sleep(Duration.ofMillis(1500));
    return payment;
  }

  @Workflow(name = "Kept.tick")
  Instant echoFireTime(Instant fireTime) {
    return fireTime;
  }
}
