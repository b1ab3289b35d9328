package org.dbos4j.internal.execution.operation;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.model.CallKind;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.util.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The code to run if a workflow does not succeed. Replay registers it again.
///
/// The nth compensation has its own block of negative positions, so its history does not depend on
/// how far the workflow got. The block's first entry stores the position at which it was
/// registered.
public final class CompensationStack {
  private record Compensation(String name, int registeredAt, ThrowingCallable code) {}

  private static final Logger log = LoggerFactory.getLogger(CompensationStack.class);
  private static final int BLOCK_SIZE = 1000;

  /// Stored, and compared on replay.
  private static final String DEFAULT_NAME = "undo";

  private final List<Compensation> compensations = new ArrayList<>(0);

  void push(@Nullable String name, int position, ThrowingCallable code) {
    compensations.add(new Compensation(requireNonNullElse(name, DEFAULT_NAME), position, code));
  }

  public boolean isEmpty() {
    return compensations.isEmpty();
  }

  /// Runs the newest first. A failure is recorded, and does not stop the others.
  public void runAll(WorkflowContext context) {
    for (int n = compensations.size(); n > 0; n--) {
      Compensation compensation = compensations.get(n - 1);
      context.journal().setPositionRange(-n * BLOCK_SIZE, -(n - 1) * BLOCK_SIZE);
      DurableCall call = context.journal().beginCall(CallKind.COMPENSATION, compensation.name);
      if (!call.isCompleted()) {
        run(context, compensation, call);
      }
    }
  }

  private static void run(WorkflowContext context, Compensation compensation, DurableCall call) {
    context.control().awaitValidLease();
    if (call.getNextAttempt() == 1) {
      call.checkpoint(CallStatus.WAITING, String.valueOf(compensation.registeredAt));
    }
    Throwable failure = context.runCode(compensation.code).failure();
    if (failure == null) {
      call.checkpoint(CallStatus.SUCCESS, null);
    } else {
      log.warn(
          "Compensation '{}' of workflow '{}' failed",
          compensation.name,
          context.task().workflowId(),
          failure);
      call.checkpoint(CallStatus.ERROR, context.codec().encodeError(failure));
    }
  }
}
