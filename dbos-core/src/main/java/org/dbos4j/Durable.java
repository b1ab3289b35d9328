package org.dbos4j;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.internal.engine.WorkflowRegistry;
import org.dbos4j.internal.execution.operation.AsyncStep;
import org.dbos4j.internal.execution.operation.CompletionIterator;
import org.dbos4j.internal.execution.operation.ExecutionScope;
import org.dbos4j.internal.execution.operation.MessageOperations;
import org.dbos4j.internal.execution.operation.StepExecutor;
import org.dbos4j.internal.execution.operation.WorkflowContext;
import org.dbos4j.internal.execution.operation.WorkflowOperations;
import org.dbos4j.internal.model.request.StartOptions;
import org.dbos4j.internal.model.request.StepDefinition;
import org.dbos4j.internal.util.Preconditions;
import org.dbos4j.internal.util.ThrowingCallable;
import org.jspecify.annotations.Nullable;

/// The calls that a workflow makes on its own thread. Each returns the same result on replay. Once
/// the workflow is cancelled or timed out, they throw [WorkflowCancelledException] or
/// [WorkflowTimeoutException]. They may also throw an [Error] that aborts the execution, which must
/// not be caught.
public final class Durable {
  private static final Object[] NO_ARGUMENTS = {};

  private Durable() {}

  /// Runs code as a [Step]. Inside another step it is a plain call.
  public static <T extends @Nullable Object, E extends Exception> T step(
      String name, Class<T> type, Call<T, E> code) throws E {
    return step(name, type, StepOptions.defaults(), code);
  }

  public static <T extends @Nullable Object, E extends Exception> T step(
      String name, Class<T> type, StepOptions options, Call<T, E> code) throws E {
    return cast(runStep(name, type, options, code::call));
  }

  public static <T extends @Nullable Object, E extends Exception> T step(
      String name, TypeToken<T> type, Call<T, E> code) throws E {
    return step(name, type, StepOptions.defaults(), code);
  }

  public static <T extends @Nullable Object, E extends Exception> T step(
      String name, TypeToken<T> type, StepOptions options, Call<T, E> code) throws E {
    return cast(runStep(name, type.type(), options, code::call));
  }

  public static <E extends Exception> void step(String name, Action<E> code) throws E {
    step(name, StepOptions.defaults(), code);
  }

  public static <E extends Exception> void step(String name, StepOptions options, Action<E> code)
      throws E {
    runStep(name, Void.class, options, toCallable(code));
  }

  /// Runs SQL as a step that commits together with its checkpoint, and so takes effect exactly
  /// once. The code may run again after a serialization failure or an outage.
  public static <T extends @Nullable Object> T transaction(
      String name, Class<T> type, SqlCall<T> code) throws SQLException {
    return transaction(name, type, TransactionOptions.defaults(), code);
  }

  public static <T extends @Nullable Object> T transaction(
      String name, Class<T> type, TransactionOptions options, SqlCall<T> code) throws SQLException {
    return cast(runTransaction(name, type, options, code));
  }

  public static <T extends @Nullable Object> T transaction(
      String name, TypeToken<T> type, SqlCall<T> code) throws SQLException {
    return transaction(name, type, TransactionOptions.defaults(), code);
  }

  public static <T extends @Nullable Object> T transaction(
      String name, TypeToken<T> type, TransactionOptions options, SqlCall<T> code)
      throws SQLException {
    return cast(runTransaction(name, type.type(), options, code));
  }

  public static void transaction(String name, SqlAction code) throws SQLException {
    transaction(name, TransactionOptions.defaults(), code);
  }

  public static void transaction(String name, TransactionOptions options, SqlAction code)
      throws SQLException {
    SqlCall<Boolean> call =
        connection -> {
          code.run(connection);
          return true;
        };
    runTransaction(name, Boolean.class, options, call);
  }

  /// Runs one step concurrently with the workflow, which does not end before the step does.
  ///
  /// @param step calls exactly one [Step] method or [#step]
  public static <T extends @Nullable Object> Pending<T> async(Call<T, ?> step) {
    return AsyncStep.begin(step::call, null);
  }

