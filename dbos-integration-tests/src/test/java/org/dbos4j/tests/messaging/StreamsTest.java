package org.dbos4j.tests.messaging;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowStatus.WAITING;

import java.util.Iterator;
import java.util.List;
import org.dbos4j.DBOSClient;
import org.dbos4j.DBOSException;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHaltedException;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.InMemoryAndSuspended;
import org.dbos4j.tests.support.Polling;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class StreamsTest extends TestCluster {
  static class Flows extends BaseFlows {
    /// Writes each message to the stream until `close` arrives, and returns after the next message.
    @Workflow
    String relayMessages() {
      for (String word = receiveGoMessage(); !word.equals("close"); word = receiveGoMessage()) {
        Durable.writeStream("out", word);
      }
      Durable.closeStream("out");
      Durable.closeStream("out");
      receiveGoMessage();
      try {
        Durable.writeStream("out", "too late");
        return "written";
      } catch (DBOSException e) {
        return e.getMessage();
      }
    }

    @Workflow
    void writeAndFail() {
      Durable.writeStream("out", "from the workflow");
      Durable.writeStream("other", "elsewhere");
      Durable.step(
          "generate",
          () -> {
            Durable.writeStream("out", "from a step");
            eventLog.blockUntilReleased("generating");
          });
      throw new IllegalStateException("failed");
    }

    @Workflow
    void writeInParallel(int writerCount, int tokensPerWriter) {
      for (int writer : range(writerCount)) {
        Durable.async(() -> writeTokens(writer * tokensPerWriter, tokensPerWriter));
      }
    }

    @Step
    void writeTokens(int first, int count) {
      for (int i = 0; i < count; i++) {
        Durable.writeStream("out", first + i);
      }
    }

    @Workflow
    void writeLargeItems(int count) {
      for (int i : range(count)) {
        Durable.writeStream("out", String.valueOf(i).repeat(400_000));
      }
    }

    @Workflow
    void writeWithChangedCode() {
      Durable.writeStream(eventLog.isSignalSet("changed") ? "new" : "out", "first");
      receiveGoMessage();
    }
  }

  private Flows flows;

  @InMemoryAndSuspended
  void clientReadsStreamUntilWriterClosesIt(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    var writer = dbos.start(flows::relayMessages);
    DBOSClient client =
        closeAfterTest(
            new DBOSClient(
                database.clientConfig().toBuilder()
                    .useListenNotify(true)
                    .outcomePollInterval(Polling.FALLBACK_INTERVAL)
                    .build()));
    Iterator<String> reader = client.readStream(writer.id(), "out", String.class).iterator();
    for (String word : List.of("a", "b", "c")) {
      client.send(writer.id(), "go", word);
      assertThat(reader.next()).isEqualTo(word);
    }
    client.send(writer.id(), "go", "close");
    assertThat(reader.hasNext()).isFalse();
    assertThat(dbos.readStream(writer.id(), "out", String.class, 1)).containsExactly("b", "c");
    assertThat(dbos.readStream(writer.id(), "out", String.class, 3)).isEmpty();
    assertThat(dbos.readStream(writer.id(), "out", String.class, 99)).isEmpty();

    client.send(writer.id(), "go", "end");
    assertThat(writer.result()).contains("out", "closed");
    assertThat(dbos.readStream(writer.id(), "out", String.class)).containsExactly("a", "b", "c");
  }

  @Test
  void workflowWritesOnceStepWritesPerAttemptAndFailureEndsStream() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    String id = dbos.start(flows::writeAndFail).id();
    eventLog.waitForSignal("generating");
    flows = restart(Flows.class).flows();
    eventLog.release("generating");
    assertThat(dbos.readStream(id, "out", String.class))
        .containsExactly("from the workflow", "from a step", "from a step");
    assertThat(dbos.readStream(id, "other", String.class)).containsExactly("elsewhere");
    assertThat(dbos.readStream(id, "unused", String.class)).isEmpty();
    assertThatThrownBy(() -> dbos.readStream("nobody", "out", String.class))
        .isInstanceOf(WorkflowNotFoundException.class);
    assertThatThrownBy(() -> dbos.readStream(id, "out", String.class, -1))
        .hasMessageContaining("offset");
  }

  @Test
  void parallelWritersLeaveNoGapAndKeepTheirOwnOrder() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    String id = dbos.start(() -> flows.writeInParallel(4, 25)).id();
    List<Integer> actualTokens = dbos.readStream(id, "out", Integer.class).toList();
    assertThat(actualTokens).containsExactlyInAnyOrderElementsOf(range(100));
    for (int writer : range(4)) {
      assertThat(actualTokens.stream().filter(token -> token / 25 == writer).toList()).isSorted();
    }
  }

  @Test
  void streamOfSeveralPagesIsReadCompletely() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    var writer = dbos.start(() -> flows.writeLargeItems(7));
    writer.result();
    assertThat(dbos.readStream(writer.id(), "out", String.class).map(item -> item.charAt(399_999)))
        .containsExactly('0', '1', '2', '3', '4', '5', '6');
  }

  @Test
  void readersFailWhenWriterIsHalted() {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    String id = dbos.start(flows::writeWithChangedCode).id();
    Iterator<String> reader = dbos.readStream(id, "out", String.class).iterator();
    assertThat(reader.next()).isEqualTo("first");
    waitForStatus(id, WAITING);
    eventLog.setSignal("changed");
    dbos.send(id, "go", "go");
    assertThatThrownBy(reader::hasNext).isInstanceOf(WorkflowHaltedException.class);
    assertThatThrownBy(() -> dbos.getEvent(id, "never", String.class, ofDays(1)))
        .isInstanceOf(WorkflowHaltedException.class);
  }
}
