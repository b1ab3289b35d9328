package org.dbos4j;

/// The workflow has ended, so it cannot receive a message.
public final class WorkflowEndedException extends WorkflowException {
  private static final long serialVersionUID = 1;

  public WorkflowEndedException(String workflowId, String message) {
    super(workflowId, message);
  }
}
