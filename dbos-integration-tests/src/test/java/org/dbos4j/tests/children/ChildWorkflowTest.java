package org.dbos4j.tests.children;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.WorkflowStatus.WAITING;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.dbos4j.Durable;
import org.dbos4j.ResultTimeoutException;
import org.dbos4j.TypeToken;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowException;
import org.dbos4j.WorkflowFailedException;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.BeforeLastWriteListener;
import org.dbos4j.tests.support.InMemoryAndSuspended;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChildWorkflowTest extends TestCluster {
  enum ChildOutcome {
    SUCCESS("finished"),
    ERROR("WorkflowFailedException"),
    CANCELLED("WorkflowCancelledException"),
    TIMED_OUT("WorkflowTimeoutException"),
    HALTED("WorkflowHaltedException"),
    DELETED("WorkflowNotFoundException");

    final String expectedParentResult;

    ChildOutcome(String expectedParentResult) {
      this.expectedParentResult = expectedParentResult;
    }
  }

  static class Flows extends BaseFlows {
    @Workflow
    int square(int n) {
      runRecordedStep("square " + n);
      return n * n;
    }

    @Workflow
    int fail() throws IOException {
      throw new IOException("no luck");
    }

    @Workflow
    List<String> startChildren() {
      List<WorkflowHandle<Integer>> children = new ArrayList<>();
      children.add(Durable.start(() -> square(1)));
      children.add(unlimitedQueue.enqueue(() -> square(2)));
      children.addAll(unlimitedQueue.enqueueAll(List.of(3, 4), this::square));
      children.add(dbos.start(() -> square(5), WorkflowOptions.id("explicit")));
      eventLog.blockUntilReleased("started");
      List<String> results = new ArrayList<>();
      children.forEach(child -> results.add(child.id() + "=" + child.result()));
      results.add("direct=" + square(6));
      return results;
    }

    @Workflow
    List<String> catchFailures() {
      List<String> caught = new ArrayList<>();
      try {
        fail();
      } catch (IOException e) {
        caught.add(e.getMessage());
      }
      try {
        Durable.start(this::fail).result();
      } catch (WorkflowFailedException e) {
        caught.add(e.getCause().toString());
      }
      Durable.sleep(ofMillis(20));
      return caught;
    }

    @Workflow
    String finishOrFailOnMessage() {
      runRecordedStep(
          eventLog.isSignalSet("changed " + Durable.workflowId()) ? "new step" : "old step");
      if (receiveGoMessage().equals("fail")) {
        throw new IllegalStateException("failure requested by message");
      }
      return "finished";
    }

    @Workflow
    String awaitChildOutcome(String childId, Duration timeout) {
      try {
        return singleWorkerQueue
            .enqueue(this::finishOrFailOnMessage, WorkflowOptions.id(childId).timeout(timeout))
            .result();
      } catch (WorkflowException e) {
        return e.getClass().getSimpleName();
      }
    }

    @Workflow
    int fanOut(int count) {
      int sum = 0;
      for (var child :
          Durable.asCompleted(unlimitedQueue.enqueueAll(range(count), this::identity))) {
        sum += child.result();
      }
      return sum;
    }

    @Workflow
    int identity(int n) {
      return n;
    }

    @Workflow
    String receiveOneMessage() {
      return receiveGoMessage();
    }

    @Workflow
    List<String> collectInCompletionOrder(List<String> ids) {
      List<String> order = new ArrayList<>();
      for (var child :
          Durable.asCompleted(
              unlimitedQueue.enqueueAll(ids, _ -> receiveOneMessage(), WorkflowOptions::id))) {
        order.add(child.result());
        runRecordedStep("completed " + child.id());
      }
      receiveGoMessage();
      return order;
    }

    @Workflow
    String timeOutOnChildResult() {
      WorkflowHandle<String> child = Durable.start(this::receiveOneMessage);
      try {
        return child.result(ofMillis(30));
      } catch (ResultTimeoutException _) {
        boolean wasFinished = child.status().isFinished();
        Durable.send(child.id(), "go", "late");
        return wasFinished + " " + child.result();
      }
    }
  }

  private Flows flows;

  @Test
  void childIdsDeriveFromParentIdSoReplayFindsSameChildren() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    var parent = dbos.start(flows::startChildren, WorkflowOptions.id("p"));
    eventLog.waitForSignal("started");
    assertThat(tables.revokeClaim("p")).isTrue();
    eventLog.release("started");
    assertThat(parent.result())
        .containsExactly("p-0=1", "p-1=4", "p-2-0=9", "p-2-1=16", "explicit=25", "direct=36");
    assertThat(eventLog.getEvents()).hasSize(6).doesNotHaveDuplicates();
    assertThat(sql.queryStrings("SELECT id FROM workflow WHERE parent_id IS NOT NULL")).hasSize(6);
  }

  @Test
  void unrelatedWorkflowWithDerivedIdIsNotTreatedAsChild() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    assertThat(dbos.start(() -> flows.identity(100), WorkflowOptions.id("p-0-1")).result())
        .isEqualTo(100);
    assertThat(dbos.start(() -> flows.fanOut(3), WorkflowOptions.id("p")).result()).isEqualTo(3);
    assertThat(dbos.start(() -> flows.fanOut(3), WorkflowOptions.id("x".repeat(1024))).result())
        .isEqualTo(3);
  }

  @InMemoryAndSuspended
  void childFailuresAndResultTimeoutsReplay(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    assertThat(flows.catchFailures()).containsExactly("no luck", "java.io.IOException: no luck");
    assertThat(flows.timeOutOnChildResult()).isEqualTo("false late");
  }

  @ParameterizedTest
  @EnumSource
  void suspendedParentResumesOnEveryChildOutcome(ChildOutcome outcome) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    var parent = dbos.start(() -> flows.awaitChildOutcome("child", ofDays(1).dividedBy(2)));
    waitForStatus("child", WAITING);
    waitForStatus(parent.id(), WAITING);
    switch (outcome) {
      case SUCCESS -> dbos.send("child", "go", "finish");
      case ERROR -> dbos.send("child", "go", "fail");
      case CANCELLED -> dbos.handle("child", String.class).cancel();
      case TIMED_OUT -> flows = restartAfter(Flows.class, Duration.ofHours(13)).flows();
      case DELETED -> dbos.workflows().delete("child");
      case HALTED -> {
        eventLog.setSignal("changed child");
        dbos.send("child", "go", "finish");
      }
    }
    assertThat(dbos.handle(parent.id(), String.class).result())
        .isEqualTo(outcome.expectedParentResult);
  }

  @Test
  void childThatFinishesWhileParentSuspendsResumesIt() {
    var listener =
        new BeforeLastWriteListener(
            WAITING,
            id -> {
              if (id.equals("parent")) {
                dbos.send("child", "go", "go");
                dbos.handle("child", String.class).result();
              }
            });
    flows = launch(Flows.class, newNotifyOnlyConfig(), listener).flows();
    var parent =
        flows.singleWorkerQueue.enqueue(
            () -> flows.collectInCompletionOrder(List.of("child")),
            WorkflowOptions.id("parent").message("go", "go"));
    assertThat(parent.result()).containsExactly("go");
  }

  @InMemoryAndSuspended
  void enqueueAllUsesOneCommit(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    assertThat(flows.fanOut(40)).isEqualTo(780);
    assertThat(sql.queryStrings("SELECT DISTINCT xmin FROM workflow WHERE parent_id IS NOT NULL"))
        .hasSize(1);
    assertThat(flows.fanOut(0)).isZero();
  }

  @InMemoryAndSuspended
  void asCompletedYieldsInCompletionOrderAndReplaysIt(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    String parent = dbos.start(() -> flows.collectInCompletionOrder(List.of("a", "b", "c"))).id();
    waitUntil("the children exist", () -> sql.queryStrings("SELECT id FROM workflow").size() == 4);
    for (String child : List.of("c", "a", "b")) {
      dbos.send(child, "go", child);
      eventLog.waitForSignal("completed " + child);
    }
    flows = restart(Flows.class).flows();
    dbos.send(parent, "go", "go");
    assertThat(dbos.handle(parent, new TypeToken<List<String>>() {}).result())
        .containsExactly("c", "a", "b");
  }
}
