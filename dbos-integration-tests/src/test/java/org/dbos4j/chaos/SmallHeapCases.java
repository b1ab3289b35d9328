package org.dbos4j.chaos;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.SerializationException;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Input that exceeds a limit is rejected with a message that states the limit, and other workflows
/// are unaffected. [InputLimitsTest] runs this class in a JVM with a small heap.
@WithPostgres
@Timeout(120)
class SmallHeapCases {
  private static final String MEBIBYTE = "x".repeat(1 << 20);

  record Node(Node next) {}

  static class LimitWorkflows {
    @Workflow
    int countParts(List<String> parts) {
      return parts.size();
    }

    @Workflow
    int produceValue(int mebibytes) {
      return Durable.step(
              "produce", String[].class, () -> createParts(mebibytes).toArray(String[]::new))
          .length;
    }

    @Workflow
    Node buildNestedValue(int depth) {
      return createChain(depth);
    }

    @Workflow
    void makeDurableCalls(int callCount) {
      for (int i = 0; i < callCount; i++) {
        var _ = Durable.now();
      }
    }

    /// The sleep suspends the workflow, so it replays a history larger than the heap.
    @Workflow
    int buildLargeHistory(int mebibytes) {
      for (int i = 0; i < mebibytes; i++) {
        var _ = Durable.step("part", String.class, () -> MEBIBYTE);
      }
      Durable.sleep(ofSeconds(2));
      return mebibytes;
    }
  }

  private DBOS dbos;
  private LimitWorkflows workflows;
  private Queue queue;

  @BeforeEach
  void launch(TestDatabase database) {
    dbos = new DBOS(database.config("limits").build());
    workflows = dbos.register(LimitWorkflows.class);
    queue = dbos.queue("queue").register();
    dbos.launch();
  }

  @AfterEach
  void assertOtherWorkflowsStillRun() {
    try (DBOS _ = dbos) {
      assertThat(workflows.produceValue(1)).isEqualTo(1);
    }
  }

  @Test
  void valueOfOneGibibyteIsRejected() {
    String limit = "limit of 67,108,864 bytes";
    assertThatThrownBy(() -> workflows.countParts(createParts(1024))).hasMessageContaining(limit);
    assertThatThrownBy(() -> dbos.send("id", "topic", createParts(1024)))
        .hasMessageContaining(limit);
    assertThatThrownBy(() -> workflows.produceValue(1024)).hasMessageContaining(limit);
  }

  @Test
  void deeplyNestedValueIsRejected() {
    assertThat(workflows.buildNestedValue(900)).isNotNull();
    assertThatThrownBy(() -> workflows.buildNestedValue(100_000))
        .isInstanceOf(SerializationException.class)
        .hasMessageMatching("(?s).*1,?000.*");
  }

  @Test
  void moreThanOneMillionCallsAreRejected() {
    assertThatThrownBy(() -> workflows.makeDurableCalls(1_000_001))
        .hasMessageContaining("limit of 1,000,000");
  }

  @Test
  void backlogMayExceedHeap() {
    queue.pause();
    List<CompletableFuture<WorkflowHandle<Integer>>> enqueued = new ArrayList<>();
    while (enqueued.size() < 250) {
      enqueued.add(queue.enqueueAsync(() -> workflows.countParts(createParts(1))));
    }
    enqueued.forEach(CompletableFuture::join);
    queue.resume();
    assertThat(enqueued).allMatch(handle -> handle.join().result() == 1);
  }

  @Test
  void historyMayExceedHeap() {
    assertThat(workflows.buildLargeHistory(200)).isEqualTo(200);
  }

  private static List<String> createParts(int mebibytes) {
    return Collections.nCopies(mebibytes, MEBIBYTE);
  }

  private static Node createChain(int depth) {
    Node node = null;
    for (int i = 0; i < depth; i++) {
      node = new Node(node);
    }
    return node;
  }
}
