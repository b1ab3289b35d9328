package org.dbos4j.tests.queue;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.WorkflowOptions.defaults;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.dbos4j.QueueLimits;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.tests.support.Jobs;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class QueueLimitsTest extends TestCluster {
  private static final Duration HOUR = ofHours(1);

  @Test
  void rateLimitHoldsInEveryWindowAcrossExecutors() {
    workQueueLimits = QueueLimits.NONE.rate(5, ofMillis(300));
    List<WorkflowHandle<String>> handles = new ArrayList<>();
    List<Node<Jobs>> nodes = launchThreeNodes();
    nodes.getFirst().workQueue().pause();
    nodes.forEach(node -> handles.addAll(enqueue(node, null, 7)));
    nodes.getFirst().workQueue().resume();
    waitForResults(handles);
    assertRateLimit("true", 21, 5, ofMillis(300));
  }

  @Test
  void rateLimitSurvivesRestart() {
    workQueueLimits = QueueLimits.NONE.rate(2, HOUR);
    Node<Jobs> first = launch(Jobs.class);
    waitForResults(enqueue(first, null, 2));
    first.stop();
    Node<Jobs> second = launch(Jobs.class);
    var remaining = enqueue(second, null, 2);
    second.otherQueue().enqueue(() -> second.flows().run("other queue")).result();
    assertThat(second.workQueue().depth()).isEqualTo(2);
    clock.advanceBy(HOUR);
    waitForResults(remaining);
  }

  @Test
  void keyRateLimitCombinesWithQueueRateLimit() {
    workQueueLimits = QueueLimits.NONE.keyRate(2, HOUR).rate(5, HOUR);
    List<Node<Jobs>> nodes = launchThreeNodes();
    nodes.getFirst().workQueue().pause();
    List<WorkflowHandle<String>> handles = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      handles.addAll(enqueue(nodes.get(i), "k" + i, i == 0 ? 6 : 2));
    }
    nodes.getFirst().workQueue().resume();
    eventLog.waitForEvents("run", 5);
    for (int runCount = 5; runCount < 10; runCount = eventLog.countEvents("run")) {
      clock.advanceBy(HOUR);
      eventLog.waitForEvents("run", runCount + 1);
    }
    waitForResults(handles);
    assertRateLimit("true", 10, 5, HOUR);
    assertRateLimit("key = 'k0'", 6, 2, HOUR);
  }

  @Test
  void keyLimitsDoNotAffectOtherKeysOrUnkeyedWorkflows() {
    workQueueLimits = QueueLimits.NONE.keyRate(1, HOUR).keyConcurrency(1);
    Node<Jobs> node = launch(Jobs.class);
    enqueue(node, "busy", 20).getFirst().result();
    eventLog.blockAt("run null");
    enqueue(node, null, 3);
    eventLog.waitForEvents("run null", 3);
    waitForResults(enqueue(node, "idle", 1));
    assertThat(eventLog.countEvents("run busy")).isOne();
  }

  @Test
  void concurrencyLimitHoldsAfterFailoverToLaggingStandby() {
    workQueueLimits = QueueLimits.NONE.concurrency(1);
    Node<Jobs> node = launch(Jobs.class);
    sql.execute("SELECT setval('turn', 1000000)");
    eventLog.blockAt("run");
    var beforeFailover = enqueue(node, null, 1);
    eventLog.waitForEvent("run");
    waitForQueuePoll(node);
    eventLog.release("run");
    waitForResults(beforeFailover);

    sql.execute("SELECT setval('turn', 1000)");
    waitForQueuePoll(node);
    eventLog.blockAt("run");
    enqueue(node, null, 1);
    eventLog.waitForEvents("run", 2);
    enqueue(node, null, 3);
    assertThat(sql.queryLong("SELECT count(place) FROM task")).isOne();
  }

  /// Runs a delayed workflow, which only a queue poll can find.
  private static void waitForQueuePoll(Node<Jobs> node) {
    var parcel = new Jobs.Parcel("nobody", BigDecimal.ONE, List.of());
    node.otherQueue()
        .enqueue(() -> node.flows().ship(parcel, 0), defaults().delay(ofMillis(1)))
        .result();
  }

  @Test
  void keyConcurrencyCombinesWithConcurrencyAcrossExecutors() {
    workQueueLimits = QueueLimits.NONE.keyConcurrency(2).concurrency(5);
    List<Node<Jobs>> nodes = launchThreeNodes();
    eventLog.blockAt("run");
    List<WorkflowHandle<String>> handles = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      handles.addAll(enqueue(nodes.get(i), "k" + i, 12));
    }
    eventLog.waitForEvents("run", 5);
    eventLog.release("run");
    waitForResults(handles);
    assertThat(getMaxConcurrentCount("true")).isBetween(1L, 5L);
    assertThat(getMaxConcurrentCount("a.key = b.key")).isBetween(1L, 2L);
  }

  @Test
  void keyConcurrencyOfOnePreservesOrder() {
    workQueueLimits = QueueLimits.NONE.keyConcurrency(1);
    List<WorkflowHandle<String>> handles = new ArrayList<>();
    List<Node<Jobs>> nodes = launchThreeNodes();
    handles.addAll(enqueue(nodes.getFirst(), "a", 10));
    handles.addAll(enqueue(nodes.get(1), "b", 10));
    waitForResults(handles);
    for (String key : List.of("run a ", "run b ")) {
      assertThat(eventLog.getEvents(key)).isEqualTo(range(10).stream().map(n -> key + n).toList());
    }
  }

  @Test
  void keyBacklogStarvesNeitherOtherKeysNorUnkeyedWorkflows() {
    workQueueLimits = QueueLimits.NONE.concurrency(1);
    Node<Jobs> node = launch(Jobs.class);
    node.workQueue().pause();
    List<WorkflowHandle<String>> handles = new ArrayList<>(enqueue(node, "a", 20));
    handles.addAll(enqueue(node, "b", 3));
    handles.addAll(enqueue(node, null, 3));
    node.workQueue().resume();
    waitForResults(handles);
    assertThat(eventLog.getEvents().subList(0, 9)).contains("run a 2", "run b 2", "run null 2");
  }

  @Test
  void unkeyedBacklogStarvesNoKey() {
    workQueueLimits = QueueLimits.NONE.concurrency(1);
    Node<Jobs> node = launch(Jobs.class);
    eventLog.blockAt("run");
    List<WorkflowHandle<String>> handles = new ArrayList<>(enqueue(node, null, 20));
    eventLog.waitForEvent("run");
    handles.addAll(enqueue(node, "a", 2));
    eventLog.release("run");
    waitForResults(handles);
    assertThat(eventLog.getEvents().subList(0, 7)).contains("run a 1");
  }

  @Test
  void pauseAndChangedLimitsSurviveRestart() {
    workQueueLimits = QueueLimits.NONE.concurrency(1);
    Node<Jobs> first = launch(Jobs.class);
    first.workQueue().pause();
    first.workQueue().changeLimits(old -> old.concurrency(3));
    enqueue(first, null, 5);
    first.stop();

    eventLog.blockAt("run null");
    Node<Jobs> second = launch(Jobs.class);
    second.otherQueue().enqueue(() -> second.flows().run("other queue")).result();
    assertThat(second.workQueue().isPaused()).isTrue();
    assertThat(second.workQueue().depth()).isEqualTo(5);
    second.workQueue().resume();
    eventLog.waitForEvents("run null", 3);
    assertThat(second.workQueue().depth()).isEqualTo(2);
    second.workQueue().changeLimits(_ -> QueueLimits.NONE);
    eventLog.waitForEvents("run null", 5);
    second.workQueue().resetLimits();
    assertThat(second.workQueue().limits()).isEqualTo(workQueueLimits);
  }

  @Test
  void newLimitCountsAlreadyRunningWorkflows() {
    Node<Jobs> node = launch(Jobs.class);
    eventLog.blockAt("run");
    List<WorkflowHandle<String>> handles = new ArrayList<>(enqueue(node, null, 2));
    eventLog.waitForEvents("run", 2);
    launch(Jobs.class).workQueue().changeLimits(old -> old.concurrency(3));
    handles.addAll(enqueue(node, null, 4));
    eventLog.waitForEvents("run", 3);
    assertThat(node.workQueue().depth()).isEqualTo(3);
    eventLog.release("run");
    waitForResults(handles);
    assertThat(getMaxConcurrentCount("true")).isBetween(1L, 3L);
  }

  @Test
  void depthAndOldestAgeCountOnlyEnqueuedWorkflows() {
    workQueueLimits = QueueLimits.NONE.concurrency(1);
    Node<Jobs> node = launch(Jobs.class);
    assertThat(node.workQueue().oldestAge()).isZero();
    eventLog.blockAt("run");
    enqueue(node, null, 1);
    eventLog.waitForEvent("run");
    node.workQueue().enqueue(() -> node.flows().run("later"), defaults().delay(ofDays(1)));
    clock.advanceBy(ofHours(5));
    enqueue(node, "a", 2);
    clock.advanceBy(HOUR);
    openPollingClient(null).enqueue("work", "Unknown.name", String.class);
    assertThat(node.workQueue().depth()).isEqualTo(3);
    assertThat(node.workQueue().oldestAge()).isBetween(HOUR, ofHours(2));
  }

  @Test
  void invalidLimitsAreRejectedAndNotStored() {
    Node<Jobs> node = launch(Jobs.class);
    assertRejected(
        () -> node.workQueue().changeLimits(old -> old.concurrency(0)), "concurrency", "0");
    assertRejected(() -> QueueLimits.NONE.keyConcurrency(-1), "keyConcurrency", "-1");
    assertRejected(() -> QueueLimits.NONE.workerConcurrency(0), "workerConcurrency");
    assertRejected(() -> QueueLimits.NONE.rate(0, HOUR), "count");
    assertRejected(() -> QueueLimits.NONE.keyRate(1, Duration.ZERO), "period");
    assertThat(node.workQueue().limits()).isEqualTo(QueueLimits.NONE);
    waitForResults(enqueue(node, null, 1));
  }

  private List<Node<Jobs>> launchThreeNodes() {
    return range(3).stream().map(_ -> launch(Jobs.class)).toList();
  }

  private static List<WorkflowHandle<String>> enqueue(Node<Jobs> node, String key, int count) {
    return node.workQueue()
        .enqueueAll(
            range(count),
            n -> node.flows().run(key + " " + n),
            _ -> key == null ? defaults() : defaults().key(key));
  }

  private void assertRateLimit(
      String sqlCondition, int expectedStartCount, int count, Duration period) {
    List<Long> startTimesMicros =
        sql
            .queryStrings(
                "SELECT started_at FROM outcome JOIN workflow USING (id) WHERE "
                    + sqlCondition
                    + " ORDER BY 1")
            .stream()
            .map(Long::valueOf)
            .toList();
    assertThat(startTimesMicros).hasSize(expectedStartCount);
    for (int i = count; i < expectedStartCount; i++) {
      assertThat(startTimesMicros.get(i) - startTimesMicros.get(i - count))
          .as("microseconds spanned by the window that ends at start index %d", i)
          .isGreaterThanOrEqualTo(period.toNanos() / 1000);
    }
  }

  /// Each workflow held its concurrency slot at least from its claim to the end of its step.
  private long getMaxConcurrentCount(String joinCondition) {
    return sql.queryLong(
        """
        WITH run AS (
          SELECT id, key, o.started_at, greatest(s.finished_at, o.started_at + 1) AS finished_at
          FROM outcome o JOIN workflow USING (id) JOIN step s USING (id))
        SELECT max((SELECT count(*) FROM run b
          WHERE %s AND b.started_at <= a.started_at AND b.finished_at > a.started_at)) FROM run a
        """
            .formatted(joinCondition));
  }
}
