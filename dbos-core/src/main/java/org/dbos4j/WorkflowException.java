package org.dbos4j;

/// A failure that concerns one workflow.
public abstract class WorkflowException extends DBOSException {
  private static final long serialVersionUID = 1;

  private final String workflowId;

  WorkflowException(String workflowId, String message) {
    super(message);
    this.workflowId = workflowId;
  }

  public String workflowId() {
    return workflowId;
  }
}
