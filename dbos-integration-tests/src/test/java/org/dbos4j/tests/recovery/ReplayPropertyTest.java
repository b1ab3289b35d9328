package org.dbos4j.tests.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.dbos4j.DBOSListener;
import org.dbos4j.Durable;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Generated workflows that are suspended, taken over and interrupted at random points must store
/// the same state as a fault-free run. `-Dreplay.seed` and `-Dreplay.programs` select other
/// programs.
@Timeout(600)
class ReplayPropertyTest extends TestCluster {
  private static final long FIRST_SEED = Long.getLong("replay.seed", 1);
  private static final int PROGRAM_COUNT = Integer.getInteger("replay.programs", 16);
  private static final int TAKEOVERS_PER_WORKFLOW = 3;
  private static final int RESTART_COUNT = 3;

  /// Selects everything that a workflow stored, except what depends on timing: IDs, positions, the
  /// entries that begin a wait or record a cancellation, and the number of completions that each
  /// `asCompleted` wait saw.
  private static final String STORED_STATE_SQL =
      """
      SELECT concat_ws(E'\\n',
        (SELECT concat_ws(' ', status, 'in generation', w.generation,
           CASE WHEN status = 'SUCCESS' THEN value END) FROM outcome WHERE id = w.id),
        (SELECT string_agg(concat_ws(' ', kind, CASE WHEN kind <> 'result' THEN name END, mark,
             CASE WHEN mark = 'SUCCESS' AND kind NOT IN ('start', 'value') AND name <> ?
             THEN value END), E'\\n' ORDER BY position, attempt)
           FROM step WHERE id = w.id AND mark <> 'WAITING' AND kind NOT IN ('stop', 'completed')),
        (SELECT string_agg(concat_ws(' ', subject, number, value), E'\\n' ORDER BY subject, number)
           FROM output WHERE id = w.id),
        (SELECT string_agg(concat_ws(' ', 'message', topic, state, value), E'\\n' ORDER BY number)
           FROM message WHERE id = w.id))
      FROM workflow w WHERE workflow_id = ?
      """;

  private final Random random = new Random(FIRST_SEED);
  private final Map<String, Integer> takeoverCounts = new ConcurrentHashMap<>();
  private final Map<String, Set<String>> stepKeys = new ConcurrentHashMap<>();
  private final AtomicInteger crashPointCount = new AtomicInteger();
  private volatile boolean isInjectingCrashes;

  private final DBOSListener faultInjector =
      new DBOSListener() {
        @Override
        public Object aroundStep(Attempt attempt, Callable<Object> body) throws Exception {
          String id = attempt.run().workflowId();
          stepKeys
              .computeIfAbsent(id, _ -> ConcurrentHashMap.newKeySet())
              .add(Durable.idempotencyKey());
          Object result = body.call();
          maybeTakeOver(id);
          if (attempt.stepName().equals(GeneratedWorkflows.RETRIED_STEP_NAME)
              && attempt.number() < 3) {
            throw new IOException("attempt " + attempt.number());
          }
          return result;
        }

        @Override
        public void onCheckpoint(Run run, int position, String name) {
          maybeTakeOver(run.workflowId());
        }

        @Override
        public RunEnd onRun(Run run) {
          return (status, error) -> maybeTakeOver(run.workflowId());
        }
      };

  private GeneratedWorkflows flows;

  private void launchWithFaultInjector(int maxLoaded) {
    flows =
        launch(
            newNotifyOnlyConfig().maxLoadedWorkflows(maxLoaded),
            instance -> {
              GeneratedWorkflows registered = instance.register(GeneratedWorkflows.class);
              registered.initialize(instance, eventLog);
              registered.crashPoint = () -> maybeTakeOver(Durable.workflowId());
              instance.addListener(faultInjector);
              return registered;
            });
  }

