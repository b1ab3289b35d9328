package org.dbos4j;

import module java.base;

import org.dbos4j.internal.engine.ClientRuntime;
import org.dbos4j.internal.jdbc.HeartbeatConnection;
import org.dbos4j.internal.model.request.Invocation;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// Enqueues, awaits and manages workflows from a program that does not have their code. It never
/// migrates and runs no workflow. It is thread-safe.
public final class DBOSClient extends DBOSAccess {
  private final ClientRuntime runtime;
  private final @Nullable HeartbeatConnection listener;

  /// Connects, and checks the schema.
  ///
  /// @throws DBOSException naming the cause if either fails
  public DBOSClient(ClientConfig config) {
    runtime = ClientRuntime.connect(config);
    listener = config.useListenNotify() ? runtime.startListening() : null;
  }

  @Override
  ClientRuntime getRuntime() {
    return runtime;
  }

  /// Enqueues a workflow, and returns once it is committed.
  ///
  /// @param workflowName its stored name, such as `Crawler.crawl`
  public <T extends @Nullable Object> WorkflowHandle<T> enqueue(
      String queue, String workflowName, Class<T> resultType, @Nullable Object... arguments) {
    return enqueue(WorkflowOptions.defaults(), queue, workflowName, resultType, arguments);
  }

  public <T extends @Nullable Object> WorkflowHandle<T> enqueue(
      String queue, String workflowName, TypeToken<T> resultType, @Nullable Object... arguments) {
    return enqueue(WorkflowOptions.defaults(), queue, workflowName, resultType, arguments);
  }

  public <T extends @Nullable Object> WorkflowHandle<T> enqueue(
      WorkflowOptions options,
      String queue,
      String workflowName,
      Class<T> resultType,
      @Nullable Object... arguments) {
    return enqueueInvocation(queue, createInvocation(options, workflowName, resultType, arguments));
  }

  public <T extends @Nullable Object> WorkflowHandle<T> enqueue(
      WorkflowOptions options,
      String queue,
      String workflowName,
      TypeToken<T> resultType,
      @Nullable Object... arguments) {
    return enqueueInvocation(
        queue, createInvocation(options, workflowName, resultType.type(), arguments));
  }

  /// Like `enqueue`, but the future completes once the workflow is committed.
  public <T extends @Nullable Object> CompletableFuture<WorkflowHandle<T>> enqueueAsync(
      WorkflowOptions options,
      String queue,
      String workflowName,
      Class<T> resultType,
      @Nullable Object... arguments) {
    return enqueueInvocationAsync(
        queue, createInvocation(options, workflowName, resultType, arguments));
  }

  public <T extends @Nullable Object> CompletableFuture<WorkflowHandle<T>> enqueueAsync(
      WorkflowOptions options,
      String queue,
      String workflowName,
      TypeToken<T> resultType,
      @Nullable Object... arguments) {
    return enqueueInvocationAsync(
        queue, createInvocation(options, workflowName, resultType.type(), arguments));
  }

  private <T extends @Nullable Object> CompletableFuture<WorkflowHandle<T>> enqueueInvocationAsync(
      String queue, Invocation call) {
    return getOperations().enqueueAsync(Queue.checkName(queue), call);
  }

  private <T extends @Nullable Object> WorkflowHandle<T> enqueueInvocation(
      String queue, Invocation call) {
    return getOperations().<T>enqueue(Queue.checkName(queue), List.of(call)).getFirst();
  }

  private Invocation createInvocation(
      WorkflowOptions options, String name, Type resultType, @Nullable Object @Nullable [] args) {
    // Java passes a single null as the varargs array itself.
    @Nullable Object[] arguments = args == null ? new Object[] {null} : args;
    return new Invocation(
        Preconditions.checkName("workflowName", name),
        getOperations().getCodec().encodeUntypedArguments(arguments),
        resultType,
        null,
        Options.unwrap(options));
  }

  /// Commits the pending enqueues, fails the waits in progress and closes the connections.
  @Override
  public void close() {
    if (listener != null) {
      listener.close();
    }
    runtime.close();
  }
}
