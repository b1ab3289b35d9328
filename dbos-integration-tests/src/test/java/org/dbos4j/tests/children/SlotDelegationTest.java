package org.dbos4j.tests.children;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowStatus.ENQUEUED;
import static org.dbos4j.WorkflowStatus.WAITING;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.dbos4j.Durable;
import org.dbos4j.ResultTimeoutException;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.InMemoryAndSuspended;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

/// A workflow that waits for a child delegates its concurrency slot to its descendants.
class SlotDelegationTest extends TestCluster {
  static class Flows extends BaseFlows {
    private final AtomicInteger runningCount = new AtomicInteger();
    final AtomicInteger maxRunningCount = new AtomicInteger();

    @Step
    void runStep(String name) throws InterruptedException {
      maxRunningCount.accumulateAndGet(runningCount.incrementAndGet(), Math::max);
      eventLog.record(name);
      Thread.sleep(2); // Gives a concurrent step time to overlap.
      runningCount.decrementAndGet();
    }

    /// Runs a step on the limited queue before and after each of two children. Returns the number
    /// of workflows in the tree.
    @Workflow
    int runTree(String name, int depth, boolean indirect) throws InterruptedException {
      runStep(name);
      int size = 1;
      if (depth > 0 && indirect) {
        size += unlimitedQueue.enqueue(() -> runIntermediate(name, depth)).result();
        runStep(name);
      } else if (depth > 0) {
        var children =
            serialQueue.enqueueAll(
                List.of("l", "r"), side -> runTree(name + side, depth - 1, false));
        for (var child : Durable.asCompleted(children)) {
          size += child.result();
          runStep(name);
        }
      }
      return size;
    }

    @Workflow
    int runIntermediate(String name, int depth) {
      return serialQueue
          .enqueueAll(List.of("l", "r"), side -> runTree(name + side, depth - 1, true))
          .stream()
          .mapToInt(WorkflowHandle::result)
          .sum();
    }

    @Workflow
    int runNested(int depth) {
      return depth == 0 ? 0 : 1 + singleWorkerQueue.enqueue(() -> runNested(depth - 1)).result();
    }

    @Workflow
    void runChild() {
      Durable.onFailure(() -> runBlockingStep("child compensating"));
      Durable.onFailure(() -> runRecordedStep("child compensation"));
      runRecordedStep("child");
      receiveGoMessage();
    }

    @Workflow
    void delegateToChild() {
      Durable.onFailure(() -> runRecordedStep("parent compensation"));
      serialQueue.enqueue(this::runChild, WorkflowOptions.id("child")).result();
      runRecordedStep("parent");
    }

    @Workflow
    void runUnrelated() {
      runRecordedStep("unrelated");
    }

    @Workflow
    String announceAndReceive() {
      Durable.setEvent("ready", true);
      return receiveGoMessage();
    }

    @Workflow
    String sendToChild() {
      String child = serialQueue.enqueue(this::announceAndReceive).id();
      Durable.getEvent(child, "ready", Boolean.class, ofDays(1));
      Durable.send(child, "go", "hello");
      return dbos.handle(child, String.class).result();
    }

    @Workflow
    String cancelSlowChild() {
      WorkflowHandle<String> child = serialQueue.enqueue(this::announceAndReceive);
      Durable.getEvent(child.id(), "ready", Boolean.class, ofDays(1));
      try {
        return child.result(ofMillis(20));
      } catch (ResultTimeoutException _) {
        child.cancel();
        return Durable.step("status", String.class, () -> child.status().name());
      }
    }

    @Workflow
    int awaitChildrenOnTwoQueues() {
      WorkflowHandle<String> otherQueueChild = unlimitedQueue.enqueue(this::announceAndReceive);
      List<WorkflowHandle<?>> children =
          List.of(otherQueueChild, serialQueue.enqueue(this::runUnrelated));
      int firstIndex = children.indexOf(Durable.asCompleted(children).iterator().next());
      Durable.send(otherQueueChild.id(), "go", "go");
      return firstIndex;
    }

