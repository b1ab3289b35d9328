package org.dbos4j;

import module java.base;

import java.sql.Connection;
import org.dbos4j.internal.model.request.StartOptions;
import org.dbos4j.internal.util.Preconditions;

/// How a workflow is started or enqueued. Begin with [#id] or [#defaults]; each method returns a
/// changed copy.
public sealed interface WorkflowOptions permits Options.OfWorkflow {
  /// What to do when an unfinished workflow on the queue holds the deduplication key.
  enum OnDuplicate {
    /// Throw [DuplicateWorkflowException].
    REFUSE,
    /// Return the handle of the workflow that holds the key.
    RETURN_EXISTING
  }

  static WorkflowOptions defaults() {
    return Options.OfWorkflow.DEFAULTS;
  }

  /// Chooses the ID. Starting an ID that exists runs nothing and returns the existing workflow.
  static WorkflowOptions id(String id) {
    return new Options.OfWorkflow(StartOptions.forId(Preconditions.checkName("workflowId", id)));
  }

  /// Lower values run first. The default is 0, and negative values are allowed.
  default WorkflowOptions priority(int priority) {
    return with(draft -> draft.priority = priority);
  }

  /// Ends the workflow `TIMED_OUT` this long after it first starts to run.
  default WorkflowOptions timeout(Duration timeout) {
    return with(draft -> draft.timeout = Preconditions.checkPositive("timeout", timeout));
  }

  /// Keeps the workflow `DELAYED` for this long before it is enqueued.
  default WorkflowOptions delay(Duration delay) {
    rejectIf(isDebounced(), "delay and debounce");
    return with(draft -> draft.delay = Preconditions.checkNotNegative("delay", delay));
  }

  /// Puts the workflow in the partition of a key, such as a tenant. Keys are served round-robin.
  default WorkflowOptions key(String key) {
    return with(draft -> draft.key = Preconditions.checkName("key", key));
  }

  /// Allows one unfinished workflow with this key on the queue.
  default WorkflowOptions deduplicate(String key, OnDuplicate onDuplicate) {
    rejectIf(isDebounced(), "deduplicate and debounce");
    rejectIf(getValues().message() != null, "deduplicate and message");
    var deduplication =
        new StartOptions.Deduplication(
            Preconditions.checkName("The deduplication key", key),
            onDuplicate == OnDuplicate.REFUSE);
    return with(draft -> draft.uniqueness = deduplication);
  }

  /// Merges calls with the same key into one workflow, which gets the last call's arguments. It is
  /// enqueued `delay` after the last call, and at most `maxDelay` after the first.
  default WorkflowOptions debounce(String key, Duration delay, Duration maxDelay) {
    rejectIf(
        getValues().uniqueness() instanceof StartOptions.Deduplication, "deduplicate and debounce");
    rejectIf(!isDebounced() && !getValues().delay().isZero(), "delay and debounce");
    rejectIf(getValues().id() != null, "id and debounce");
    if (maxDelay.compareTo(delay) < 0) {
      throw new DBOSException("maxDelay (" + maxDelay + ") must be >= delay (" + delay + ")");
    }
    return with(draft -> {
      draft.uniqueness =
          new StartOptions.Debounce(Preconditions.checkName("The debounce key", key), maxDelay);
      draft.delay = Preconditions.checkPositive("delay", delay);
    });
  }

  /// Excludes a child from its parent's cancellation and timeout.
  default WorkflowOptions detached() {
    return with(draft -> draft.detached = true);
  }

  /// Adds an attribute by which listings can find the workflow.
  default WorkflowOptions attribute(String name, String value) {
    Map<String, String> attributes = new HashMap<>(getValues().attributes());
    attributes.put(
        Preconditions.checkName("The attribute's name", name),
        Preconditions.checkName("The attribute's value", value));
    return with(draft -> draft.attributes = attributes);
  }

  /// Sends a message to the workflow in the transaction that starts it, or on its own if the ID
  /// already exists. It requires an [#id].
  default WorkflowOptions message(String topic, Object message) {
    return message(topic, message, SendOptions.defaults());
  }

  /// Like [#message(String, Object)], with an idempotency key for the message.
  default WorkflowOptions message(String topic, Object message, SendOptions options) {
    if (getValues().id() == null) {
      throw new DBOSException("The message option needs an ID: begin with WorkflowOptions.id.");
    }
    rejectIf(getValues().uniqueness() != null, "deduplicate and message");
    if (Options.unwrap(options).transaction() != null) {
      throw new DBOSException("Give the connection to the WorkflowOptions, not to their message.");
    }
    var initial =
        new StartOptions.InitialMessage(
            Preconditions.checkName("topic", topic), message, Options.unwrap(options).key());
    return with(draft -> draft.message = initial);
  }

  /// Inserts the workflow in the caller's transaction on the system database, so that it runs only
  /// if that commits. It is rejected inside a workflow.
  default WorkflowOptions connection(Connection connection) {
    return with(draft -> draft.connection = connection);
  }

  private StartOptions getValues() {
    return Options.unwrap(this);
  }

  private boolean isDebounced() {
    return getValues().uniqueness() instanceof StartOptions.Debounce;
  }

  private WorkflowOptions with(Consumer<StartOptions.Draft> edit) {
    return new Options.OfWorkflow(getValues().with(edit));
  }

  private static void rejectIf(boolean conflict, String options) {
    if (conflict) {
      throw new DBOSException("The workflow options " + options + " cannot be combined.");
    }
  }
}
