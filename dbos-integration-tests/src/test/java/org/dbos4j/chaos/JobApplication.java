package org.dbos4j.chaos;

import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSListener;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Workflow;
import org.dbos4j.chaos.support.PostgresCluster;
import org.dbos4j.chaos.support.TempResources;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.Commands;

/// A small application, launched in this JVM or by [#main] in a child JVM.
class JobApplication implements AutoCloseable {
  private static final String LAUNCHED_SUFFIX = " local clock time";

  final CountDownLatch releaseLatch = new CountDownLatch(1);
  final AtomicInteger blockedStepCount = new AtomicInteger();
  final DBOS dbos;
  final Queue queue;

  JobApplication(DBOS dbos) {
    this.dbos = dbos;
    queue = dbos.queue("jobs").register();
  }

  static JobApplication launch(Config.Builder config, DBOSListener... listeners) {
    DBOS dbos = new DBOS(config.build());
    JobApplication jobs = dbos.register(JobApplication.class, dbos);
    for (DBOSListener listener : listeners) {
      dbos.addListener(listener);
    }
    dbos.launch();
    return jobs;
  }

  /// Starts a child JVM. `wrapper` is a command prefix, and may be empty.
  static ChildProcess spawn(List<String> wrapper, String url, int leaseSeconds) throws Exception {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(Commands.buildJavaCommand(List.of(), JobApplication.class, url, leaseSeconds));
    ChildProcess jvm =
        ChildProcess.start(command, TempResources.createDirectory("jobs").resolve("jvm.log"));
    jvm.waitForOutput(LAUNCHED_SUFFIX);
    return jvm;
  }

  /// The arguments are the JDBC URL and the lease duration in seconds. Runs until standard input is
  /// closed.
  public static void main(String[] arguments) throws Exception {
    Duration lease = Duration.ofSeconds(Long.parseLong(arguments[1]));
    Config.Builder config =
        PostgresCluster.createConfig(arguments[0]).executorId("child").leaseDuration(lease);
    try (JobApplication _ = launch(config)) {
      System.out.println("Launched at " + Instant.now() + LAUNCHED_SUFFIX);
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }

  /// Every execution returns a different result.
  @Workflow
  long drawRandom() throws InterruptedException {
    return Durable.step(
        "draw",
        Long.class,
        () -> {
          Thread.sleep(10);
          return ThreadLocalRandom.current().nextLong();
        });
  }

  @Workflow
  String blockInStep() throws InterruptedException {
    Durable.setEvent("ready", true);
    Durable.step(
        "block",
        () -> {
          blockedStepCount.incrementAndGet();
          releaseLatch.await();
        });
    return "released";
  }

  @Workflow
  String receive(String topic) {
    Durable.setEvent(topic, true);
    return Durable.recv(topic, String.class, Duration.ofDays(1)).orElseThrow();
  }

  /// An async step keeps the workflow in memory, where only a notification or a poll can wake it.
  @Workflow
  String receiveInMemory(String topic) {
    var _ = Durable.async(() -> Durable.step("block", () -> releaseLatch.await()));
    String message = Durable.recv(topic, String.class, Duration.ofDays(1)).orElseThrow();
    Durable.step("release", releaseLatch::countDown);
    return message;
  }

  @Workflow
  Instant sleep(int millis) {
    Durable.sleep(Duration.ofMillis(millis));
    return Durable.now();
  }

  @Override
  public void close() {
    releaseLatch.countDown();
    dbos.close();
  }
}
