package org.dbos4j.testkit.internal;

import static org.dbos4j.testkit.internal.TestSchema.loadSql;

import module java.base;

import com.fasterxml.jackson.databind.JsonNode;
import org.dbos4j.DBOSException;
import org.dbos4j.DBOSListener.Attempt;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.Workflows;

/// Replays an exported history on an empty schema, where no step runs and no child starts.
public final class ReplayCheck {
  private record AddedCall(String description, boolean isPatch) {}

  private static final String CREATE_GUARDS_SQL = loadSql("create_replay_guards");
  private static final String FIRST_ADDED_CALL_SQL = loadSql("select_first_added_call");

  private static final String CHILD_STARTS_SQL =
      "SELECT 1 FROM replay_child_starts WHERE is_called";

  private ReplayCheck() {}

  /// Returns a description of the mismatch, or empty if the history replays.
  public static Optional<String> run(TestEnvironment env, byte[] export) {
    // Blocks every step. Closing the instance interrupts it without a checkpoint.
    env.attemptHook = _ -> new CountDownLatch(1).await();
    env.schema.execute(CREATE_GUARDS_SQL);
    try {
      env.launch();
      String workflowId = env.getDbos().workflows().importForReplay(export, null);
      var _ = env.awaitIdleOr(() -> findExecutedStep(env, workflowId).isPresent());
      return findMismatch(env, workflowId, ExecutionSummary.JSON.readTree(export))
          .map(mismatch -> "Workflow '%s' does not replay. %s".formatted(workflowId, mismatch));
    } catch (IOException e) {
      throw new DBOSException("export is not the JSON of an exported workflow.", e);
    } finally {
      env.stop();
      env.schema.execute("DROP FUNCTION guard_replay CASCADE; DROP SEQUENCE replay_child_starts");
    }
  }

  private static Optional<String> findExecutedStep(TestEnvironment env, String workflowId) {
    return env.attempts.stream()
        .filter(attempt -> attempt.run().workflowId().equals(workflowId))
        .map(Attempt::stepName)
        .findFirst();
  }

  private static Optional<String> findMismatch(
      TestEnvironment env, String workflowId, JsonNode export) {
    Workflows workflows = env.getDbos().workflows();
    ExecutionSummary replay = ExecutionSummary.of(env, workflowId);
    boolean halted = replay.status() == WorkflowStatus.HALTED;
    boolean startsChild = halted && !env.schema.queryStrings(CHILD_STARTS_SQL).isEmpty();
    if (halted && !startsChild) {
      return Optional.ofNullable(replay.value());
    }
    if (replay.status() == WorkflowStatus.ENQUEUED) {
      return Optional.of(workflows.explain(workflowId));
    }
    List<AddedCall> storedCalls =
        env.schema.query(
            FIRST_ADDED_CALL_SQL,
            row -> new AddedCall(row.getString("description"), row.getBoolean("is_patch")),
            workflowId,
            getPositions(export));
    Optional<String> addedCall =
        storedCalls.stream()
            .findFirst()
            .map(AddedCall::description)
            .or(() -> findExecutedStep(env, workflowId).map(step -> "step '" + step + "'"))
            .or(() -> Optional.of("the start of a child").filter(_ -> startsChild));
    WorkflowStatus status = WorkflowStatus.valueOf(export.path("status").asText());
    if (!status.isFinished() || storedCalls.stream().anyMatch(AddedCall::isPatch)) {
      return Optional.empty();
    }
    if (addedCall.isPresent()) {
      return Optional.of(
          "The recorded execution finished after its last call, but the replay continues with %s."
              .formatted(addedCall.get()));
    }
    String result = status == WorkflowStatus.SUCCESS ? export.path("outcome").textValue() : null;
    return replay.status() == status && (result == null || replay.hasValue(result))
        ? Optional.empty()
        : Optional.of(
            "The recorded outcome is %s, but the replayed outcome is %s."
                .formatted(
                    ExecutionSummary.describeOutcome(status, result), replay.describeOutcome()));
  }

  private static int[] getPositions(JsonNode export) {
    return export.path("history").findValues("position").stream()
        .mapToInt(JsonNode::asInt)
        .toArray();
  }
}
