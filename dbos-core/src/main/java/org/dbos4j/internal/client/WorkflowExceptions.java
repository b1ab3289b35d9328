package org.dbos4j.internal.client;

import java.util.function.Function;
import org.dbos4j.DBOSException;
import org.dbos4j.ResultTimeoutException;
import org.dbos4j.WorkflowCancelledException;
import org.dbos4j.WorkflowException;
import org.dbos4j.WorkflowFailedException;
import org.dbos4j.WorkflowHaltedException;
import org.dbos4j.WorkflowTimeoutException;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.task.WorkflowLookup;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.CancelReason;

/// Creates the exceptions for a workflow that has no result.
public final class WorkflowExceptions {
  private WorkflowExceptions() {}

  public static WorkflowException forResult(
      String workflowId, CallResult result, Function<String, Throwable> errorDecoder) {
    String value = String.valueOf(result.value());
    return switch (result.status()) {
      case ERROR -> {
        WorkflowException failed =
            new WorkflowFailedException(
                workflowId, "Workflow '" + workflowId + "' failed: " + Codec.describeError(value));
        failed.initCause(errorDecoder.apply(value));
        yield failed;
      }
      case HALTED ->
          new WorkflowHaltedException(
              workflowId, "Workflow '" + workflowId + "' is halted. " + value);
      case DELETED -> WorkflowLookup.createNotFoundError(workflowId);
      case EXPIRED ->
          new ResultTimeoutException(
              workflowId, "Workflow '" + workflowId + "' has no result yet, and continues.");
      case TIMED_OUT -> forCancellation(workflowId, CancelReason.TIMED_OUT);
      default -> forCancellation(workflowId, CancelReason.CANCELLED);
    };
  }

  public static WorkflowException forCancellation(String workflowId, CancelReason reason) {
    return switch (reason) {
      case TIMED_OUT ->
          new WorkflowTimeoutException(
              workflowId, "Workflow '" + workflowId + "' exceeded its timeout.");
      case CANCELLED ->
          new WorkflowCancelledException(
              workflowId, "Workflow '" + workflowId + "' was cancelled.");
    };
  }

  /// Throws if a wait for an event or a stream ended because the workflow is deleted or halted.
  public static void throwIfUnavailable(String workflowId, CallResult result) {
    if (result.status() == CallStatus.DELETED || result.status() == CallStatus.HALTED) {
      throw forResult(workflowId, result, DBOSException::new);
    }
  }
}