    @Workflow
    void awaitWorkflow(String id) {
      dbos.handle(id, Void.class).result();
    }
  }

  private Flows flows;

  @InMemoryAndSuspended
  void workflowTreesRunOneAtATimeAndAheadOfQueue(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    var roots =
        flows.serialQueue.enqueueAll(
            List.of("a", "b", "c"), name -> flows.runTree(name, 2, name.equals("b")));
    assertThat(roots).allSatisfy(root -> assertThat(root.result()).isEqualTo(7));
    assertThat(flows.maxRunningCount).hasValue(1);
    assertThat(eventLog.getEvents().stream().map(name -> name.charAt(0)).toList()).isSorted();
  }

  @Test
  void concurrencyOfTwoIsNeverExceeded() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    flows.serialQueue.changeLimits(limits -> limits.concurrency(2));
    var roots = flows.serialQueue.enqueueAll(range(4), n -> flows.runTree("t" + n, 2, n % 2 == 0));
    assertThat(roots).allSatisfy(root -> assertThat(root.result()).isEqualTo(7));
    assertThat(flows.maxRunningCount.get()).isBetween(1, 2);
  }

  @Test
  void waitingParentReleasesWorkerPermit() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    assertThat(flows.singleWorkerQueue.enqueue(() -> flows.runNested(4)).result()).isEqualTo(4);
  }

  @Test
  void delegatedSlotSurvivesRestartAndIsLimitedToDescendants() {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    flows.serialQueue.enqueue(flows::delegateToChild);
    String unrelated = flows.serialQueue.enqueue(flows::runUnrelated).id();
    waitForStatus("child", WAITING);
    flows = restart(Flows.class).flows();
    assertThat(dbos.handle(unrelated, Void.class).status()).isEqualTo(ENQUEUED);
    dbos.send("child", "go", "go");
    dbos.handle(unrelated, Void.class).result();
    assertThat(eventLog.getEvents()).containsExactly("child", "parent", "unrelated");
  }

  @InMemoryAndSuspended
  void cancelledDelegatorCompensatesOnlyAfterSlotIsReturned(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    var delegator = flows.serialQueue.enqueue(flows::delegateToChild);
    var unrelated = flows.serialQueue.enqueue(flows::runUnrelated);
    eventLog.waitForSignal("child");
    delegator.cancel();
    eventLog.waitForSignal("child compensating");
    assertThatThrownBy(() -> delegator.result(ofMillis(100)))
        .isInstanceOf(ResultTimeoutException.class);
    eventLog.release("child compensating");
    unrelated.result();
    assertThat(eventLog.getEvents())
        .containsExactly("child", "child compensation", "parent compensation", "unrelated");
  }

  @InMemoryAndSuspended
  void everyWaitOnChildDelegatesSlotAndAllowsMessaging(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    assertThat(flows.serialQueue.enqueue(flows::sendToChild).result()).isEqualTo("hello");
    assertThat(flows.serialQueue.enqueue(flows::cancelSlowChild).result()).isEqualTo("CANCELLED");
    assertThat(flows.serialQueue.enqueue(flows::awaitChildrenOnTwoQueues).result()).isEqualTo(1);
  }

  @Test
  void waitOnUnrelatedWorkflowDelegatesNoSlot() {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    flows.serialQueue.pause();
    var holder = flows.serialQueue.enqueue(() -> flows.awaitWorkflow("unrelated"));
    var unrelated = flows.serialQueue.enqueue(flows::runUnrelated, WorkflowOptions.id("unrelated"));
    flows.serialQueue.resume();
    waitForStatus(holder.id(), WAITING);
    assertThatThrownBy(() -> unrelated.result(ofMillis(200)))
        .isInstanceOf(ResultTimeoutException.class);
    holder.cancel();
    unrelated.result();
  }
}
