package org.dbos4j.tests.execution;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowStatus.WAITING;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowCancelledException;
import org.dbos4j.WorkflowHaltedException;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.BeforeLastWriteListener;
import org.dbos4j.tests.support.InMemoryAndSuspended;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

/// Tests `continueAsNew`, patches, and the replay of time and random values.
class ContinueAsNewTest extends TestCluster {
  static class Flows extends BaseFlows {
    @Workflow
    List<String> collectWords(List<String> words) {
      String word = receiveGoMessage();
      if (word.equals("end")) {
        return words;
      }
      Durable.writeStream("words", word);
      Durable.setEvent("last", word);
      Durable.step("key", () -> eventLog.record(Durable.idempotencyKey()));
      List<String> nextWords = new ArrayList<>(words);
      nextWords.add(echo(word));
      return Durable.continueAsNew(() -> collectWords(nextWords));
    }

    @Workflow
    String echo(String word) {
      return word;
    }

    @Workflow
    void countDown(String name, int remaining) {
      runRecordedStep(name + remaining);
      if (remaining > 0) {
        Durable.continueAsNew(() -> countDown(name, remaining - 1));
      }
    }

    @Workflow
    String collectVersions(String previousVersions) {
      String versions =
          previousVersions
              + Durable.step("version", String.class, () -> dbos.config().appVersion());
      if (!previousVersions.isEmpty()) {
        return versions;
      }
      Durable.step("pause", unlimitedQueue::pause);
      return Durable.continueAsNew(() -> collectVersions(versions + " "));
    }

    @Workflow
    void continueWithCompensation(boolean isFirstGeneration) {
      Durable.onFailure(() -> runRecordedStep("compensate " + isFirstGeneration));
      Durable.continueAsNew(() -> continueWithCompensation(false));
    }

    @Workflow
    String runPatchedCode() {
      receiveGoMessage();
      String path;
      if (eventLog.isSignalSet("retired")) {
        Durable.retirePatch("fraud check");
        path = "new";
      } else {
        path = eventLog.isSignalSet("patched") && Durable.patch("fraud check") ? "new" : "old";
      }
      runRecordedStep(path + " step of " + Durable.workflowId());
      receiveGoMessage();
      return path;
    }

    @Workflow
    String generateValues() {
      RandomGenerator random = Durable.random();
      String values =
          Durable.now()
              + " "
              + Durable.randomUUID()
              + " "
              + random.nextLong()
              + " "
              + random.nextInt();
      eventLog.record(values);
      receiveGoMessage();
      return values;
    }

    @Workflow
    Instant readClock() {
      return Durable.now();
    }

    @Workflow
    int makeManyCalls(int count) {
      List<UUID> values = new ArrayList<>();
      while (values.size() < count) {
        values.add(Durable.randomUUID());
      }
      int first = Durable.step("hash", Integer.class, values::hashCode);
      receiveGoMessage();
      return values.hashCode() - first;
    }
  }

  private Flows flows;

