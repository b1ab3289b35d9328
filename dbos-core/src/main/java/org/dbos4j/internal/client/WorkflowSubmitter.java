package org.dbos4j.internal.client;

import static java.util.Objects.requireNonNull;

import module java.base;

import java.sql.Connection;
import org.dbos4j.DuplicateWorkflowException;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.DatabaseClock;
import org.dbos4j.internal.db.NameIdCache;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.write.InsertWorkflows;
import org.dbos4j.internal.db.write.StoredWorkflow;
import org.dbos4j.internal.db.write.WriteRouter;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.FencingToken;
import org.dbos4j.internal.model.QueuePosition;
import org.dbos4j.internal.model.request.Invocation;
import org.dbos4j.internal.model.request.Message;
import org.dbos4j.internal.model.request.NewWorkflow;
import org.dbos4j.internal.model.request.StartOptions;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.WorkflowIds;
import org.jspecify.annotations.Nullable;

/// Inserts new workflows, and claims one in the same statement when this process can run it at
/// once.
public final class WorkflowSubmitter {
  private final WriteRouter writes;
  private final NameIdCache names;
  private final NotificationBus notifications;
  private final DatabaseClock clock;
  private final Codec codec;
  private final ListenerDispatcher listeners;
  private final UnlimitedQueueCache unlimitedQueues;
  private final AppScope scope;
  private final FutureCompleter completer = new FutureCompleter();
  private volatile @Nullable LocalDispatcher dispatcher;

  public WorkflowSubmitter(
      WriteRouter writes,
      NameIdCache names,
      NotificationBus notifications,
      DatabaseClock clock,
      Codec codec,
      ListenerDispatcher listeners,
      UnlimitedQueueCache unlimitedQueues,
      AppScope scope) {
    this.writes = writes;
    this.names = names;
    this.notifications = notifications;
    this.clock = clock;
    this.codec = codec;
    this.listeners = listeners;
    this.unlimitedQueues = unlimitedQueues;
    this.scope = scope;
  }

