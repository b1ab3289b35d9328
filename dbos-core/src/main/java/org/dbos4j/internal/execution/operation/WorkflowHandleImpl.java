package org.dbos4j.internal.execution.operation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.WorkflowFailedException;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.client.ConditionPoller;
import org.dbos4j.internal.client.PendingWait;
import org.dbos4j.internal.client.WorkflowExceptions;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.NameIdCache;
import org.dbos4j.internal.db.admin.CancelOperation;
import org.dbos4j.internal.db.task.WorkflowLookup;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.model.CallKind;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.CancelReason;
import org.dbos4j.internal.model.WaitCondition;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.Threads;
import org.dbos4j.internal.util.ThrowingCallable;
import org.jspecify.annotations.Nullable;

/// A workflow's handle. The calling thread's [ExecutionScope] decides whether a call is
/// checkpointed.
public final class WorkflowHandleImpl<T extends @Nullable Object> implements WorkflowHandle<T> {
  /// The services that all handles of an instance share.
  public record Services(
      WorkflowLookup lookup, ConditionPoller poller, CancelOperation cancellations, Codec codec) {}

  private final Services services;
  private final String workflowId;
  private final Type resultType;
  private final @Nullable ClassLoader loader;
  private final @Nullable String childQueue;
  private volatile @Nullable Long rowId;
  private @Nullable CallResult cachedResult;

  /// @param rowId null if it has to be looked up
  /// @param childQueue the workflow's queue, if its parent holds this handle
  WorkflowHandleImpl(
      Services services,
      String workflowId,
      @Nullable Long rowId,
      Type resultType,
      @Nullable ClassLoader loader,
      @Nullable String childQueue) {
    this.services = services;
    this.workflowId = workflowId;
    this.rowId = rowId;
    this.resultType = resultType;
    this.loader = loader;
    this.childQueue = childQueue;
  }

  @Override
  public String id() {
    return workflowId;
  }

  long getRowId() {
    Long known = rowId;
    if (known == null) {
      known = services.lookup.getRowId(workflowId);
      rowId = known;
    }
    return known;
  }

  boolean isOnQueue(@Nullable String queue) {
    return requireNonNullElse(queue, NameIdCache.INTERNAL_QUEUE).equals(childQueue);
  }

  /// Saves a query when the workflow that has just seen this result asks for it.
  void cacheResult(CallResult result) {
    cachedResult = result;
  }

  @Override
  public WorkflowStatus status() {
    return BuiltInCall.STATUS.execute(
        WorkflowStatus.class, () -> services.lookup.getStatus(workflowId));
  }

  @Override
  public void cancel() {
    // The checkpoint stores true, and not the count, which a lost reply would change.
    BuiltInCall.CANCEL.execute(
        Boolean.class,
        () -> {
          // After a restore or failover, another workflow may have the cached row ID.
          long storedRowId = services.lookup.getRowId(workflowId);
          Long cachedRowId = rowId;
          if (cachedRowId != null && cachedRowId != storedRowId) {
            throw WorkflowLookup.createNotFoundError(workflowId);
          }
          services.cancellations.cancel(
              List.of(storedRowId), CancelReason.CANCELLED, /* cascade= */ true);
          return true;
        });
  }

  @Override
  public T result() {
    return awaitResult(Micros.NEVER);
  }

  @Override
  public T result(Duration timeout) {
    return awaitResult(Micros.of(requireNonNull(timeout)));
  }

  /// The result of a direct call, which throws the workflow's own exception.
  public T getResultOrRethrow() {
    try {
      return result();
    } catch (WorkflowFailedException e) {
      throw ThrowingCallable.rethrow(requireNonNull(e.getCause()));
    }
  }

  @Override
  public CompletableFuture<T> resultAsync() {
    ExecutionScope.rejectFutureInWorkflowCode("resultAsync");
    CompletableFuture<T> future = new CompletableFuture<>();
    if (rowId == null) {
      Threads.startVirtual(() -> completeWhenEnded(future));
    } else {
      completeWhenEnded(future);
    }
    return future;
  }

  private void completeWhenEnded(CompletableFuture<T> future) {
    try {
      PendingWait wait = services.poller.register(WaitCondition.forEnd(getRowId(), workflowId));
      var _ =
          wait.getMatch()
              .whenCompleteAsync(
                  (_, _) -> {
                    try {
                      future.complete(decodeOrThrow(wait.getResult()));
                    } catch (RuntimeException | Error e) {
                      future.completeExceptionally(e);
                    }
                  },
                  Threads::startVirtual);
      var _ = future.whenComplete((_, _) -> services.poller.unregister(wait));
    } catch (DBOSException e) {
      future.completeExceptionally(e);
    }
  }

  private T awaitResult(long timeoutMicros) {
    WorkflowContext context =
        ExecutionScope.findCheckpointingContext("A wait for a workflow's result");
    if (context == null) {
      return decodeOrThrow(
          services.poller.await(WaitCondition.forEnd(getRowId(), workflowId), timeoutMicros));
    }
    DurableCall call = context.journal().beginCall(CallKind.RESULT, workflowId);
    CallResult result = call.replayOrExecute(() -> awaitDurably(context, call, timeoutMicros));
    if (!result.isSuccess()) {
      throw context
          .journal()
          .trackFailure(
              call.getPosition(),
              WorkflowExceptions.forResult(workflowId, result, call::decodeFailure));
    }
    return cast(call.decode(result.value(), resultType));
  }

  private CallResult awaitDurably(WorkflowContext context, DurableCall call, long timeoutMicros) {
    CallResult cached = cachedResult;
    cachedResult = null;
    return cached != null
        ? cached
        : context.awaitWorkflow(
            call, () -> WaitCondition.forEnd(getRowId(), workflowId), timeoutMicros);
  }

  private T decodeOrThrow(CallResult result) {
    if (!result.isSuccess()) {
      ClassLoader exceptionLoader =
          loader != null
              ? loader
              : requireNonNullElse(
                  Thread.currentThread().getContextClassLoader(), getClass().getClassLoader());
      throw WorkflowExceptions.forResult(
          workflowId, result, stored -> services.codec.decodeError(stored, exceptionLoader));
    }
    return cast(services.codec.decode(result.value(), resultType));
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // It was decoded as resultType.
  private T cast(@Nullable Object value) {
    return (T) value;
  }

  @Override
  public String toString() {
    return "WorkflowHandle[" + workflowId + "]";
  }
}
