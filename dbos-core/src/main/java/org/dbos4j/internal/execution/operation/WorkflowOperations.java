package org.dbos4j.internal.execution.operation;

import module java.base;

import java.sql.Connection;
import javax.sql.DataSource;
import org.dbos4j.DBOSException;
import org.dbos4j.SqlCall;
import org.dbos4j.StepAdvice;
import org.dbos4j.StepTransaction;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.internal.client.WorkflowSubmitter;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.NameIdCache;
import org.dbos4j.internal.db.write.StoredWorkflow;
import org.dbos4j.internal.db.write.WriteRouter;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.model.StoredChild;
import org.dbos4j.internal.model.request.Invocation;
import org.dbos4j.internal.model.request.StepDefinition;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// Starts workflows and creates their handles, for one instance. From workflow code a start creates
/// children; from anywhere else it is a plain insert.
public final class WorkflowOperations {
  private final WorkflowSubmitter submitter;
  private final WriteRouter writes;
  private final MessageOperations messages;
  private final WorkflowHandleImpl.Services handleServices;
  private final Database database;
  private final ExternalResultPruner pruner;
  private final Supplier<@Nullable Connection> ambientTransaction;
  private volatile StepAdvice advice = (_, _, arguments, code) -> code.run(arguments);

  /// @param ambientTransaction supplies the calling thread's transaction, if a framework manages
  ///   one
  public WorkflowOperations(
      WorkflowSubmitter submitter,
      WriteRouter writes,
      MessageOperations messages,
      WorkflowHandleImpl.Services handleServices,
      Database database,
      Supplier<@Nullable Connection> ambientTransaction) {
    this.submitter = submitter;
    this.writes = writes;
    this.messages = messages;
    this.handleServices = handleServices;
    this.database = database;
    this.ambientTransaction = ambientTransaction;
    pruner = new ExternalResultPruner(database);
  }

  public void setAdvice(StepAdvice advice) {
    this.advice = advice;
  }

  public MessageOperations getMessages() {
    return messages;
  }

  public Codec getCodec() {
    return handleServices.codec();
  }

  public <T extends @Nullable Object> WorkflowHandle<T> getHandle(
      String workflowId, Type resultType) {
    return new WorkflowHandleImpl<>(
        handleServices,
        Preconditions.checkName("workflowId", workflowId),
        null,
        resultType,
        null,
        null);
  }

  /// Starts a workflow that has no queue.
  public <T extends @Nullable Object> WorkflowHandleImpl<T> start(
      Invocation call, boolean mayJoinTransaction) {
    WorkflowContext parent = ExecutionScope.findCheckpointingContext("Starting a workflow");
    if (parent != null) {
      return this.<T>startChildren(parent, NameIdCache.INTERNAL_QUEUE, List.of(call)).getFirst();
    }
    return createHandle(
        call, submitter.start(call, mayJoinTransaction ? findTransaction(call) : null));
  }

  /// Enqueues all `calls` in one transaction.
  public <T extends @Nullable Object> List<WorkflowHandleImpl<T>> enqueue(
      String queue, List<Invocation> calls) {
    if (calls.isEmpty()) {
      return List.of();
    }
    WorkflowContext parent = ExecutionScope.findCheckpointingContext("Enqueuing a workflow");
    if (parent != null) {
      return startChildren(parent, queue, calls);
    }
    Connection given = calls.getFirst().options().connection();
    if (calls.stream().anyMatch(call -> !isSameConnection(call.options().connection(), given))) {
      throw new DBOSException("The workflows of one enqueueAll must share one connection.");
    }
    List<StoredWorkflow> stored =
        submitter.enqueue(queue, calls, findTransaction(calls.getFirst()));
    return IntStream.range(0, calls.size())
        .mapToObj(i -> this.<T>createHandle(calls.get(i), stored.get(i)))
        .toList();
  }

  public <T extends @Nullable Object> CompletableFuture<WorkflowHandle<T>> enqueueAsync(
      String queue, Invocation call) {
    ExecutionScope.rejectFutureInWorkflowCode("enqueueAsync");
    return findTransaction(call) != null
        ? CompletableFuture.completedFuture(this.<T>enqueue(queue, List.of(call)).getFirst())
        : submitter.enqueueAsync(queue, call, stored -> this.<T>createHandle(call, stored));
  }

  /// The children are written by the instance that runs `parent`, whose database has its claim.
  private <T extends @Nullable Object> List<WorkflowHandleImpl<T>> startChildren(
      WorkflowContext parent, String queue, List<Invocation> calls) {
    WorkflowOperations owner = parent.operations();
    StoredChild[] children =
        new ChildWorkflows(parent, submitter, owner.writes, queue).start(calls);
    return IntStream.range(0, children.length)
        .mapToObj(i ->
            new WorkflowHandleImpl<T>(
                owner.handleServices,
                children[i].id(),
                children[i].getRowId(),
                calls.get(i).resultType(),
                calls.get(i).loader(),
                queue))
        .toList();
  }

  private <T extends @Nullable Object> WorkflowHandleImpl<T> createHandle(
      Invocation call, StoredWorkflow stored) {
    return new WorkflowHandleImpl<>(
        handleServices,
        stored.workflowId(),
        stored.rowId(),
        call.resultType(),
        call.loader(),
        null);
  }

  @SuppressWarnings(
      "ReferenceEquality") // A proxy's equals may be delegated to the connection behind it.
  private static boolean isSameConnection(@Nullable Connection one, @Nullable Connection other) {
    return one == other;
  }

  private @Nullable Connection findTransaction(Invocation call) {
    Connection given = call.options().connection();
    return given != null ? given : ambientTransaction.get();
  }

  /// Runs `code` as a transactional step of the calling workflow.
  ///
  /// @param external null for the system database
  public static @Nullable Object runTransaction(
      StepDefinition step, String isolation, @Nullable DataSource external, SqlCall<?> code) {
    ExecutionScope scope = ExecutionScope.requireScope(step);
    if (scope instanceof ExecutionScope.StepAttempt) {
      throw new DBOSException(
          "Durable.transaction is a step of its own, and cannot be called inside another.");
    }
    WorkflowOperations owner = scope.context.operations();
    SqlCall<?> advised = owner.applyAdvice(code, external);
    return StepExecutor.execute(
        step,
        new Object[0],
        new TransactionalStep(
            owner.database, owner.pruner, scope.context, step, isolation, external, advised));
  }

  @SuppressWarnings("NullAway") // The type argument of SqlCall may be nullable.
  private SqlCall<?> applyAdvice(SqlCall<?> code, @Nullable DataSource external) {
    return connection -> advice.aroundTransaction(connection, external, code);
  }

  /// Runs a container's transaction within the current attempt of `step`.
  public static @Nullable Object runContainerTransaction(
      StepDefinition step, StepTransaction.Body body) throws Throwable {
    ExecutionScope.StepAttempt attempt = ExecutionScope.findStepAttempt();
    if (attempt == null || attempt.isInNestedStep()) {
      return body.run(ContainerTransaction.UNRECORDED);
    }
    WorkflowOperations owner = attempt.context.operations();
    return ContainerTransaction.run(owner.database, owner.pruner, attempt, step, body);
  }
}
