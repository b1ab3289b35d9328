package org.dbos4j.chaos;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.tests.support.Await.TIMEOUT;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.dbos4j.ClientConfig;
import org.dbos4j.DBOSClient;
import org.dbos4j.DBOSListener;
import org.dbos4j.Schedule;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.chaos.support.PostgresCluster;
import org.dbos4j.tests.support.ChildProcess;
import org.junit.jupiter.api.Test;

/// The database becomes unavailable in various ways.
class OutageTest {
  @Test
  void recoverySurvivesPostgresRestart() throws Exception {
    CountDownLatch recovering = new CountDownLatch(1);
    DBOSListener takeoverListener =
        new DBOSListener() {
          @Override
          public void onTakeover(String executorId, int workflows) {
            recovering.countDown();
          }
        };
    try (PostgresCluster cluster = PostgresCluster.start();
        ChildProcess crashingProcess = JobApplication.spawn(List.of(), cluster.url(), 1);
        DBOSClient client = new DBOSClient(ClientConfig.of(cluster.url()))) {
      List<WorkflowHandle<String>> handles = new ArrayList<>();
      while (handles.size() < 250) {
        handles.add(client.enqueue("jobs", "JobApplication.blockInStep", String.class));
      }
      waitUntil(
          "all workflows have started",
          () -> cluster.queryLong("SELECT count(*) FROM dbos.output") == 250);
      crashingProcess.close();
      try (JobApplication survivor =
          JobApplication.launch(PostgresCluster.createConfig(cluster.url()), takeoverListener)) {
        survivor.releaseLatch.countDown();
        recovering.await();
        cluster.crash();
        cluster.restart();

        assertThat(handles).allMatch(handle -> handle.result(TIMEOUT).equals("released"));
        assertThat(survivor.blockedStepCount).hasValue(250);
      }
    }
  }

  @Test
  void outageLongerThanPoolTimeoutFailsNoCall() throws Exception {
    try (PostgresCluster cluster = PostgresCluster.start();
        JobApplication jobs =
            JobApplication.launch(
                PostgresCluster.createConfig(cluster.url()).leaseDuration(ofSeconds(1)));
        LoadGenerator load = new LoadGenerator(jobs)) {
      jobs.dbos
          .schedules()
          .create(Schedule.of("every-second", "* * * * * *", "JobApplication.drawRandom"));
      var sleeper = jobs.dbos.start(() -> jobs.sleep(2000));
      var receiver = jobs.dbos.start(() -> jobs.receive("topic"));
      var running = jobs.dbos.start(jobs::blockInStep);
      waitUntil("the step runs", () -> jobs.blockedStepCount.get() == 1);
      List<String> leaseIds = cluster.queryColumn("SELECT id FROM dbos.lease");

      cluster.crash();
      jobs.releaseLatch.countDown();
      Thread.sleep(6000); // Exceeds the pool's connection timeout of 5 s.
      waitUntil("health reports the outage", () -> !jobs.dbos.health().databaseReachable());
      assertThat(jobs.dbos.health().outage()).isNotBlank();
      cluster.restart();

      long restartedAt = cluster.queryLong("SELECT dbos.clock()");
      jobs.dbos.send(receiver.id(), "topic", "hello");
      assertThat(receiver.result(TIMEOUT)).isEqualTo("hello");
      assertThat(running.result(TIMEOUT)).isEqualTo("released");
      assertThat(sleeper.result(TIMEOUT)).isNotNull();
      String newScheduledRuns =
          "SELECT FROM dbos.attribute JOIN dbos.outcome o USING (id) WHERE o.created_at > ";
      waitUntil(
          "the schedule fires", () -> !cluster.query(newScheduledRuns + restartedAt).isEmpty());
      load.assertNothingLost(cluster);
      waitUntil("health is up", () -> jobs.dbos.health().isUp());
      assertThat(jobs.blockedStepCount).hasValue(1);
      assertThat(cluster.queryColumn("SELECT id FROM dbos.lease")).isEqualTo(leaseIds);
      assertThat(cluster.queryColumn("SELECT DISTINCT status FROM dbos.outcome"))
          .containsOnly("SUCCESS");
    }
  }

  @Test
  void commitsAreDurableWhenSynchronousCommitDefaultsToOff() throws Exception {
    try (PostgresCluster cluster =
            PostgresCluster.start("synchronous_commit = off", "wal_writer_delay = 10s");
        JobApplication jobs = JobApplication.launch(PostgresCluster.createConfig(cluster.url()));
        LoadGenerator load = new LoadGenerator(jobs)) {
      load.awaitMoreResults(20);
      cluster.crash();
      cluster.restart();
      load.assertNothingLost(cluster);
    }
  }

  @Test
  void readOnlyConnectionsAreReplaced() throws Exception {
    try (PostgresCluster cluster = PostgresCluster.start();
        JobApplication jobs = JobApplication.launch(PostgresCluster.createConfig(cluster.url()));
        LoadGenerator load = new LoadGenerator(jobs)) {
      load.awaitMoreResults(20);
      waitUntil("the heartbeat has its connection", () -> jobs.dbos.health().listening());
      // A role's setting applies only to new sessions, and overrides the server's.
      cluster.query("ALTER ROLE postgres SET default_transaction_read_only = off");
      cluster.query("ALTER SYSTEM SET default_transaction_read_only = on");
      String heartbeatPidQuery = "SELECT backend_pid FROM dbos.lease";
      long oldPid = cluster.queryLong(heartbeatPidQuery);
      cluster.query("SELECT pg_reload_conf()");

      waitUntil("the heartbeat reconnects", () -> cluster.queryLong(heartbeatPidQuery) != oldPid);
      load.assertNothingLost(cluster);
    }
  }

  @Test
  void standbyPromotionUnderLoadLosesNoResult() throws Exception {
    try (PostgresCluster primary = PostgresCluster.start("synchronous_standby_names = '*'");
        PostgresCluster standby = primary.startStandby()) {
      String url =
          "postgresql://postgres@127.0.0.1:%s,127.0.0.1:%s/postgres"
              .formatted(standby.port(), primary.port());
      try (JobApplication jobs = JobApplication.launch(PostgresCluster.createConfig(url));
          LoadGenerator load = new LoadGenerator(jobs)) {
        load.awaitMoreResults(50);
        primary.crash();
        assertThat(standby.queryColumn("SELECT pg_promote()")).containsExactly("t");
        load.assertNothingLost(standby);
      }
    }
  }
}
