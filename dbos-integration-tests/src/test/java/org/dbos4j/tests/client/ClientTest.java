package org.dbos4j.tests.client;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.defaults;
import static org.dbos4j.WorkflowOptions.id;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.dbos4j.ClientConfig;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSClient;
import org.dbos4j.Schedule;
import org.dbos4j.ScheduleInfo;
import org.dbos4j.Schedules;
import org.dbos4j.TypeToken;
import org.dbos4j.WorkflowFailedException;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowHaltedException;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowOptions.OnDuplicate;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.Jobs;
import org.dbos4j.tests.support.NeedsListen;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class ClientTest extends TestCluster {
  private static final Jobs.Parcel PARCEL =
      new Jobs.Parcel("Oslo", new BigDecimal("1.50"), List.of(Instant.EPOCH));

  @Test
  void clientEnqueuesSendsAndReadsResults() {
    launch(Jobs.class);
    DBOSClient client = openPollingClient(APP_NAME);
    var shipped =
        client.enqueue("work", "Jobs.ship", new TypeToken<List<Jobs.Parcel>>() {}, PARCEL, 2);
    assertThat(shipped.result()).containsExactly(PARCEL, PARCEL);
    assertThat(client.readStream(shipped.id(), "shipped", Jobs.Parcel.class))
        .containsExactly(PARCEL);
    assertThat(client.enqueue("work", "Jobs.run", String.class, (Object[]) null).result()).isNull();

    var receiver = client.enqueueAsync(id("l"), "work", "Jobs.receiveMessage", String.class).join();
    assertThat(client.getEvent("l", "listening", Boolean.class, LONG_DURATION)).contains(true);
    client.send("l", "topic", "hello");
    assertThat(receiver.result()).isEqualTo("hello");

    assertThatThrownBy(client.enqueue("work", "Jobs.fail", Void.class)::result)
        .isInstanceOf(WorkflowFailedException.class)
        .hasCauseInstanceOf(IOException.class);
    assertThatThrownBy(client.enqueue("work", "Jobs.run", String.class, "a", "b")::result)
        .isInstanceOf(WorkflowHaltedException.class)
        .hasMessageContaining("found 2");
  }

  @Test
  @NeedsListen("Asserts that a notification alone ends the wait")
  void listeningClientNeedsNoPolling() {
    launch(Jobs.class);
    ClientConfig config =
        database.clientConfig().toBuilder()
            .useListenNotify(true)
            .outcomePollInterval(LONG_DURATION)
            .build();
    DBOSClient client = closeAfterTest(new DBOSClient(config));
    assertThat(client.enqueue("work", "Jobs.run", String.class, "a").result()).isEqualTo("a");
  }

  @Test
  void clientNeverMigratesAndRejectsCallsAfterClose() {
    assertRejected(() -> new DBOSClient(database.clientConfig()), database.schema());
    assertThat(
            sql.queryStrings("SELECT tablename FROM pg_tables WHERE schemaname = current_schema"))
        .isEmpty();
    DBOSClient client = openPollingClient(null);
    client.close();
    assertRejected(() -> client.enqueue("work", "Jobs.receiveMessage", String.class), "closed");
  }

  @Test
  void applicationsRunAndListOnlyTheirOwnWorkflows() {
    EventLog otherAppEventLog = new EventLog();
    DBOS ownApp = launch(Jobs.class).dbos();
    Node<Jobs> otherAppNode =
        launch(Jobs.class, newConfig().appName("other-app"), otherAppEventLog);
    otherAppNode.workQueue().pause();
    var enqueued =
        openPollingClient("other-app")
            .enqueue(id("other-workflow"), "work", "Jobs.run", String.class, "b");
    DBOSClient client = openPollingClient(APP_NAME);
    client.enqueue(id("own-workflow"), "work", "Jobs.run", String.class, "a").result();

    assertThatThrownBy(ownApp.handle("other-workflow", String.class)::status)
        .isInstanceOf(WorkflowNotFoundException.class);
    assertThatThrownBy(() -> client.send("other-workflow", "topic", "x"))
        .isInstanceOf(WorkflowNotFoundException.class);
    assertRejected(
        () -> client.enqueue(id("other-workflow"), "work", "Jobs.run", String.class, "c"),
        "another application");
    assertThat(client.workflows().count(WorkflowFilter.all())).isOne();
    assertThat(openPollingClient(null).workflows().count(WorkflowFilter.all())).isEqualTo(2);

    otherAppNode.workQueue().resume();
    enqueued.result();
    assertThat(eventLog.getEvents()).containsExactly("run a");
    assertThat(otherAppEventLog.getEvents()).containsExactly("run b");
  }

  @Test
  void unassignedWorkflowRunsOnApplicationThatRegistersIt() {
    DBOS unrelatedApp = closeAfterTest(new DBOS(newConfig().appName("unrelated").build()));
    unrelatedApp.queue("work").register();
    unrelatedApp.launch();
    DBOSClient client = openPollingClient(null);
    var immediate = client.enqueue("work", "Jobs.run", String.class, "now");
    var delayed =
        client.enqueue(
            defaults().delay(ofHours(1)).key("k"), "work", "Jobs.run", String.class, "x");
    assertThat(client.workflows().get(immediate.id()).app()).isNull();
    launch(Jobs.class);
    immediate.result();
    clock.advanceBy(ofHours(1));
    delayed.result();
    assertThat(client.workflows().get(delayed.id()).app()).isEqualTo(APP_NAME);
  }

  @Test
  void unassignedWorkflowRunsOnceWhenTwoApplicationsRegisterIt() {
    launch(Jobs.class);
    launch(Jobs.class, newConfig().appName("other-app"));
    DBOSClient client = openPollingClient(null);
    waitForResults(
        range(20).stream()
            .map(n -> client.enqueue("work", "Jobs.run", String.class, "" + n))
            .toList());
    assertThat(eventLog.getEvents()).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void unassignedWorkflowKeepsDeduplicationKeyAfterAssignment() {
    launch(Jobs.class);
    DBOSClient client = openPollingClient(null);
    WorkflowOptions deduplicated = defaults().deduplicate("k", OnDuplicate.RETURN_EXISTING);
    eventLog.blockAt("run");
    String first = client.enqueue(deduplicated, "work", "Jobs.run", String.class, "a").id();
    eventLog.waitForEvent("run");
    assertThat(client.enqueue(deduplicated, "work", "Jobs.run", String.class, "b").id())
        .isEqualTo(first);
    assertThat(
            openPollingClient("other-app")
                .enqueue(deduplicated, "work", "Jobs.run", String.class, "c")
                .id())
        .isNotEqualTo(first);
  }

  @Test
  void unscopedClientManagesSchedulesOfAllApplications() {
    launch(Jobs.class);
    Schedule leapDay = Schedule.of("leap", "0 0 29 2 *", "Jobs.run").arguments("leap");
    openPollingClient(APP_NAME).schedules().create(leapDay);
    DBOSClient client = openPollingClient(null);
    String runId = client.schedules().trigger("leap");
    assertThat(client.handle(runId, String.class).result()).isEqualTo("leap");
    Schedules otherAppSchedules = openPollingClient("other-app").schedules();
    assertThat(otherAppSchedules.list()).isEmpty();
    otherAppSchedules.create(leapDay);
    assertThat(client.schedules().list())
        .map(ScheduleInfo::app)
        .containsExactly("other-app", APP_NAME);
    assertRejected(() -> client.schedules().pause("leap"), "Several applications");
  }
}
