package org.dbos4j;

/// The workflow cannot continue until an operator fixes the cause and resumes it.
public final class WorkflowHaltedException extends WorkflowException {
  private static final long serialVersionUID = 1;

  public WorkflowHaltedException(String workflowId, String message) {
    super(workflowId, message);
  }
}
