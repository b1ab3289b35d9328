package org.dbos4j.tests.queue;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.defaults;
import static org.dbos4j.WorkflowOptions.id;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.dbos4j.DuplicateWorkflowException;
import org.dbos4j.QueueLimits;
import org.dbos4j.WorkflowCancelledException;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowOptions.OnDuplicate;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.Jobs;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Tests delay, deduplication and debounce.
class DelayAndDebounceTest extends TestCluster {
  private static final WorkflowOptions REFUSE = defaults().deduplicate("k", OnDuplicate.REFUSE);
  private static final WorkflowOptions RETURN_EXISTING =
      defaults().deduplicate("k", OnDuplicate.RETURN_EXISTING);
  private static final WorkflowOptions DEBOUNCE = defaults().debounce("k", ofHours(2), ofHours(5));

  private Node<Jobs> node;

  @BeforeEach
  void launchNode() {
    workQueueLimits = QueueLimits.NONE.concurrency(1);
    node = launch(Jobs.class);
  }

  @Test
  void delayedWorkflowHoldsNoSlotAndSurvivesRestart() {
    var queued = enqueue("queued", defaults().delay(ofHours(1)).timeout(ofMinutes(30)));
    var started =
        node.dbos().start(() -> node.flows().run("started"), defaults().delay(ofHours(1)));
    enqueue("now", defaults()).result();
    assertThat(List.of(queued.status(), started.status())).containsOnly(WorkflowStatus.DELAYED);
    node.stop();
    node = launch(Jobs.class);
    clock.advanceBy(ofHours(1));
    assertThat(node.dbos().handle(queued.id(), String.class).result()).isEqualTo("queued");
    assertThat(node.dbos().handle(started.id(), String.class).result()).isEqualTo("started");
  }

  @Test
  void deduplicationKeyIsHeldUntilWorkflowFinishes() {
    eventLog.blockAt("run first");
    var first = enqueue("first", REFUSE);
    eventLog.waitForEvent("run first");
    assertThatThrownBy(() -> enqueue("second", REFUSE))
        .isInstanceOfSatisfying(
            DuplicateWorkflowException.class,
            error -> assertThat(error.workflowId()).isEqualTo(first.id()));
    assertThat(enqueue("third", RETURN_EXISTING).id()).isEqualTo(first.id());
    assertRejected(
        () -> node.workQueue().enqueue(node.flows()::receiveMessage, RETURN_EXISTING),
        "deduplication key 'k'");
    node.otherQueue().enqueue(() -> node.flows().run("other queue"), REFUSE).result();
    eventLog.release("run first");
    first.result();
    assertThat(enqueue("fourth", REFUSE).result()).isEqualTo("fourth");
    assertThat(sql.queryLong("SELECT count(*) FROM workflow")).isEqualTo(3);
  }

  @Test
  void cancelReleasesDeduplicationKey() {
    var first = enqueue("first", REFUSE.delay(ofHours(1)));
    first.cancel();
    assertThatThrownBy(first::result).isInstanceOf(WorkflowCancelledException.class);
    assertThat(enqueue("second", REFUSE).result()).isEqualTo("second");
  }

  @Test
  void concurrentCallersCreateOneWorkflow() throws Exception {
    List<Node<Jobs>> nodes = List.of(node, launch(Jobs.class));
    node.workQueue().pause();
    ExecutorService callers = Executors.newFixedThreadPool(8);
    closeAfterTest(callers::shutdown);
    for (WorkflowOptions options : List.of(RETURN_EXISTING, DEBOUNCE)) {
      List<Callable<String>> calls = new ArrayList<>();
      for (int i = 0; i < 24; i++) {
        Node<Jobs> callerNode = nodes.get(i % 2);
        calls.add(() ->
            callerNode
                .workQueue()
                .enqueue(() -> callerNode.flows().run("concurrent"), options)
                .id());
      }
      Set<String> ids = new HashSet<>();
      for (Future<String> call : callers.invokeAll(calls)) {
        ids.add(call.get());
      }
      assertThat(ids).hasSize(1);
    }
    assertThat(sql.queryLong("SELECT count(*) FROM workflow")).isEqualTo(2);
  }

  @Test
  void debounceWaitsForDelayAndUsesLastArguments() {
    var first = enqueue("1", DEBOUNCE);
    clock.advanceBy(ofHours(1));
    assertThat(enqueue("2", DEBOUNCE).id()).isEqualTo(first.id());
    var sentinel = enqueue("sentinel", defaults().delay(ofMinutes(80)));
    clock.advanceBy(ofMinutes(90));
    sentinel.result();
    assertThat(first.status()).isEqualTo(WorkflowStatus.DELAYED);

    eventLog.blockAt("run 2");
    clock.advanceBy(ofMinutes(30));
    eventLog.waitForEvent("run 2");
    assertThat(enqueue("3", DEBOUNCE).id()).isNotEqualTo(first.id());
    eventLog.release("run 2");
    assertThat(first.result()).isEqualTo("2");
  }

  @Test
  void debounceEndsAtMaxDelay() {
    var first = enqueue("0", DEBOUNCE);
    for (int hour = 1; hour < 5; hour++) {
      clock.advanceBy(ofHours(1));
      assertThat(enqueue("" + hour, DEBOUNCE).id()).isEqualTo(first.id());
    }
    clock.advanceBy(ofHours(1));
    assertThat(first.result()).isEqualTo("4");
  }

  @Test
  void debounceMergesOnlyCallsOfSameWorkflow() {
    assertThat(node.workQueue().enqueue(node.flows()::receiveMessage, DEBOUNCE).id())
        .isNotEqualTo(enqueue("run", DEBOUNCE).id());
  }

  @Test
  void invalidOptionsAreRejected() {
    Duration second = ofSeconds(1);
    assertRejected(() -> DEBOUNCE.delay(second), "delay and debounce");
    assertRejected(() -> defaults().delay(second).debounce("k", second, second), "delay and");
    assertRejected(() -> DEBOUNCE.deduplicate("k", OnDuplicate.REFUSE), "deduplicate and debounce");
    assertRejected(() -> REFUSE.debounce("k", second, second), "deduplicate and debounce");
    assertRejected(() -> id("a").debounce("k", second, second), "id and debounce");
    assertRejected(
        () -> defaults().debounce("k", ofHours(1), second),
        "maxDelay (PT1S) must be >= delay (PT1H)");
    assertRejected(() -> defaults().debounce("k", Duration.ZERO, second), "delay must be positive");
    assertRejected(() -> defaults().delay(ofSeconds(-1)), "delay", "zero or positive");
    assertRejected(() -> defaults().key(""), "key", "empty");
    assertRejected(
        () -> defaults().deduplicate("k".repeat(1025), OnDuplicate.REFUSE), "1024 bytes");
  }

  private WorkflowHandle<String> enqueue(String label, WorkflowOptions options) {
    return node.workQueue().enqueue(() -> node.flows().run(label), options);
  }
}