  @InMemoryAndSuspended
  void continueAsNewKeepsIdMessagesEventsAndStreamsAndClearsHistory(int maxLoaded) {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded)).flows();
    var handle = dbos.start(() -> flows.collectWords(List.of()));
    List.of("a", "b", "c", "end").forEach(word -> dbos.send(handle.id(), "go", word));
    assertThat(handle.result()).containsExactly("a", "b", "c");
    assertThat(dbos.readStream(handle.id(), "words", String.class)).containsExactly("a", "b", "c");
    assertThat(dbos.getEvent(handle.id(), "last", String.class, ZERO)).contains("c");
    assertThat(tables.readHistory(handle.id())).containsExactly("recv go SUCCESS");
    assertThat(eventLog.getEvents()).as("idempotency keys").hasSize(3).doesNotHaveDuplicates();
  }

  @Test
  void continueAsNewMovesWorkflowToTailOfQueue() {
    flows = launch(Flows.class, newNotifyOnlyConfig()).flows();
    flows
        .serialQueue
        .enqueueEach(List.of("a", "b"), name -> flows.countDown(name, 2))
        .forEach(WorkflowHandle::result);
    assertThat(eventLog.getEvents()).containsExactly("a2", "b2", "a1", "b1", "a0", "b0");
  }

  @Test
  void continueAsNewUnpinsVersion() {
    flows = launch(Flows.class, newNotifyOnlyConfig().appVersion("one")).flows();
    String id = flows.unlimitedQueue.enqueue(() -> flows.collectVersions("")).id();
    waitUntil(
        "the workflow is in generation 1",
        () -> sql.queryStrings("SELECT generation FROM workflow").contains("1"));
    dbos.close();
    flows = launch(Flows.class, newNotifyOnlyConfig().appVersion("two")).flows();
    flows.unlimitedQueue.resume();
    assertThat(dbos.handle(id, String.class).result()).isEqualTo("one two");
  }

  @Test
  void cancelDuringContinueAsNewCompensatesFinishingGeneration() {
    var listener = new BeforeLastWriteListener(WAITING, id -> dbos.handle(id, Void.class).cancel());
    flows = launch(Flows.class, newNotifyOnlyConfig(), listener).flows();
    assertThatThrownBy(() -> flows.continueWithCompensation(true))
        .isInstanceOf(WorkflowCancelledException.class);
    assertThat(eventLog.getEvents()).containsExactly("compensate true");
  }

  @Test
  void patchSkipsWorkflowsPastItsPositionAndCanBeRetired() {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    runPastPatch("before");
    runPastPatch("unpatched");
    dbos.start(flows::runPatchedCode, WorkflowOptions.id("before the patch position"));
    waitForStatus("before the patch position", WAITING);

    eventLog.setSignal("patched");
    runPastPatch("during");
    runPastPatch("outlives the patch");
    dbos.send("before the patch position", "go", "go");
    assertThat(finishWorkflow("before")).isEqualTo("old");
    assertThat(finishWorkflow("before the patch position")).isEqualTo("new");
    assertThat(finishWorkflow("during")).isEqualTo("new");

    eventLog.setSignal("retired");
    runPastPatch("after");
    assertThat(finishWorkflow("outlives the patch")).isEqualTo("new");
    assertThat(finishWorkflow("after")).isEqualTo("new");
    assertThat(tables.readHistory("after")).noneMatch(entry -> entry.startsWith("patch"));
    assertThatThrownBy(() -> finishWorkflow("unpatched"))
        .isInstanceOf(WorkflowHaltedException.class);
    assertThat(eventLog.getEvents()).hasSize(6).doesNotHaveDuplicates();
  }

  private void runPastPatch(String id) {
    dbos.start(flows::runPatchedCode, WorkflowOptions.id(id).message("go", "go"));
    waitForStatus(id, WAITING);
  }

  private String finishWorkflow(String id) {
    dbos.send(id, "go", "go");
    return dbos.handle(id, String.class).result();
  }

  @Test
  void timeAndRandomValuesReplayAndDifferBetweenWorkflows() {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    List<String> ids =
        List.of(dbos.start(flows::generateValues).id(), dbos.start(flows::generateValues).id());
    ids.forEach(id -> waitForStatus(id, WAITING));
    flows = restartAfter(Flows.class, ofDays(1).dividedBy(2)).flows();
    String first = finishWorkflow(ids.getFirst());
    String second = finishWorkflow(ids.get(1));
    assertThat(eventLog.getEvents()).containsExactlyInAnyOrder(first, first, second, second);
    assertThat(first.split(" ", -1)).doesNotContain(second.split(" ", -1));
    assertThat(flows.readClock())
        .as("the database's time")
        .isAfter(Instant.now().plusSeconds(11 * 3600));
  }

  @Test
  void historyOfSeveralPagesReplays() {
    flows = launch(Flows.class, newNotifyOnlyConfig().maxLoadedWorkflows(1)).flows();
    var handle = dbos.start(() -> flows.makeManyCalls(2_500));
    waitForStatus(handle.id(), WAITING);
    dbos.send(handle.id(), "go", "go");
    assertThat(handle.result()).isZero();
  }
}
