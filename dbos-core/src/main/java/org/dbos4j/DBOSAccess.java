package org.dbos4j;

import module java.base;

import org.dbos4j.internal.engine.ClientRuntime;
import org.dbos4j.internal.execution.operation.ExecutionScope;
import org.dbos4j.internal.execution.operation.WorkflowOperations;
import org.dbos4j.internal.model.request.WorkflowDefinition;
import org.jspecify.annotations.Nullable;

/// The operations that a [DBOS] and a [DBOSClient] share. They work on workflows in any process.
/// Inside a workflow, `send`, `getEvent` and the calls on handles are checkpointed.
public abstract sealed class DBOSAccess implements AutoCloseable permits DBOS, DBOSClient {
  DBOSAccess() {}

  abstract ClientRuntime getRuntime();

  final WorkflowOperations getOperations() {
    return getRuntime().getOperations();
  }

  /// The workflow of this name, if this process has registered it.
  @Nullable WorkflowDefinition findDefinition(String name) {
    return null;
  }

  /// The version that this process runs workflows on, if it runs any.
  @Nullable String getOwnVersion() {
    return null;
  }

  /// The runtime, for a call that cannot be replayed.
  final ClientRuntime getRuntimeOutsideWorkflow(String call) {
    ExecutionScope.rejectInWorkflowCode(call);
    return getRuntime();
  }

  public final Workflows workflows() {
    return new Workflows(this, null);
  }

  public final Queues queues() {
    return new Queues(this, null);
  }

  public final Versions versions() {
    return new Versions(this, null);
  }

  /// The processes that hold a lease, by application and then oldest first.
  public final List<ExecutorInfo> executors() {
    return getRuntimeOutsideWorkflow("Listing executors")
        .createInspector()
        .readExecutors()
        .executors();
  }

  /// The workflows that cannot make progress without an operator. It scans every unfinished
  /// workflow.
  public final List<Problem> problems() {
    return getRuntimeOutsideWorkflow("Listing problems").createInspector().findProblems();
  }

  public final Schedules schedules() {
    return new Schedules(this, null);
  }

  /// Reads the database's clock, which workflows use. Inside a workflow, use [Durable#now].
  public final Instant now() {
    return getRuntimeOutsideWorkflow("Reading the time").readTime();
  }

  /// The handle of a workflow. If there is none with this ID, calls on the handle throw
  /// [WorkflowNotFoundException].
  public final <T extends @Nullable Object> WorkflowHandle<T> handle(String id, Class<T> type) {
    return getOperations().getHandle(id, type);
  }

  public final <T extends @Nullable Object> WorkflowHandle<T> handle(String id, TypeToken<T> type) {
    return getOperations().getHandle(id, type.type());
  }

  /// Stores a message for a workflow to receive with [Durable#recv].
  ///
  /// @return false if the workflow has ended, so that the message was not stored
  /// @throws WorkflowNotFoundException if no workflow has the ID
  public final boolean send(String workflowId, String topic, Object message) {
    return send(workflowId, topic, message, SendOptions.defaults());
  }

  public final boolean send(String workflowId, String topic, Object message, SendOptions options) {
    var values = Options.unwrap(options);
    return getOperations()
        .getMessages()
        .send(workflowId, topic, message, values.key(), values.transaction());
  }

  /// The latest value of a workflow's event, waiting for the first. It is empty if the timeout
  /// passes, or if the workflow has ended without setting it.
  ///
  /// @throws WorkflowNotFoundException if no workflow has the ID
  public final <T> Optional<T> getEvent(
      String workflowId, String key, Class<T> type, Duration timeout) {
    return readEvent(workflowId, key, type, timeout);
  }

  public final <T> Optional<T> getEvent(
      String workflowId, String key, TypeToken<T> type, Duration timeout) {
    return readEvent(workflowId, key, type.type(), timeout);
  }

  /// The items of a workflow's stream, as they are written. It blocks for the next, and ends when
  /// the stream is closed or the workflow has ended.
  ///
  /// @throws WorkflowNotFoundException if no workflow has the ID
  public final <T> Stream<T> readStream(String workflowId, String key, Class<T> type) {
    return openStream(workflowId, key, type, 0);
  }

  /// Like [#readStream(String, String, Class)], but skips the first `offset` items.
  public final <T> Stream<T> readStream(String workflowId, String key, Class<T> type, long offset) {
    return openStream(workflowId, key, type, offset);
  }

  public final <T> Stream<T> readStream(String workflowId, String key, TypeToken<T> type) {
    return openStream(workflowId, key, type.type(), 0);
  }

  public final <T> Stream<T> readStream(
      String workflowId, String key, TypeToken<T> type, long offset) {
    return openStream(workflowId, key, type.type(), offset);
  }

  @SuppressWarnings("unchecked") // It was decoded as the type that T stands for.
  private <T> Optional<T> readEvent(String workflowId, String key, Type type, Duration timeout) {
    return (Optional<T>) getOperations().getMessages().getEvent(workflowId, key, type, timeout);
  }

  @SuppressWarnings("unchecked") // They are decoded as the type that T stands for.
  private <T> Stream<T> openStream(String workflowId, String key, Type type, long offset) {
    return (Stream<T>)
        getRuntimeOutsideWorkflow("readStream")
            .createStreamReader()
            .read(workflowId, key, type, offset);
  }

  @Override
  public abstract void close();
}
