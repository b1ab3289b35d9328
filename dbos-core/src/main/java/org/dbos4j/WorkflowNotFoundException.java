package org.dbos4j;

/// No workflow has this ID, or it has been deleted.
public final class WorkflowNotFoundException extends WorkflowException {
  private static final long serialVersionUID = 1;

  public WorkflowNotFoundException(String workflowId, String message) {
    super(workflowId, message);
  }
}
