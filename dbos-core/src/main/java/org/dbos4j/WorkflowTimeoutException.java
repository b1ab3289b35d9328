package org.dbos4j;

/// The workflow exceeded its timeout.
public final class WorkflowTimeoutException extends WorkflowException {
  private static final long serialVersionUID = 1;

  public WorkflowTimeoutException(String workflowId, String message) {
    super(workflowId, message);
  }
}
