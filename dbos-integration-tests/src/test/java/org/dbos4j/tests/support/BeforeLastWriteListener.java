package org.dbos4j.tests.support;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.dbos4j.DBOSListener;
import org.dbos4j.WorkflowStatus;

/// Calls `action` with the workflow ID when an execution ends with `status`: after the workflow's
/// code has returned or aborted, and before the write that stores the status.
public record BeforeLastWriteListener(WorkflowStatus status, Consumer<String> action)
    implements DBOSListener {
  @Override
  public RunEnd onRun(Run run) {
    return (actualStatus, _) -> {
      if (actualStatus == status) {
        // On the workflow's thread, the calls of the action would be durable calls.
        CompletableFuture.runAsync(
                () -> action.accept(run.workflowId()), Thread.ofPlatform()::start)
            .join();
      }
    };
  }
}
