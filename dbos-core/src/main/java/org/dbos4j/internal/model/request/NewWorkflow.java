package org.dbos4j.internal.model.request;

import org.jspecify.annotations.Nullable;

/// A workflow to insert.
///
/// @param generatedId whether `workflowId` was just generated, so that it cannot exist yet
/// @param message is sent to the workflow in the same transaction

public record NewWorkflow(
    String workflowId,
    boolean generatedId,
    int queueId,
    int typeId,
    String arguments,
    StartOptions options,
    @Nullable String trace,
    @Nullable Message message) {
  /// Whether `workflowId` was derived from a parent or a schedule.
  public boolean hasDerivedId() {
    return !generatedId && options.id() == null;
  }

  public NewWorkflow withId(String id) {
    Message readdressed =
        message == null
            ? null
            : new Message(id, message.topic(), message.value(), message.idempotencyKey());
    return new NewWorkflow(id, false, queueId, typeId, arguments, options, trace, readdressed);
  }
}