  private void maybeTakeOver(String id) {
    crashPointCount.incrementAndGet();
    if (isInjectingCrashes
        && random.nextInt(6) == 0
        && takeoverCounts.getOrDefault(id, 0) < TAKEOVERS_PER_WORKFLOW
        && tables.revokeClaim(id)) {
      takeoverCounts.merge(id, 1, Integer::sum);
    }
  }

  @Test
  void runsWithAllFaultsMatchFaultFreeRun() {
    List<String> expected = runWithoutFaults();
    isInjectingCrashes = true;
    assertRunMatches("crashed and suspended", 1, RESTART_COUNT, expected);
    assertThat(takeoverCounts).isNotEmpty();
  }

  @Test
  @Tag("slow")
  void runsWithEachFaultAloneMatchFaultFreeRun() {
    List<String> expected = runWithoutFaults();
    assertRunMatches("suspended", 1, 0, expected);
    isInjectingCrashes = true;
    assertRunMatches("crashed", 1000, RESTART_COUNT, expected);
    assertThat(takeoverCounts).isNotEmpty();
  }

  private List<String> runWithoutFaults() {
    List<String> states = runPrograms("fault-free", 1000, 0);
    assertThat(states).noneMatch(state -> state.contains(GeneratedWorkflows.DIVERGED));
    if (System.getProperty("replay.seed") == null) {
      assertThat(GeneratedWorkflows.Operation.values())
          .allMatch(operation -> eventLog.isSignalSet(operation.name()));
    }
    return states;
  }

  private void assertRunMatches(
      String scenario, int maxLoaded, int restartCount, List<String> expected) {
    List<String> actual = runPrograms(scenario, maxLoaded, restartCount);
    for (int i : range(PROGRAM_COUNT)) {
      assertThat(actual.get(i)).as(describeRun(scenario, i)).isEqualTo(expected.get(i));
    }
    assertThat(sql.queryStrings("SELECT id FROM task UNION ALL SELECT task FROM waiter")).isEmpty();
  }

  private List<String> runPrograms(String scenario, int maxLoaded, int restartCount) {
    launchWithFaultInjector(maxLoaded);
    flows.unlimitedQueue.enqueueAll(
        range(PROGRAM_COUNT),
        // `Random` produces similar first values for adjacent seeds.
        i -> flows.runProgram(new Random(FIRST_SEED + i).nextLong(), 0, List.of()),
        i -> WorkflowOptions.id(scenario + " " + i));
    for (int i = 0; i < restartCount; i++) {
      int restartThreshold = crashPointCount.get() + random.nextInt(20 * PROGRAM_COUNT);
      waitUntil(
          "a restart is due in " + describeRun(scenario, 0),
          () ->
              crashPointCount.get() >= restartThreshold
                  || sql.queryStrings("SELECT id FROM task LIMIT 1").isEmpty());
      dbos.close();
      launchWithFaultInjector(maxLoaded);
    }
    for (int i : range(PROGRAM_COUNT)) {
      var handle = dbos.handle(scenario + " " + i, Object.class);
      waitUntil(describeRun(scenario, i) + " has finished", () -> handle.status().isFinished());
    }
    dbos.close();
    return range(PROGRAM_COUNT).stream().map(i -> readTreeState(scenario + " " + i)).toList();
  }

  private static String describeRun(String scenario, int programIndex) {
    return "the %s run of -Dreplay.seed=%s".formatted(scenario, FIRST_SEED + programIndex);
  }

  private String readTreeState(String id) {
    StringBuilder state =
        new StringBuilder(
            sql.queryStrings(STORED_STATE_SQL, GeneratedWorkflows.SNAPSHOT_STEP, id).getFirst());
    state.append("\nidempotency keys: ").append(stepKeys.getOrDefault(id, Set.of()).size());
    String childrenQuery =
        """
        SELECT workflow_id FROM workflow
        WHERE parent_id = (SELECT id FROM workflow WHERE workflow_id = ?) ORDER BY id
        """;
    for (String child : sql.queryStrings(childrenQuery, id)) {
      state.append("\nchild\n").append(readTreeState(child).indent(2));
    }
    return state.toString();
  }
}