  public static Pending<@Nullable Void> async(Action<?> step) {
    return AsyncStep.begin(toCallable(step), step);
  }

  /// Yields handles and parallel steps as they end, in an order that replays.
  public static <P extends Pending<?>> Iterable<P> asCompleted(Collection<P> work) {
    List<P> all = List.copyOf(work);
    return () -> new CompletionIterator<>(all);
  }

  /// Starts a child workflow in the background, like [DBOS#start].
  public static <T extends @Nullable Object> WorkflowHandle<T> start(Call<T, ?> call) {
    return start(call, WorkflowOptions.defaults());
  }

  public static <T extends @Nullable Object> WorkflowHandle<T> start(
      Call<T, ?> call, WorkflowOptions options) {
    WorkflowOperations operations = ExecutionScope.requireContext("Durable.start").operations();
    return operations.start(
        WorkflowRegistry.capture(operations, call, Options.unwrap(options)),
        /* mayJoinTransaction= */ true);
  }

  public static WorkflowHandle<@Nullable Void> start(Action<?> call) {
    return start(call, WorkflowOptions.defaults());
  }

  public static WorkflowHandle<@Nullable Void> start(Action<?> call, WorkflowOptions options) {
    WorkflowOperations operations = ExecutionScope.requireContext("Durable.start").operations();
    return operations.start(
        WorkflowRegistry.capture(operations, call, Options.unwrap(options)),
        /* mayJoinTransaction= */ true);
  }

  /// Waits until a time that the first run fixes. A long sleep takes no thread and no memory.
  public static void sleep(Duration duration) {
    ExecutionScope.requireWorkflowCode("Durable.sleep").sleep(duration);
  }

  /// Receives the oldest message on a topic, and waits if there is none. The result is empty if the
  /// timeout passes. A message that is not of this type is rejected, and the wait continues.
  public static <T> Optional<T> recv(String topic, Class<T> type, Duration timeout) {
    return cast(MessageOperations.receive(topic, type, timeout));
  }

  public static <T> Optional<T> recv(String topic, TypeToken<T> type, Duration timeout) {
    return cast(MessageOperations.receive(topic, type.type(), timeout));
  }

  /// Sends a message exactly once, from a workflow or a step.
  ///
  /// @return false if the workflow has ended, so that the message was not stored
  /// @throws WorkflowNotFoundException if no workflow has the ID
  public static boolean send(String workflowId, String topic, Object message) {
    return getMessages("Durable.send").send(workflowId, topic, message, null, null);
  }

  /// Publishes a value under a key, replacing the last. It stays readable after the workflow ends.
  public static void setEvent(String key, Object value) {
    ExecutionScope.requireContext("Durable.setEvent").outputs().setEvent(key, value);
  }

  /// Like [DBOSAccess#getEvent], with a durable wait.
  public static <T> Optional<T> getEvent(
      String workflowId, String key, Class<T> type, Duration timeout) {
    return cast(getMessages("Durable.getEvent").getEvent(workflowId, key, type, timeout));
  }

  public static <T> Optional<T> getEvent(
      String workflowId, String key, TypeToken<T> type, Duration timeout) {
    return cast(getMessages("Durable.getEvent").getEvent(workflowId, key, type.type(), timeout));
  }

  /// Appends to one of the workflow's streams: exactly once from the workflow's own code, and once
  /// for each attempt from a step.
  public static void writeStream(String key, Object item) {
    ExecutionScope.requireContext("Durable.writeStream").outputs().writeStream(key, item);
  }

  /// Ends the stream for its readers; not from a step. The end of the workflow does so too.
  public static void closeStream(String key) {
    ExecutionScope.requireWorkflowCode("Durable.closeStream").outputs().closeStream(key);
  }

