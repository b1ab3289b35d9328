package org.dbos4j.internal.execution.operation;

import static java.util.Objects.requireNonNull;

import module java.base;

import java.sql.Connection;
import org.dbos4j.DBOSException;
import org.dbos4j.SerializationException;
import org.dbos4j.internal.client.ConditionPoller;
import org.dbos4j.internal.client.WorkflowExceptions;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.task.WorkflowLookup;
import org.dbos4j.internal.db.write.SendMessage;
import org.dbos4j.internal.db.write.WriteRouter;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.model.CallKind;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.Checkpoint;
import org.dbos4j.internal.model.WaitCondition;
import org.dbos4j.internal.model.request.Message;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.Preconditions;
import org.dbos4j.internal.util.WorkflowIds;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Sends and receives messages, and reads events. Every message has an idempotency key, which makes
/// it arrive once.
public record MessageOperations(
    WriteRouter writes,
    WorkflowLookup lookup,
    ConditionPoller poller,
    Codec codec,
    Supplier<@Nullable Connection> ambientTransaction) {
  private static final Logger log = LoggerFactory.getLogger(MessageOperations.class);

  /// The stored value of a send to a workflow that has ended. That of any other send is null.
  private static final String NOT_DELIVERED = "false";

  /// @param key null to derive one from the sender's position, or outside a workflow to generate
  ///   one
  /// @return false if the receiver has ended
  public boolean send(
      String workflowId,
      String topic,
      @Nullable Object payload,
      @Nullable String key,
      @Nullable Connection connection) {
    Preconditions.checkName("workflowId", workflowId);
    Preconditions.checkName("topic", topic);
    if (payload == null) {
      throw new DBOSException(
          "message must not be null, which the receiver would read as a timeout");
    }
    String value = codec.encodeUntyped(payload);
    WorkflowContext sender = ExecutionScope.findCheckpointingContext("Sending a message");
    if (sender != null) {
      if (connection != null) {
        throw new DBOSException("A workflow's send cannot join a transaction. Send from a step.");
      }
      DurableCall call = sender.journal().beginCall(CallKind.SEND, topic);
      Message message =
          new Message(workflowId, topic, value, key == null ? call.getIdempotencyKey() : key);
      String stored =
          call.replayOrExecuteValue(() -> {
            call.flushEarlierEntries();
            return sendFenced(sender, message) ? null : NOT_DELIVERED;
          });
      return stored == null;
    }
    ExecutionScope.StepAttempt attempt = ExecutionScope.findStepAttempt();
    String messageKey =
        key != null
            ? key
            : attempt == null
                ? WorkflowIds.generate()
                : attempt.createMessageKey(workflowId, topic);
    Message message = new Message(workflowId, topic, value, messageKey);
    Connection transaction = connection != null ? connection : ambientTransaction.get();
    if (attempt != null
        && transaction == null
        && attempt.context.operations().getMessages().equals(this)) {
      attempt.checkMayWrite();
      return sendFenced(attempt.context, message);
    }
    return checkDelivered(writes.commitExternalMessage(message, transaction), message);
  }

  /// Sends through the instance that runs `sender`, whose database has its claim.
  private static boolean sendFenced(WorkflowContext sender, Message message) {
    WriteRouter senderWrites = sender.operations().getMessages().writes;
    SendMessage.Result result =
        sender
            .control()
            .commit(() ->
                senderWrites.commitWorkflowMessage(
                    message, sender.task().token(), sender.journal().getGuard()));
    if (result == SendMessage.Result.SENDER_FENCED) {
      throw sender.control().loseOwnership();
    }
    return checkDelivered(result, message);
  }

  private static boolean checkDelivered(SendMessage.Result result, Message message) {
    if (result == SendMessage.Result.NO_SUCH_WORKFLOW) {
      throw WorkflowLookup.createNotFoundError(message.workflowId());
    }
    return result == SendMessage.Result.DELIVERED;
  }

  public static Optional<Object> receive(String topic, Type type, Duration timeout) {
    WorkflowContext context = ExecutionScope.requireWorkflowCode("Durable.recv");
    DurableCall call =
        context.journal().beginCall(CallKind.RECEIVE, Preconditions.checkName("topic", topic));
    CallResult result =
        call.replayOrExecute(() ->
            takeMessage(
                context, call, type, call.getDeadlineMicros(Micros.of(requireNonNull(timeout)))));
    return result.isSuccess()
        ? Optional.ofNullable(call.decode(result.value(), type))
        : Optional.empty();
  }

  private static CallResult takeMessage(
      WorkflowContext context, DurableCall call, Type type, long deadlineMicros) {
    String topic = call.getName();
    while (true) {
      context.journal().flushReceipt();
      WaitCondition.Match match =
          context
              .waiter()
              .await(call, WaitCondition.forMessage(context.task().rowId(), topic), deadlineMicros);
      CallResult result = match.result();
      if (result.status() == CallStatus.EXPIRED) {
        return result;
      }
      if (!result.isSuccess()) {
        throw context.control().loseOwnership();
      }
      try {
        context.codec().decode(result.value(), type);
      } catch (SerializationException e) {
        log.warn(
            "Workflow '{}' rejected a message on topic '{}'. {}",
            context.task().workflowId(),
            topic,
            e.getMessage());
        call.recordWait(deadlineMicros);
        result = new CallResult(CallStatus.REJECTED, context.codec().encodeError(e));
      }
      context
          .journal()
          .deferReceipt(
              call.addEntry(result.status(), result.value()),
              new Checkpoint.Receipt(topic, match.messageNumber(), result.status()));
      if (result.isSuccess()) {
        return result;
      }
    }
  }

  public Optional<Object> getEvent(String workflowId, String key, Type type, Duration timeout) {
    Preconditions.checkName("workflowId", workflowId);
    Preconditions.checkName("key", key);
    long timeoutMicros = Micros.of(requireNonNull(timeout));
    WorkflowContext context = ExecutionScope.findCheckpointingContext("getEvent");
    if (context == null) {
      return toEventValue(
          workflowId,
          poller.await(
              WaitCondition.forEvent(lookup.getRowId(workflowId), workflowId, key), timeoutMicros),
          stored -> codec.decode(stored, type));
    }
    WorkflowLookup ownLookup = context.operations().getMessages().lookup;
    DurableCall call = context.journal().beginCall(CallKind.GET_EVENT, key);
    CallResult result =
        call.replayOrExecute(() ->
            context.awaitWorkflow(
                call,
                () -> WaitCondition.forEvent(ownLookup.getRowId(workflowId), workflowId, key),
                timeoutMicros));
    return toEventValue(workflowId, result, stored -> call.decode(stored, type));
  }

  private static Optional<Object> toEventValue(
      String workflowId, CallResult result, Function<@Nullable String, @Nullable Object> decoder) {
    WorkflowExceptions.throwIfUnavailable(workflowId, result);
    return result.isSuccess()
        ? Optional.ofNullable(decoder.apply(result.value()))
        : Optional.empty();
  }
}
