package org.dbos4j;

/// The wait for a result timed out. The workflow itself continues.
public final class ResultTimeoutException extends WorkflowException {
  private static final long serialVersionUID = 1;

  public ResultTimeoutException(String workflowId, String message) {
    super(workflowId, message);
  }
}