  public void setDispatcher(LocalDispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  /// Starts a workflow that has no queue: in this process and at once, if it has capacity.
  public StoredWorkflow start(Invocation call, @Nullable Connection transaction) {
    NewWorkflow workflow = prepare(NameIdCache.INTERNAL_QUEUE, call, call.options().id(), null);
    InsertWorkflows insert = transaction == null ? createClaimingInsert(workflow, null) : null;
    if (insert == null) {
      return insertAll(List.of(workflow), transaction).getFirst();
    }
    writes.commitDirectStart(insert);
    return validate(workflow, insert.getResult(0));
  }

  /// Inserts all `calls` in one transaction.
  public List<StoredWorkflow> enqueue(
      String queue, List<Invocation> calls, @Nullable Connection transaction) {
    List<NewWorkflow> workflows = new ArrayList<>(calls.size());
    for (Invocation call : calls) {
      workflows.add(prepare(queue, call, call.options().id(), null));
    }
    return insertAll(workflows, transaction);
  }

  private List<StoredWorkflow> insertAll(
      List<NewWorkflow> workflows, @Nullable Connection transaction) {
    InsertWorkflows insert;
    if (transaction != null) {
      insert = new InsertWorkflows(workflows, null, null);
      writes.runInTransaction(transaction, insert);
    } else {
      insert = createInsert(workflows, /* bulk= */ false);
      writes.commitEnqueue(insert, createPiggyback(insert, workflows.getFirst()));
    }
    List<StoredWorkflow> stored = new ArrayList<>(workflows.size());
    for (int i = 0; i < workflows.size(); i++) {
      stored.add(validate(workflows.get(i), insert.getResult(i)));
    }
    return stored;
  }

  /// Completes with the result of `toHandle` after the commit.
  public <H> CompletableFuture<H> enqueueAsync(
      String queue, Invocation call, Function<StoredWorkflow, H> toHandle) {
    NewWorkflow workflow = prepare(queue, call, call.options().id(), null);
    boolean bulk = shouldUseBulkPipeline(workflow);
    InsertWorkflows insert = createInsert(List.of(workflow), bulk);
    CompletableFuture<H> future = new CompletableFuture<>();
    insert.onCompletion(failure ->
        completer.complete(
            future,
            () -> {
              if (failure != null) {
                throw failure;
              }
              return toHandle.apply(validate(workflow, insert.getResult(0)));
            }));
    writes.submitEnqueue(insert, bulk, createPiggyback(insert, workflow));
    return future;
  }

  /// A second connection doubles the throughput, and reorders by a batch or two. An unassigned
  /// workflow may move to a queue whose limits are not known here.
  private boolean shouldUseBulkPipeline(NewWorkflow workflow) {
    return writes.isEnqueueOverflowing()
        && workflow.generatedId()
        && workflow.options().isBatchable()
        && !scope.isUnscoped()
        && unlimitedQueues.isUnlimited(workflow.queueId());
  }

  /// Applies backpressure. On an idle pipeline, the insert of a single workflow may also claim it.
  private InsertWorkflows createInsert(List<NewWorkflow> workflows, boolean bulk) {
    writes.awaitEnqueueCapacity(bulk);
    InsertWorkflows claiming =
        workflows.size() == 1 && writes.isEnqueueIdle()
            ? createClaimingInsert(workflows.getFirst(), null)
            : null;
    return claiming == null ? new InsertWorkflows(workflows, null, null) : claiming;
  }

  private WriteRouter.ClaimPiggyback createPiggyback(InsertWorkflows insert, NewWorkflow first) {
    return pipeline -> {
      LocalDispatcher local = dispatcher;
      if (local != null && first.options().delay().isZero() && !insert.claimsTask()) {
        local.claimWithInsert(first.queueId(), pipeline);
      }
    };
  }

  /// An insert that claims the workflow and launches it after the commit, or null if the workflow
  /// cannot start here now. The caller must send it.
  public @Nullable InsertWorkflows createClaimingInsert(
      NewWorkflow workflow, InsertWorkflows.@Nullable Parent parent) {
    LocalDispatcher local = dispatcher;
    boolean eligible =
        local != null && workflow.options().isBatchable() && workflow.options().delay().isZero();
    LocalDispatcher.Reservation reservation =
        local != null && eligible ? local.tryReserve(workflow.queueId()) : null;
    if (reservation == null) {
      return null;
    }
    InsertWorkflows insert = new InsertWorkflows(List.of(workflow), parent, reservation.getOwner());
    insert.onCompletion(failure -> {
      FencingToken token = failure == null ? insert.getToken() : null;
      if (token == null) {
        reservation.cancel();
        notifications.publish(Notification.TASK_ENQUEUED, workflow.queueId());
      } else {
        reservation.launch(toClaimedTask(workflow, token));
      }
    });
    return insert;
  }

  private ClaimedTask toClaimedTask(NewWorkflow workflow, FencingToken token) {
    long nowMicros = clock.getMicros();
    Duration timeout = workflow.options().timeout();
    return new ClaimedTask(
        token,
        workflow.workflowId(),
        workflow.queueId(),
        workflow.typeId(),
        new QueuePosition(0, token.rowId()),
        nowMicros,
        workflow.arguments(),
        /* argumentBytes= */ 0,
        /* generation= */ 0,
        workflow.trace(),
        timeout == null ? Micros.NEVER : nowMicros + Micros.of(timeout),
        /* cancelReason= */ null,
        /* hasHistory= */ false,
        /* crashCount= */ 0,
        /* holdsSlot= */ false,
        /* isDelegate= */ false,
        /* hasDelegate= */ false);
  }

  /// @param id null to generate one
  /// @param defaultMessageKey the idempotency key for an initial message that has none; null to
  ///   generate one
  public NewWorkflow prepare(
      String queue, Invocation call, @Nullable String id, @Nullable String defaultMessageKey) {
    String workflowId = id == null ? WorkflowIds.generate() : id;
    StartOptions.InitialMessage initial = call.options().message();
    Message message = null;
    if (initial != null) {
      String key = initial.idempotencyKey() == null ? defaultMessageKey : initial.idempotencyKey();
      message =
          new Message(
              workflowId,
              initial.topic(),
              codec.encodeUntyped(initial.value()),
              key == null ? WorkflowIds.generate() : key);
    }
    return new NewWorkflow(
        workflowId,
        id == null,
        names.getQueueId(queue),
        names.getTypeId(call.workflowName()),
        call.arguments(),
        call.options(),
        listeners.captureTraceContext(),
        message);
  }

  /// Throws if `stored` is an existing workflow that cannot answer the request.
  public StoredWorkflow validate(NewWorkflow requested, @Nullable StoredWorkflow stored) {
    String id = requireNonNull(stored).workflowId();
    if (stored.idConflict() != null) {
      throw new DuplicateWorkflowException(
          id, "The ID '%s' belongs to %s. Choose another ID.".formatted(id, stored.idConflict()));
    }
    boolean sameName = stored.typeId() == requested.typeId();
    StartOptions.Uniqueness uniqueness = requested.options().uniqueness();
    if (uniqueness != null
        && !id.equals(requested.workflowId())
        && (!sameName
            || (uniqueness instanceof StartOptions.Deduplication deduplication
                && deduplication.rejectDuplicate()))) {
      throw new DuplicateWorkflowException(
          id, "Workflow '%s' holds the deduplication key '%s'.".formatted(id, uniqueness.key()));
    }
    if (!sameName) {
      throw new DuplicateWorkflowException(
          id, "The ID '" + id + "' belongs to a workflow of another name. Choose another ID.");
    }
    if (!stored.app().equals(scope.app())
        && !stored.app().equals(AppScope.UNASSIGNED)
        && !scope.isUnscoped()) {
      throw new DuplicateWorkflowException(
          id,
          "The ID '" + id + "' belongs to a workflow of another application. Choose another ID.");
    }
    return stored;
  }
}
