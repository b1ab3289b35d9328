package org.dbos4j.tests.queue;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.WorkflowOptions.id;

import java.time.Duration;
import java.util.List;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.NeedsListen;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Dispatch order, concurrency limits, and the choice of executor.
class DispatchTest extends TestCluster {
  static class Flows {
    private final EventLog eventLog;

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Workflow
    int runJob(int n) {
      Durable.step("job", () -> eventLog.record("job " + n + "."));
      return n;
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void dispatchesByPriorityThenEnqueueOrder(boolean isGlobalLimit) {
    workQueueLimits =
        isGlobalLimit ? workQueueLimits.concurrency(1) : workQueueLimits.workerConcurrency(1);
    var node = launch(Flows.class);
    eventLog.blockAt("job 99");
    node.workQueue().enqueue(() -> node.flows().runJob(99));
    eventLog.waitForEvent("job 99");
    int[] priorities = {0, 5, -3, 0, Integer.MAX_VALUE, 5, Integer.MIN_VALUE, 0};
    var handles =
        node.workQueue()
            .enqueueAll(
                range(8),
                node.flows()::runJob,
                n -> WorkflowOptions.defaults().priority(priorities[n]));
    eventLog.release("job 99");

    handles.forEach(WorkflowHandle::result);
    assertThat(eventLog.getEvents()).isEqualTo(toJobEvents(List.of(99, 6, 2, 0, 3, 7, 1, 5, 4)));
  }

  @Test
  void asynchronousEnqueuesKeepTheirOrderAcrossInstances() {
    workQueueLimits = workQueueLimits.concurrency(1);
    launch(Flows.class);
    var node = launch(Flows.class);
    var enqueueFutures =
        range(100).stream()
            .map(n -> node.workQueue().enqueueAsync(() -> node.flows().runJob(n)))
            .toList();

    assertThat(enqueueFutures.stream().map(handle -> handle.join().result())).isEqualTo(range(100));
    assertThat(eventLog.getEvents()).isEqualTo(toJobEvents(range(100)));
  }

  @Test
  void unregisteredWorkflowHoldsNoConcurrencySlot() {
    workQueueLimits = workQueueLimits.concurrency(1);
    DBOSClient client = openClient();
    var before = client.enqueue("work", "Flows.runJob", Integer.class, 1);
    var unknown = client.enqueue("work", "Flows.missing", Integer.class);
    var after = client.enqueue("work", "Flows.runJob", Integer.class, 2);
    launch(Flows.class);

    assertThat(List.of(before.result(), after.result())).containsExactly(1, 2);
    assertThat(unknown.status()).isEqualTo(WorkflowStatus.ENQUEUED);
  }

  @Test
  void eightInstancesKeepQueueExactlyAtConcurrencyLimit() {
    workQueueLimits = workQueueLimits.concurrency(10).workerConcurrency(2);
    var node = launch(Flows.class);
    for (int i = 1; i < 8; i++) {
      launch(Flows.class);
    }
    toJobEvents(range(40)).forEach(eventLog::blockAt);
    var handles = node.workQueue().enqueueAll(range(40), node.flows()::runJob);

    for (int completedCount = 0; completedCount < 30; completedCount++) {
      eventLog.waitForEvents("job", completedCount + 10);
      assertThat(sql.queryLong("SELECT count(owner) FROM task")).isEqualTo(10);
      assertThat(
              sql.queryLong(
                  "SELECT max(n) FROM (SELECT count(owner) AS n FROM task GROUP BY owner) t"))
          .isEqualTo(2);
      assertThat(eventLog.getEvents()).hasSameElementsAs(toJobEvents(range(completedCount + 10)));
      eventLog.release("job " + completedCount + ".");
    }
    toJobEvents(range(40)).forEach(eventLog::release);
    assertThat(handles.stream().map(WorkflowHandle::result)).isEqualTo(range(40));
    assertThat(eventLog.getEvents()).hasSize(40);
  }

  @Test
  void eachInstanceClaimsExactlyWorkerConcurrency() {
    workQueueLimits = workQueueLimits.workerConcurrency(3);
    eventLog.blockAt("job");
    var node = launch(Flows.class);
    node.workQueue().enqueueAll(range(10), node.flows()::runJob);
    eventLog.waitForEvents("job", 3);
    assertThat(node.workQueue().depth()).isEqualTo(7);
    launch(Flows.class);
    eventLog.waitForEvents("job", 6);
    assertThat(node.workQueue().depth()).isEqualTo(4);
  }

  @Test
  void queuesAreUnlimitedByDefault() {
    eventLog.blockAt("job");
    var node = launch(Flows.class);
    node.workQueue().enqueueAll(range(100), node.flows()::runJob);
    eventLog.waitForEvents("job", 100);
    assertThat(node.workQueue().depth()).isZero();
  }

  @Test
  void instanceServesOnlyListenQueuesAndInternalQueue() {
    var producer = launch(Flows.class, newConfig().listenQueues(List.of()));
    var unserved = producer.workQueue().enqueue(() -> producer.flows().runJob(1));
    var served = producer.otherQueue().enqueue(() -> producer.flows().runJob(2));
    assertThat(producer.flows().runJob(3)).isEqualTo(3);
    EventLog consumerEventLog = new EventLog();
    launch(Flows.class, newConfig().listenQueues(List.of("other")), consumerEventLog);

    assertThat(served.result()).isEqualTo(2);
    assertThat(unserved.status()).isEqualTo(WorkflowStatus.ENQUEUED);
    assertThat(eventLog.getEvents()).containsExactly("job 3.");
    assertThat(consumerEventLog.getEvents()).containsExactly("job 2.");
  }

  /// Each enqueue follows a claim, so a queue that polled each second would need two minutes.
  @Test
  @Timeout(60)
  @NeedsListen("It verifies that a notification suffices, with no poll")
  void workflowsAndResultsReachOtherInstanceWithoutPolling() {
    launch(
        Flows.class,
        newConfig().outcomePollInterval(LONG_DURATION).notificationCoalesce(Duration.ZERO));
    var producer =
        launch(
            Flows.class,
            newConfig()
                .outcomePollInterval(LONG_DURATION)
                .listenQueues(List.of())
                .notificationCoalesce(Duration.ZERO));
    for (int n : range(120)) {
      assertThat(producer.workQueue().enqueue(() -> producer.flows().runJob(n)).result())
          .isEqualTo(n);
    }
  }

  @Test
  @Timeout(60)
  void releasedConcurrencySlotIsReusedWithoutPolling() {
    workQueueLimits = workQueueLimits.concurrency(1);
    var node = launch(Flows.class, newConfig().outcomePollInterval(LONG_DURATION));
    assertThat(node.workQueue().enqueueAll(range(120), node.flows()::runJob).get(119).result())
        .isEqualTo(119);
  }

  @Test
  void dispatchAndResultsWorkWithPollingOnly() {
    workQueueLimits = workQueueLimits.concurrency(1);
    launch(Flows.class, newConfig().useListenNotify(false));
    var producer =
        launch(
            Flows.class,
            newConfig()
                .useListenNotify(false)
                .outcomePollInterval(ofMillis(50))
                .listenQueues(List.of()));
    for (int n : range(2)) {
      assertThat(
              producer.workQueue().enqueue(() -> producer.flows().runJob(n)).resultAsync().join())
          .isEqualTo(n);
    }
  }

  @Test
  void onlyStartedWorkflowsArePinnedToTheirVersion() {
    workQueueLimits = workQueueLimits.workerConcurrency(1);
    eventLog.blockAt("job 1");
    var oldVersionNode = launch(Flows.class, newConfig().appVersion("1"));
    oldVersionNode.workQueue().enqueue(() -> oldVersionNode.flows().runJob(1), id("queued"));
    oldVersionNode.dbos().start(() -> oldVersionNode.flows().runJob(10), id("direct"));
    oldVersionNode.workQueue().enqueue(() -> oldVersionNode.flows().runJob(2), id("unstarted"));
    eventLog.waitForEvents("job 1", 2);
    oldVersionNode.stop();
    eventLog.release("job 1");

    EventLog newVersionEventLog = new EventLog();
    DBOS newVersionDbos =
        launch(Flows.class, newConfig().appVersion("2"), newVersionEventLog).dbos();
    assertThat(newVersionDbos.handle("unstarted", Integer.class).result()).isEqualTo(2);
    assertThat(newVersionDbos.handle("queued", Integer.class).status())
        .isEqualTo(WorkflowStatus.WAITING);
    launch(Flows.class, newConfig().appVersion("1"));
    assertThat(newVersionDbos.handle("queued", Integer.class).result()).isEqualTo(1);
    assertThat(newVersionDbos.handle("direct", Integer.class).result()).isEqualTo(10);
    assertThat(newVersionEventLog.getEvents()).containsExactly("job 2.");
  }

  private static List<String> toJobEvents(List<Integer> numbers) {
    return numbers.stream().map(n -> "job " + n + ".").toList();
  }
}