  /// Registers a compensation, which runs if the workflow fails, is cancelled or times out.
  /// Compensations run newest first, and one that fails does not stop the others. Register it
  /// before the step that it reverts, because an interrupted step may have taken effect.
  ///
  /// @param compensation workflow code, which usually calls one [Step] method
  public static void onFailure(Action<?> compensation) {
    ExecutionScope.requireWorkflowCode("Durable.onFailure")
        .registerCompensation(null, toCallable(compensation));
  }

  /// Like [#onFailure(Action)], for code that is to run as one step.
  public static void onFailure(String name, Action<?> compensation) {
    onFailure(name, StepOptions.defaults(), compensation);
  }

  public static void onFailure(String name, StepOptions options, Action<?> compensation) {
    ExecutionScope.requireWorkflowCode("Durable.onFailure")
        .registerCompensation(
            Preconditions.checkName("The step's name", name),
            toCallable(() -> step(name, options, compensation)));
  }

  /// The database's time.
  public static Instant now() {
    return ExecutionScope.requireContext("Durable.now").readTime();
  }

  public static UUID randomUUID() {
    return ExecutionScope.requireContext("Durable.randomUUID").generateUuid();
  }

  /// A generator whose seed is checkpointed. It is not for secrets, nor for use inside steps.
  public static RandomGenerator random() {
    // The one generator whose algorithm the JDK promises never to change.
    return new Random(
        ExecutionScope.requireContext("Durable.random").generateUuid().getLeastSignificantBits());
  }

  /// Guards a change to a workflow's calls. It is false for a workflow that had passed this point
  /// before the patch existed, and true for all others.
  public static boolean patch(String name) {
    return ExecutionScope.requireWorkflowCode("Durable.patch").applyPatch(name);
  }

  /// Replaces [#patch] once no unfinished workflow needs the old code.
  public static void retirePatch(String name) {
    ExecutionScope.requireWorkflowCode("Durable.retirePatch").retirePatch(name);
  }

  /// Restarts the workflow with new arguments and an empty history, on any version, and never
  /// returns. The workflow keeps its ID, messages, events and streams, and goes to the tail of its
  /// queue.
  ///
  /// @param next calls the running workflow's own method
  public static <T extends @Nullable Object> T continueAsNew(Call<T, ?> next) {
    WorkflowContext context = ExecutionScope.requireWorkflowCode("Durable.continueAsNew");
    throw context.continueAsNew(
        WorkflowRegistry.capture(context.operations(), next, StartOptions.DEFAULT));
  }

  public static void continueAsNew(Action<?> next) {
    WorkflowContext context = ExecutionScope.requireWorkflowCode("Durable.continueAsNew");
    throw context.continueAsNew(
        WorkflowRegistry.capture(context.operations(), next, StartOptions.DEFAULT));
  }

  /// The ID of the workflow that is running, from its own code or from a step.
  public static String workflowId() {
    return ExecutionScope.requireContext("Durable.workflowId").task().workflowId();
  }

  /// Inside a step: a key that is the same for all its attempts, across crashes too, and differs
  /// for every other step. Give it to the service that the step calls.
  public static String idempotencyKey() {
    return ExecutionScope.getIdempotencyKey();
  }

  private static @Nullable Object runStep(
      String name, Type type, StepOptions options, ThrowingCallable code) {
    return StepExecutor.execute(
        new StepDefinition(name, type, Options.unwrap(options)), NO_ARGUMENTS, code);
  }

  private static @Nullable Object runTransaction(
      String name, Type type, TransactionOptions options, SqlCall<?> code) {
    return WorkflowOperations.runTransaction(
        new StepDefinition(name, type, Options.unwrap(options.step)),
        options.isolation.name().replace('_', ' '),
        options.dataSource,
        code);
  }

  private static MessageOperations getMessages(String call) {
    return ExecutionScope.requireContext(call).operations().getMessages();
  }

  private static ThrowingCallable toCallable(Action<?> action) {
    return () -> {
      action.run();
      return null;
    };
  }

  @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
  private static <T extends @Nullable Object> T cast(@Nullable Object decoded) {
    return (T) decoded;
  }
}
