package org.dbos4j.internal.execution;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import org.dbos4j.DBOSListener;
import org.dbos4j.internal.client.ConditionPoller;
import org.dbos4j.internal.client.ListenerDispatcher;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.DatabaseClock;
import org.dbos4j.internal.db.task.HistoryRepository;
import org.dbos4j.internal.db.task.TaskRepository;
import org.dbos4j.internal.db.write.WriteRouter;
import org.dbos4j.internal.execution.control.ExecutionControl;
import org.dbos4j.internal.execution.control.Quarantine;
import org.dbos4j.internal.execution.control.WorkerPermit;
import org.dbos4j.internal.execution.operation.CompensationStack;
import org.dbos4j.internal.execution.operation.ExecutionScope;
import org.dbos4j.internal.execution.operation.OutputWriter;
import org.dbos4j.internal.execution.operation.UnobservedFailures;
import org.dbos4j.internal.execution.operation.WorkflowContext;
import org.dbos4j.internal.execution.operation.WorkflowOperations;
import org.dbos4j.internal.execution.replay.HistoryStore;
import org.dbos4j.internal.execution.replay.Journal;
import org.dbos4j.internal.execution.wait.WorkflowWaiter;
import org.dbos4j.internal.model.Checkpoint;
import org.dbos4j.internal.model.ClaimState;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.HistoryEntry;
import org.dbos4j.internal.model.Lease;
import org.dbos4j.internal.model.request.WorkflowDefinition;
import org.dbos4j.internal.util.Micros;

/// Assembles the objects of one execution.
public final class WorkflowContextFactory {
  private record DatabaseHistoryStore(HistoryRepository histories, WriteRouter writes)
      implements HistoryStore {
    @Override
    public HistoryEntry.Page readPage(long rowId, int afterPosition, int afterAttempt) {
      return histories.readEntries(rowId, afterPosition, afterAttempt);
    }

    @Override
    public ClaimState append(Checkpoint checkpoint) {
      return writes.commitCheckpoint(checkpoint);
    }
  }

  private final Map<Integer, WorkflowDefinition> definitionsByTypeId;
  private final DatabaseHistoryStore store;
  private final TaskRepository tasks;
  private final ConditionPoller poller;
  private final ListenerDispatcher listeners;
  private final DatabaseClock clock;
  private final WorkflowOperations operations;

  public WorkflowContextFactory(
      Map<Integer, WorkflowDefinition> definitionsByTypeId,
      HistoryRepository histories,
      WriteRouter writes,
      TaskRepository tasks,
      ConditionPoller poller,
      ListenerDispatcher listeners,
      DatabaseClock clock,
      WorkflowOperations operations) {
    this.definitionsByTypeId = Map.copyOf(definitionsByTypeId);
    store = new DatabaseHistoryStore(histories, writes);
    this.tasks = tasks;
    this.poller = poller;
    this.listeners = listeners;
    this.clock = clock;
    this.operations = operations;
  }

  WorkflowContext create(
      ClaimedTask task,
      Lease lease,
      WorkerPermit permit,
      ExecutionControl control,
      boolean quarantined) {
    WorkflowDefinition definition = requireNonNull(definitionsByTypeId.get(task.typeId()));
    Codec codec = operations.getCodec();
    Quarantine quarantine = new Quarantine(permit, quarantined);
    var observer = listeners.createObserver(() -> describeRun(task, definition, permit));
    Journal journal =
        new Journal(
            task,
            control,
            store,
            codec,
            definition.loader(),
            clock::getMicros,
            ExecutionScope::isWorkflowCode,
            last -> {
              quarantine.release();
              observer.onCheckpoint(last);
            });
    return new WorkflowContext(
        task,
        lease,
        permit,
        quarantine,
        definition,
        control,
        journal,
        new WorkflowWaiter(task, control, journal, permit, observer, clock, poller, tasks),
        new OutputWriter(task, control, journal, store.histories, codec),
        new CompensationStack(),
        new UnobservedFailures(),
        observer,
        codec,
        clock,
        operations);
  }

  private DBOSListener.Run describeRun(
      ClaimedTask task, WorkflowDefinition definition, WorkerPermit permit) {
    Duration age = Micros.toDuration(Math.max(0, clock.getMicros() - task.createdAtMicros()));
    return new DBOSListener.Run(
        task.workflowId(),
        definition.name(),
        permit.getQueueName(),
        task.trace(),
        task.hasHistory(),
        age);
  }
}
