package org.dbos4j;

/// The workflow ended by throwing the exception that is this one's cause.
public final class WorkflowFailedException extends WorkflowException {
  private static final long serialVersionUID = 1;

  public WorkflowFailedException(String workflowId, String message) {
    super(workflowId, message);
  }
}
