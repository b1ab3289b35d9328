package org.dbos4j.internal.db.write;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dbos4j.WorkflowEndedException;
import org.dbos4j.internal.jdbc.batch.PendingWrite;
import org.dbos4j.internal.model.Checkpoint;
import org.dbos4j.internal.model.ClaimState;
import org.dbos4j.internal.model.FencingToken;
import org.dbos4j.internal.model.HistoryGuard;
import org.dbos4j.internal.model.Lease;
import org.dbos4j.internal.model.QueueState;
import org.dbos4j.internal.model.request.NewWorkflow;
import org.jspecify.annotations.Nullable;

/// The write that inserts new workflows, all in one transaction. [InsertWorkflowsSql] builds its
/// statements.
public final class InsertWorkflows extends PendingWrite {
  /// The running workflow that starts these children. They are rejected if it has lost its claim,
  /// or if it is cancelled and they are not detached.
  ///
  /// @param checkpoint its deferred entries, which commit with the children
  public record Parent(
      FencingToken token,
      HistoryGuard guard,
      int generation,
      int versionId,
      boolean detachesAll,
      @Nullable Checkpoint checkpoint) {}

  /// The executor that claims the workflow in the insert. The workflow is enqueued instead if the
  /// lease is revoked, its version is retired or the queue has changed.
  ///
  /// @param queue the state in which the queue had no limit; null for the internal queue
  public record Owner(Lease lease, @Nullable QueueState queue) {}

  final List<NewWorkflow> workflows;
  final @Nullable Parent parent;
  final @Nullable AppendHistory parentAppend;
  final @Nullable Owner owner;

  /// The claim number for `owner`. Without an owner it is 0, which the statement reads as null.
  final long claim;

  final @Nullable StoredWorkflow[] results;

  /// The messages of the last attempt, by the index of their workflow.
  private @Nullable Map<Integer, SendMessage> sends;

  private final int rowWeight;
  private final long charCount;

  public InsertWorkflows(
      List<NewWorkflow> workflows, @Nullable Parent parent, @Nullable Owner owner) {
    this.workflows = workflows;
    this.parent = parent;
    this.owner = owner;
    claim = owner == null ? 0 : owner.lease.nextClaim();
    parentAppend =
        parent == null || parent.checkpoint == null ? null : new AppendHistory(parent.checkpoint);
    results = new StoredWorkflow[workflows.size()];
    int weight = 0;
    long length = 0;
    for (NewWorkflow workflow : workflows) {
      // The others need a function call each, and have long replies.
      weight += workflow.options().isBatchable() && workflow.message() == null ? 1 : 8;
      length += workflow.arguments().length();
      length += workflow.message() == null ? 0 : workflow.message().value().length();
    }
    if (parentAppend != null) {
      parentAppend.carrier = this;
      weight += parentAppend.getRowWeight();
      length += parentAppend.getCharCount();
    }
    rowWeight = weight;
    charCount = length;
  }

  public boolean claimsTask() {
    return owner != null;
  }

  SendMessage createSend(int index) {
    SendMessage send = SendMessage.forStart(workflows.get(index), parent);
    if (sends == null) {
      sends = new HashMap<>();
    }
    sends.put(index, send);
    return send;
  }

  /// Null if the parent is fenced or cancelled.
  ///
  /// @throws WorkflowEndedException if the request has a message that cannot be received
  public @Nullable StoredWorkflow getResult(int index) {
    SendMessage send = sends == null ? null : sends.get(index);
    if (send != null && send.getResult() == SendMessage.Result.RECEIVER_ENDED) {
      String id = send.message.workflowId();
      throw new WorkflowEndedException(
          id, "Workflow '" + id + "' has ended, so its message was not sent. Use a new ID.");
    }
    return results[index];
  }

  /// What the write of the parent's checkpoint found.
  public ClaimState getParentState() {
    return requireNonNull(parentAppend).getClaimState();
  }

  /// The claim that this write took, or null if the workflow was enqueued or already existed.
  public @Nullable FencingToken getToken() {
    StoredWorkflow stored = results[0];
    return stored != null && stored.claimed() ? new FencingToken(stored.rowId(), claim) : null;
  }

  @Override
  protected int getRowWeight() {
    return rowWeight;
  }

  @Override
  protected long getCharCount() {
    return charCount;
  }

  @Override
  protected boolean retriesNonTransientErrors() {
    return parent != null || isInDoubt();
  }
}
