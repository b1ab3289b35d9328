package org.dbos4j.tests.execution;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.id;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.dbos4j.DBOS;
import org.dbos4j.DuplicateWorkflowException;
import org.dbos4j.ResultTimeoutException;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class IdentityTest extends TestCluster {
  static class Flows {
    private final EventLog eventLog;

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Step
    String generateToken(String name) {
      eventLog.record(name);
      return UUID.randomUUID().toString();
    }

    @Workflow
    String generateTwoTokens() {
      return generateToken("first") + generateToken("second");
    }

    @Workflow
    String echoText(String text) {
      var _ = generateToken(text);
      return text;
    }
  }

  @Test
  void concurrentStartsOfSameIdOnTwoInstancesRunOneWorkflow() throws Exception {
    var nodes = List.of(launch(Flows.class), launch(Flows.class));
    CyclicBarrier barrier = new CyclicBarrier(20);
    ExecutorService callers = Executors.newFixedThreadPool(20);
    closeAfterTest(callers::shutdownNow);
    for (int iteration = 1; iteration <= 5; iteration++) {
      WorkflowOptions sameId = id("order-" + iteration);
      List<Future<String>> calls = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        var node = nodes.get(i % 2);
        boolean isDirectStart = i % 4 < 2;
        calls.add(
            callers.submit(() -> {
              barrier.await();
              return isDirectStart
                  ? node.dbos().start(node.flows()::generateTwoTokens, sameId).result()
                  : node.workQueue().enqueue(node.flows()::generateTwoTokens, sameId).result();
            }));
      }
      Set<String> results = new HashSet<>();
      for (Future<String> call : calls) {
        results.add(call.get());
      }
      assertThat(results).hasSize(1);
      assertThat(eventLog.getEvents()).hasSize(2 * iteration);
    }
  }

  @Test
  void existingIdRunsNothingAndIsRejectedForDifferentWorkflowName() {
    var node = launch(Flows.class);
    Flows flows = node.flows();
    assertThat(node.dbos().start(() -> flows.echoText("one"), id("a")).result()).isEqualTo("one");
    assertThat(node.dbos().start(() -> flows.echoText("two"), id("a")).result()).isEqualTo("one");
    assertThatThrownBy(() -> node.workQueue().enqueue(flows::generateTwoTokens, id("a")))
        .isInstanceOf(DuplicateWorkflowException.class)
        .hasMessageContainingAll("'a'", "another name");
    assertThat(eventLog.getEvents()).containsExactly("one");
  }

  @Test
  void applicationsInSameSchemaAreIsolated() {
    var ownNode = launch(Flows.class, newConfig().listenQueues(List.of()));
    var handle = ownNode.workQueue().enqueue(() -> ownNode.flows().echoText("ours"), id("a"));
    var otherAppNode = launch(Flows.class, newConfig().appName("others"));

    assertThat(
            otherAppNode
                .workQueue()
                .enqueue(() -> otherAppNode.flows().echoText("theirs"))
                .result())
        .isEqualTo("theirs");
    assertThat(handle.status()).isEqualTo(WorkflowStatus.ENQUEUED);
    assertThatThrownBy(
            () -> otherAppNode.dbos().start(() -> otherAppNode.flows().echoText("ours"), id("a")))
        .isInstanceOf(DuplicateWorkflowException.class)
        .hasMessageContaining("another application");
    assertThatThrownBy(otherAppNode.dbos().handle("a", String.class)::result)
        .isInstanceOf(WorkflowNotFoundException.class);
  }

  @Test
  void resultFailsForUnknownIdAndCanTimeOutForKnownId() {
    var node = launch(Flows.class, newConfig().outcomePollInterval(LONG_DURATION));
    var unknown = node.dbos().handle("nobody", String.class);
    assertThatThrownBy(unknown::result)
        .isInstanceOf(WorkflowNotFoundException.class)
        .hasMessageContaining("nobody");
    assertThatThrownBy(unknown.resultAsync()::join)
        .hasCauseInstanceOf(WorkflowNotFoundException.class);

    eventLog.blockAt("slow");
    var slow = node.dbos().start(() -> node.flows().echoText("slow"));
    assertThatThrownBy(() -> slow.result(ofMillis(10))).isInstanceOf(ResultTimeoutException.class);
    eventLog.release("slow");
    assertThat(slow.result()).isEqualTo("slow");
  }

  @Test
  void generatedIdsIncreaseMonotonically() {
    var node = launch(Flows.class, newConfig().listenQueues(List.of()));
    assertThat(
            node.workQueue().enqueueAll(range(200), n -> node.flows().echoText("x")).stream()
                .map(WorkflowHandle::id)
                .toList())
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @Test
  void instanceNameSelectsRegisteredObject() {
    EventLog eastEventLog = new EventLog();
    DBOS dbos = closeAfterTest(new DBOS(newConfig().build()));
    Flows eastFlows = dbos.registerNamed("east", Flows.class, eastEventLog);
    dbos.registerNamed("west", Flows.class, eventLog);
    assertThatThrownBy(() -> dbos.registerNamed("west", Flows.class, eventLog))
        .hasMessageContaining("@west' is taken");
    dbos.queue("work").register();
    dbos.launch();

    assertThat(eastFlows.echoText("e")).isEqualTo("e");
    assertThat(openClient().enqueue("work", "Flows.echoText@west", String.class, "w").result())
        .isEqualTo("w");
    assertThat(eastEventLog.getEvents()).containsExactly("e");
    assertThat(eventLog.getEvents()).containsExactly("w");
  }
}
