package org.dbos4j.tests.messaging;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowStatus.WAITING;

import java.time.Duration;
import java.util.List;
import org.dbos4j.Durable;
import org.dbos4j.TypeToken;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.BeforeLastWriteListener;
import org.dbos4j.tests.support.InMemoryAndSuspended;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class EventsTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    void reportProgress() {
      receiveGoMessage();
      Durable.setEvent("done", List.of(1));
      receiveGoMessage();
      Durable.step("more", () -> Durable.setEvent("done", List.of(1, 2)));
    }

    @Workflow
    List<List<Integer>> readTwice(String writerId) {
      List<Integer> first =
          Durable.getEvent(writerId, "done", INTEGER_LIST, ofDays(1)).orElseThrow();
      runRecordedStep("read");
      receiveGoMessage();
      return List.of(first, dbos.getEvent(writerId, "done", INTEGER_LIST, ZERO).orElseThrow());
    }

    @Workflow
    String readEvent(String writerId, String key, Duration timeout) {
      try {
        return Durable.getEvent(writerId, key, String.class, timeout).orElse("empty");
      } catch (WorkflowNotFoundException _) {
        return "unknown";
      }
    }

    @Workflow
    void setEventOnce() {
      runBlockingStep("before setting");
      Durable.setEvent("key", "set");
      eventLog.setSignal("set");
      receiveGoMessage();
    }
  }

  private static final TypeToken<List<Integer>> INTEGER_LIST = new TypeToken<>() {};

  private Flows flows;

  @InMemoryAndSuspended
  void readerReceivesFirstValueReplaysItAndLaterReadsLatestValue(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    var writer = dbos.start(flows::reportProgress);
    String reader = dbos.start(() -> flows.readTwice(writer.id())).id();
    assertThat(dbos.getEvent(writer.id(), "done", INTEGER_LIST, ofMillis(30))).isEmpty();
    dbos.send(writer.id(), "go", "go");
    assertThat(dbos.getEvent(writer.id(), "done", INTEGER_LIST, ofDays(1))).contains(List.of(1));
    eventLog.waitForSignal("read");
    dbos.send(writer.id(), "go", "go");
    writer.result();

    flows = restart(Flows.class).flows();
    assertThat(dbos.getEvent(writer.id(), "done", INTEGER_LIST, ZERO)).contains(List.of(1, 2));
    dbos.send(reader, "go", "go");
    assertThat(dbos.handle(reader, new TypeToken<List<List<Integer>>>() {}).result())
        .containsExactly(List.of(1), List.of(1, 2));
  }

  @InMemoryAndSuspended
  void getEventReturnsEmptyOnTimeoutOrWhenWriterFinishes(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    var writer = dbos.start(flows::reportProgress);
    var waitingReader = dbos.start(() -> flows.readEvent(writer.id(), "never", ofDays(1)));
    assertThat(flows.readEvent(writer.id(), "never", ofMillis(30))).isEqualTo("empty");
    assertThat(waitingReader.status().isFinished()).isFalse();
    writer.cancel();
    assertThat(waitingReader.result()).isEqualTo("empty");
    assertThat(dbos.getEvent(writer.id(), "never", String.class, ofDays(1))).isEmpty();

    assertThat(flows.readEvent("nobody", "key", ofDays(1))).isEqualTo("unknown");
    assertThatThrownBy(() -> dbos.getEvent("nobody", "key", String.class, ofDays(1)))
        .isInstanceOf(WorkflowNotFoundException.class);
  }

  @Test
  void eventSetWhileReaderSuspendsIsRead() {
    var listener =
        new BeforeLastWriteListener(
            WAITING,
            _ -> {
              eventLog.release("before setting");
              eventLog.waitForSignal("set");
            });
    flows = launch(Flows.class, newNotifyOnlyConfig(), listener).flows();
    var writer = dbos.start(flows::setEventOnce);
    assertThat(
            flows
                .singleWorkerQueue
                .enqueue(() -> flows.readEvent(writer.id(), "key", ofDays(1)))
                .result())
        .isEqualTo("set");
  }
}
