package org.dbos4j.chaos;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.tests.support.Await.TIMEOUT;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.dbos4j.ClientConfig;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Schedule;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.chaos.support.PostgresCluster;
import org.dbos4j.chaos.support.PostgresClusterExtension;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.Commands;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/// Clock skew, thread starvation and recovery time.
@Tag("slow")
@Isolated
@ExtendWith(PostgresClusterExtension.class)
class TimingTest {
  private PostgresCluster cluster;

  @BeforeEach
  void setCluster(PostgresCluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void clockSkewOfTenMinutesHasNoEffect() throws Exception {
    try (ChildProcess fast = spawnWithClockSkew(10);
        ChildProcess slow = spawnWithClockSkew(-10);
        DBOSClient client =
            new DBOSClient(
                ClientConfig.builder().databaseUrl(cluster.url()).appName("chaos").build())) {
      List<String> leases = cluster.queryColumn("SELECT id FROM dbos.lease ORDER BY id");
      client
          .schedules()
          .create(Schedule.of("every-second", "* * * * * *", "JobApplication.drawRandom"));
      WorkflowOptions options = WorkflowOptions.defaults().timeout(ofMinutes(5));
      var delayed =
          client.enqueue(
              options.delay(ofMinutes(5)), "jobs", "JobApplication.drawRandom", Long.class);
      var longSleeper = client.enqueue("jobs", "JobApplication.sleep", Instant.class, 300_000);

      Instant start = Instant.now();
      List<WorkflowHandle<Instant>> shortSleepers = new ArrayList<>();
      for (int millis = 500; millis <= 7000; millis += 500) {
        shortSleepers.add(
            client.enqueue(options, "jobs", "JobApplication.sleep", Instant.class, millis));
      }
      for (int i = 0; i < shortSleepers.size(); i++) {
        Instant wokeAt = shortSleepers.get(i).result(TIMEOUT);
        assertThat(wokeAt).isBetween(start.plusMillis(500L * (i + 1)), Instant.now());
      }

      assertThat(delayed.status()).isEqualTo(WorkflowStatus.DELAYED);
      assertThat(longSleeper.status().isFinished()).isFalse();
      String firedEarlyQuery =
          """
          SELECT DISTINCT created_at < 1e6 * extract(epoch FROM split_part(workflow_id, '@', 2)::timestamptz)
          FROM dbos.workflow WHERE workflow_id LIKE '%@%'
          """;
      assertThat(cluster.queryColumn(firedEarlyQuery)).containsExactly("f");
      assertThat(cluster.queryColumn("SELECT id FROM dbos.lease ORDER BY id"))
          .hasSize(2)
          .isEqualTo(leases);
      fast.shutDown();
      slow.shutDown();
    }
  }

  private ChildProcess spawnWithClockSkew(int minutes) throws Exception {
    List<String> faketime =
        List.of(
            "env",
            "FAKETIME_DONT_FAKE_MONOTONIC=1",
            "FAKETIME_FORCE_MONOTONIC_FIX=0",
            Commands.findProgramOrSkipTest("faketime"),
            "-m",
            "-f",
            String.format(Locale.ROOT, "%+dm", minutes));
    ChildProcess jvm = JobApplication.spawn(faketime, cluster.url(), 5);
    Instant reportedTime =
        Instant.parse(jvm.readOutput().replaceAll("(?s).*Launched at (\\S+).*", "$1"));
    assertThat(Duration.between(Instant.now(), reportedTime))
        .isBetween(ofMinutes(minutes - 1), ofMinutes(minutes + 1));
    return jvm;
  }

  static class SpinningWorkflows {
    final Object monitor = new Object();
    final AtomicInteger executionCount = new AtomicInteger();
    volatile boolean released;

    /// Spins on its carrier thread, or blocks on `monitor` while another step spins.
    @Workflow
    void spin(boolean useSharedMonitor) {
      Durable.step(
          "spin",
          () -> {
            executionCount.incrementAndGet();
            synchronized (useSharedMonitor ? monitor : new Object()) {
              while (!released) {
                Thread.onSpinWait();
              }
            }
          });
    }
  }

  @Test
  void heartbeatContinuesWhileWorkflowsOccupyEveryCarrierThread() throws Exception {
    try (ChildProcess peer = JobApplication.spawn(List.of(), cluster.url(), 2);
        DBOS dbos =
            new DBOS(
                PostgresCluster.createConfig(cluster.url()).leaseDuration(ofSeconds(2)).build())) {
      SpinningWorkflows workflows = dbos.register(SpinningWorkflows.class);
      Queue queue = dbos.queue("spinning").register();
      dbos.launch();
      String fromOwnLease = " FROM dbos.lease WHERE executor_id <> 'child'";
      long leaseId = cluster.queryLong("SELECT id" + fromOwnLease);
      var handles =
          queue.enqueueEach(
              new Random(1).ints(10_000).boxed().toList(), n -> workflows.spin(n % 2 == 0));
      try {
        waitUntil("a step is running", () -> workflows.executionCount.get() > 0);
        String afterThreeLeases = "'" + Instant.now().plusSeconds(6) + "'";
        String renewed = "SELECT" + fromOwnLease + " AND renewed_at > " + afterThreeLeases;
        waitUntil("three lease durations have passed", () -> !cluster.query(renewed).isEmpty());
        assertThat(cluster.queryLong("SELECT id" + fromOwnLease)).isEqualTo(leaseId);
      } finally {
        workflows.released = true;
      }
      handles.forEach(WorkflowHandle::result);
      assertThat(workflows.executionCount).hasValue(10_000);
      peer.shutDown();
    }
  }

  /// The only test with upper bounds on time, which is why the class is `@Isolated`.
  @Test
  void workResumesPromptlyAfterOutageAndAfterCrash() throws Exception {
    try (ChildProcess crashingProcess = JobApplication.spawn(List.of(), cluster.url(), 10);
        DBOSClient client = new DBOSClient(ClientConfig.of(cluster.url()))) {
      var orphan = client.enqueue("jobs", "JobApplication.blockInStep", String.class);
      assertThat(client.getEvent(orphan.id(), "ready", Boolean.class, TIMEOUT)).isPresent();
      try (JobApplication survivor =
              JobApplication.launch(PostgresCluster.createConfig(cluster.url()));
          LoadGenerator load = new LoadGenerator(survivor)) {
        survivor.releaseLatch.countDown();
        for (int seconds : List.of(0, 2, 12)) {
          load.awaitMoreResults(20);
          cluster.crash();
          Thread.sleep(1000L * seconds);
          cluster.restart();
          long restartedNanos = System.nanoTime();
          load.awaitMoreResults(5);
          assertResumedWithin(ofSeconds(3), restartedNanos, "an outage of " + seconds + " s");
        }
        load.assertNothingLost(cluster);

        crashingProcess.close();
        long crashedNanos = System.nanoTime();
        waitUntil(
            "the survivor has recovered the workflow", () -> survivor.blockedStepCount.get() == 1);
        assertResumedWithin(
            ofSeconds(10 + 3), crashedNanos, "a process crash, with a lease of 10 s");
        assertThat(orphan.result(TIMEOUT)).isEqualTo("released");
      }
    }
  }

  private static void assertResumedWithin(Duration limit, long sinceNanos, String event) {
    Duration elapsed = Duration.ofNanos(System.nanoTime() - sinceNanos);
    System.out.printf("Work resumed %d ms after %s%n", elapsed.toMillis(), event);
    assertThat(elapsed).as("the delay after " + event).isLessThan(limit);
  }
}
