package org.dbos4j.tests.execution;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowCancelledException;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowOptions.OnDuplicate;
import org.dbos4j.WorkflowTimeoutException;
import org.dbos4j.tests.support.Polling;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/// Exercises each feature twice: with waits in memory, and with every wait suspending its workflow.

@ParameterizedClass
@ValueSource(ints = {1000, 1})
class FeatureSmokeTest extends TestCluster {
  static class Flows {
    final List<String> log = new CopyOnWriteArrayList<>();
    Queue serialQueue;

    @Step(maxAttempts = 3, delayMillis = 20)
    int incrementOnThirdAttempt(int n) throws IOException {
      log.add("flaky");
      if (log.size() < 3) {
        throw new IOException("not yet");
      }
      return n + 1;
    }

    @Step
    int doubleValue(int n) {
      return 2 * n;
    }

    @Workflow
    int retryThenDouble(int n) throws IOException {
      return doubleValue(incrementOnThirdAttempt(n));
    }

    @Workflow
    int runLeaf(int n) {
      return doubleValue(n);
    }

    @Workflow
    String exchangeMessages() {
      Durable.setEvent("ready", true);
      Durable.sleep(ofMillis(30));
      String name = Durable.recv("name", String.class, ofSeconds(10)).orElseThrow();
      Durable.writeStream("out", "hello");
      Durable.step("more", () -> Durable.writeStream("out", name));
      return name + Durable.recv("name", String.class, ofMillis(20)).isPresent();
    }

    @Workflow
    int runChildren() {
      int sum = runLeaf(1) + Durable.async(() -> doubleValue(5)).result();
      for (var child :
          Durable.asCompleted(serialQueue.enqueueAll(List.of(10, 20, 30), this::runLeaf))) {
        sum += child.result();
      }
      return sum;
    }

    @Workflow
    int runChildrenViaOtherQueue() {
      return runChildren();
    }

    @Workflow
    void runSaga() {
      Durable.onFailure("release", () -> log.add("released"));
      Durable.setEvent("ready", true);
      Durable.sleep(ofSeconds(100));
    }

    @Workflow
    int countDown(int n) {
      return n == 0 ? doubleValue(21) : Durable.continueAsNew(() -> countDown(n - 1));
    }
  }

  @Parameter int maxLoadedWorkflows;

  private Flows flows;
  private Queue unlimitedQueue;
  private Queue keyedQueue;

  @BeforeEach
  void launchNode() {
    flows =
        launch(
            database
                .config("smoke")
                .maxLoadedWorkflows(maxLoadedWorkflows)
                .outcomePollInterval(Polling.FALLBACK_INTERVAL),
            this::registerFlows);
  }

  private Flows registerFlows(DBOS instance) {
    Flows registered = instance.register(Flows.class);
    registered.serialQueue = instance.queue("single").concurrency(1).register();
    unlimitedQueue = instance.queue("plain").register();
    keyedQueue = instance.queue("keyed").keyConcurrency(1).rate(10, ofMillis(100)).register();
    return registered;
  }

  @Test
  void retriesFailedStep() throws IOException {
    assertThat(flows.retryThenDouble(1)).isEqualTo(4);
  }

  @Test
  void runsWorkflowsOnEachQueueType() {
    List<Integer> items = range(30);
    for (Queue queue : List.of(unlimitedQueue, flows.serialQueue, keyedQueue)) {
      var handles = new ArrayList<>(queue.enqueueAll(items, flows::runLeaf));
      handles.addAll(
          queue.enqueueAll(
              items, flows::runLeaf, n -> WorkflowOptions.defaults().key("k" + n % 7)));
      assertThat(handles.stream().mapToInt(WorkflowHandle::result).sum()).isEqualTo(1740);
    }
    assertThat(
            unlimitedQueue
                .enqueueAsync(() -> flows.runLeaf(4))
                .thenCompose(WorkflowHandle::resultAsync)
                .join())
        .isEqualTo(8);
  }

  @Test
  void exchangesMessagesEventsAndStreams() {
    WorkflowHandle<String> handle = dbos.start(flows::exchangeMessages, WorkflowOptions.id("talk"));
    assertThat(dbos.getEvent("talk", "ready", Boolean.class, ofSeconds(10))).contains(true);
    dbos.send("talk", "name", 7);
    dbos.send("talk", "name", "you");
    assertThat(dbos.readStream("talk", "out", String.class)).containsExactly("hello", "you");
    assertThat(handle.result()).isEqualTo("youfalse");
  }

  @Test
  void ancestorDelegatesConcurrencySlotToDescendants() {
    assertThat(flows.serialQueue.enqueue(flows::runChildren).result()).isEqualTo(132);
    assertThat(flows.serialQueue.enqueue(flows::runChildrenViaOtherQueue).result()).isEqualTo(132);
  }

  @Test
  void cancellationAndTimeoutRunCompensations() {
    WorkflowHandle<Void> cancelled = dbos.start(flows::runSaga);
    assertThat(dbos.getEvent(cancelled.id(), "ready", Boolean.class, ofSeconds(10))).isPresent();
    cancelled.cancel();
    assertThatThrownBy(cancelled::result).isInstanceOf(WorkflowCancelledException.class);
    var timedOut =
        unlimitedQueue.enqueue(flows::runSaga, WorkflowOptions.defaults().timeout(ofMillis(100)));
    assertThatThrownBy(timedOut::result).isInstanceOf(WorkflowTimeoutException.class);
    assertThat(flows.log).containsExactly("released", "released");
  }

  @Test
  void continuesAsNew() {
    assertThat(flows.countDown(3)).isEqualTo(42);
  }

  @Test
  void delaysDeduplicatesAndDebounces() {
    WorkflowOptions deduplicateOptions =
        WorkflowOptions.defaults()
            .delay(ofMillis(500))
            .deduplicate("k", OnDuplicate.RETURN_EXISTING);
    var first =
        unlimitedQueue.enqueue(() -> flows.runLeaf(1), deduplicateOptions.attribute("a", "b"));
    assertThat(unlimitedQueue.enqueue(() -> flows.runLeaf(2), deduplicateOptions).id())
        .isEqualTo(first.id());
    WorkflowOptions debounceOptions =
        WorkflowOptions.defaults().debounce("k", ofMillis(500), ofSeconds(5));
    var debounced = unlimitedQueue.enqueue(() -> flows.runLeaf(1), debounceOptions);
    unlimitedQueue.enqueue(() -> flows.runLeaf(2), debounceOptions);
    assertThat(List.of(first.result(), debounced.result())).containsExactly(2, 4);
  }

  @Test
  void clientEnqueuesInItsOwnTransaction() throws Exception {
    try (DBOSClient client = new DBOSClient(database.clientConfig());
        var connection = database.connect()) {
      connection.setAutoCommit(false);
      WorkflowOptions options =
          WorkflowOptions.id("t").message("name", "me").connection(connection);
      var handle = client.enqueue(options, "plain", "Flows.exchangeMessages", String.class);
      connection.commit();
      assertThat(handle.result()).isEqualTo("mefalse");
    }
  }
}
