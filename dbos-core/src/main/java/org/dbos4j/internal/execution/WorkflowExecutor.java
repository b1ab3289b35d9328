package org.dbos4j.internal.execution;

import java.time.Duration;
import org.dbos4j.internal.execution.control.ExecutionControl;
import org.dbos4j.internal.execution.control.WorkerPermit;
import org.dbos4j.internal.execution.operation.WorkflowContext;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.Lease;
import org.dbos4j.internal.util.Threads;

/// Launches executions on virtual threads, and tracks the loaded workflows of this process.
public final class WorkflowExecutor {
  private final WorkflowContextFactory contexts;
  private final WorkflowRunner runner;
  private final ClaimReleaser releaser;
  private final CancellationMonitor monitor;
  private final LoadedWorkflows loaded;
  private volatile boolean shuttingDown;
  private volatile boolean shutdownTimedOut;

  public WorkflowExecutor(
      WorkflowContextFactory contexts,
      WorkflowRunner runner,
      ClaimReleaser releaser,
      CancellationMonitor monitor,
      LoadedWorkflows loaded) {
    this.contexts = contexts;
    this.runner = runner;
    this.releaser = releaser;
    this.monitor = monitor;
    this.loaded = loaded;
  }

  public void launch(ClaimedTask task, Lease lease, WorkerPermit permit, boolean quarantined) {
    ExecutionControl control = new ExecutionControl(task, lease, () -> shuttingDown);
    WorkflowContext context = contexts.create(task, lease, permit, control, quarantined);
    loaded.add(context);
    if (shutdownTimedOut) {
      control.loseOwnership();
    }
    monitor.scheduleCheck(task.deadlineMicros());
    Threads.startVirtual(() -> releaser.release(context, runner.run(context)));
  }

  /// Aborts the workflows of a lost lease, and wakes those that wait for a renewal.
  public void onLeaseChanged() {
    for (WorkflowContext context : loaded.getAll()) {
      if (context.lease().isLost()) {
        context.control().loseOwnership();
      } else {
        context.control().notifyWaiters();
      }
    }
  }

  /// Lets running steps finish and unloads every workflow. After `timeout` it interrupts the rest.
  public void drain(Duration timeout) {
    shuttingDown = true;
    loaded.notifyAllWaiters();
    loaded.awaitEmpty(timeout);
    shutdownTimedOut = true;
    loaded.getAll().forEach(context -> context.control().loseOwnership());
    loaded.awaitEmpty(Duration.ofSeconds(1));
  }
}
