package org.dbos4j;

/// The workflow was cancelled.
public final class WorkflowCancelledException extends WorkflowException {
  private static final long serialVersionUID = 1;

  public WorkflowCancelledException(String workflowId, String message) {
    super(workflowId, message);
  }
}
