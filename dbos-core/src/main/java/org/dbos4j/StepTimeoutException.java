package org.dbos4j;

/// An attempt of a step exceeded its timeout.
public final class StepTimeoutException extends WorkflowException {
  private static final long serialVersionUID = 1;

  public StepTimeoutException(String workflowId, String message) {
    super(workflowId, message);
  }
}
