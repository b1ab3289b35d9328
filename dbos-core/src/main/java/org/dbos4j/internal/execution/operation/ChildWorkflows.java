package org.dbos4j.internal.execution.operation;

import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.internal.client.WorkflowSubmitter;
import org.dbos4j.internal.db.NameIdCache;
import org.dbos4j.internal.db.write.InsertWorkflows;
import org.dbos4j.internal.db.write.StoredWorkflow;
import org.dbos4j.internal.db.write.WriteRouter;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.execution.replay.Journal;
import org.dbos4j.internal.model.CallKind;
import org.dbos4j.internal.model.Checkpoint;
import org.dbos4j.internal.model.StoredChild;
import org.dbos4j.internal.model.request.Invocation;
import org.dbos4j.internal.model.request.NewWorkflow;
import org.dbos4j.internal.util.WorkflowIds;
import org.jspecify.annotations.Nullable;

/// Starts workflows from workflow code. Their IDs are derived from the parent's ID and the call's
/// position, so a call that is repeated after a crash finds the children that it inserted.
final class ChildWorkflows {
  private final WorkflowContext parent;
  private final Journal journal;
  private final WorkflowSubmitter submitter;
  private final WriteRouter writes;
  private final String queue;

  ChildWorkflows(
      WorkflowContext parent, WorkflowSubmitter submitter, WriteRouter writes, String queue) {
    this.parent = parent;
    journal = parent.journal();
    this.submitter = submitter;
    this.writes = writes;
    this.queue = queue;
  }

  /// Returns one child for each invocation.
  StoredChild[] start(List<Invocation> invocations) {
    if (invocations.stream().anyMatch(each -> each.options().connection() != null)) {
      throw new DBOSException("A child workflow cannot join a transaction. Start it from a step.");
    }
    DurableCall call = journal.beginCall(CallKind.START, invocations.getFirst().workflowName());
    String stored = call.replayOrExecuteValue(() -> insertChildren(call, invocations));
    StoredChild[] children =
        (StoredChild[]) requireNonNull(call.decode(stored, StoredChild[].class));
    if (children.length != invocations.size()) {
      throw journal.haltOnMismatch(
          "call %s started %s workflows, and now starts %s"
              .formatted(call.getPosition(), children.length, invocations.size()));
    }
    if (invocations.stream().anyMatch(each -> each.options().uniqueness() != null)) {
      // A repeat could find another workflow holding the key, so this entry cannot be deferred.
      journal.flush();
    }
    return children;
  }

  private String insertChildren(DurableCall call, List<Invocation> invocations) {
    List<NewWorkflow> workflows = new ArrayList<>(invocations.size());
    for (Invocation invocation : invocations) {
      int index = workflows.size();
      String chosenId = invocation.options().id();
      String id =
          chosenId == null ? deriveId(call, invocations.size() == 1 ? "" : "-" + index) : chosenId;
      String messageKey =
          invocation.options().message() == null ? null : call.getIdempotencyKey() + " " + index;
      workflows.add(
          parent
              .control()
              .retryOnDatabaseError(() -> submitter.prepare(queue, invocation, id, messageKey)));
    }
    List<StoredWorkflow> results = commit(workflows);
    StoredChild[] children = new StoredChild[workflows.size()];
    for (int i = 0; i < children.length; i++) {
      NewWorkflow workflow = workflows.get(i);
      StoredWorkflow stored = results.get(i);
      // An unrelated workflow may have the ID, by choice or as the child of another parent.
      while (workflow.hasDerivedId() && stored.idConflict() != null) {
        workflow =
            workflow.withId(WorkflowIds.derive(workflow.workflowId(), "-" + parent.task().rowId()));
        stored = commit(List.of(workflow)).getFirst();
      }
      submitter.validate(workflow, stored);
      children[i] = new StoredChild(stored.rowId(), stored.workflowId());
    }
    return StoredChild.encode(children);
  }

  private String deriveId(DurableCall call, String suffix) {
    int generation = parent.task().generation();
    String position =
        call.getPosition() < 0 ? "undo" + -call.getPosition() : String.valueOf(call.getPosition());
    return WorkflowIds.derive(
        parent.task().workflowId(),
        "-" + (generation == 0 ? "" : generation + ".") + position + suffix);
  }

  /// Commits the children together with the parent's deferred entries.
  private List<StoredWorkflow> commit(List<NewWorkflow> workflows) {
    Checkpoint deferred = journal.takeDeferred();
    InsertWorkflows insert = parent.control().commit(() -> commitInsert(workflows, deferred));
    if (deferred != null) {
      journal.confirmClaim(insert.getParentState());
      journal.onCheckpoint(deferred.guard(), deferred.entries().getLast());
    }
    List<StoredWorkflow> results = new ArrayList<>(workflows.size());
    for (int i = 0; i < workflows.size(); i++) {
      StoredWorkflow stored = insert.getResult(i);
      if (stored == null) {
        // The parent is fenced or cancelled. The refresh aborts in the first case.
        journal.refreshClaimState();
        throw journal.createCancellationError();
      }
      results.add(stored);
    }
    return results;
  }

  private InsertWorkflows commitInsert(List<NewWorkflow> workflows, @Nullable Checkpoint deferred) {
    var origin =
        new InsertWorkflows.Parent(
            parent.task().token(),
            journal.getGuard(),
            parent.task().generation(),
            parent.lease().getVersionId(),
            /* detachesAll= */ parent.control().isCompensating(),
            deferred);
    InsertWorkflows claiming =
        queue.equals(NameIdCache.INTERNAL_QUEUE) && workflows.size() == 1
            ? submitter.createClaimingInsert(workflows.getFirst(), origin)
            : null;
    InsertWorkflows insert =
        claiming != null ? claiming : new InsertWorkflows(workflows, origin, null);
    writes.commitChildren(insert);
    return insert;
  }
}
