package org.dbos4j;

/// The ID belongs to a workflow of another name or application, or was derived for a child or a
/// schedule's run. Otherwise the workflow named here holds the deduplication key.
public final class DuplicateWorkflowException extends WorkflowException {
  private static final long serialVersionUID = 1;

  public DuplicateWorkflowException(String workflowId, String message) {
    super(workflowId, message);
  }
}
