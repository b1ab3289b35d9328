package org.dbos4j.internal.execution.operation;

import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.task.HistoryRepository;
import org.dbos4j.internal.execution.control.ExecutionControl;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.execution.replay.Journal;
import org.dbos4j.internal.model.CallKind;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.Checkpoint;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.WaitCondition;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// Writes one execution's events and streams. It numbers the rows itself, which makes a write safe
/// to repeat, and writes one at a time, so that a reader never sees a gap.
public final class OutputWriter {
  private record Tail(long nextNumber, boolean closed) {
    static final Tail EMPTY = new Tail(0, false);
  }

  private final ClaimedTask task;
  private final ExecutionControl control;
  private final Journal journal;
  private final HistoryRepository histories;
  private final Codec codec;
  private final Map<String, Tail> tails = new HashMap<>();

  public OutputWriter(
      ClaimedTask task,
      ExecutionControl control,
      Journal journal,
      HistoryRepository histories,
      Codec codec) {
    this.task = task;
    this.control = control;
    this.journal = journal;
    this.histories = histories;
    this.codec = codec;
  }

  public void setEvent(String key, @Nullable Object value) {
    write(
        "Durable.setEvent",
        CallKind.SET_EVENT,
        key,
        WaitCondition::getEventSubject,
        encode("value", value));
  }

  public void writeStream(String key, @Nullable Object item) {
    write(
        "Durable.writeStream",
        CallKind.STREAM,
        key,
        WaitCondition::getStreamSubject,
        encode("item", item));
  }

  /// Only for workflow code, because the next attempt of a step would find the stream closed.
  public void closeStream(String key) {
    write("Durable.closeStream", CallKind.STREAM, key, WaitCondition::getStreamSubject, null);
  }

  private String encode(String parameter, @Nullable Object value) {
    if (value == null) {
      throw new DBOSException(parameter + " must not be null");
    }
    return codec.encodeUntyped(value);
  }

  private void write(
      String apiCall,
      CallKind kind,
      String key,
      UnaryOperator<String> toSubject,
      @Nullable String value) {
    String subject = toSubject.apply(Preconditions.checkName("key", key));
    if (ExecutionScope.findCheckpointingContext(apiCall) == null) {
      ExecutionScope.StepAttempt attempt = requireNonNull(ExecutionScope.findStepAttempt());
      attempt.checkMayWrite();
      append(subject, attempt.call, value, output -> journal.write(List.of(), output));
      return;
    }
    DurableCall call = journal.beginCall(kind, key);
    call.replayOrExecuteValue(() -> {
      append(
          subject,
          call,
          value,
          output -> call.write(call.addEntry(CallStatus.SUCCESS, null), output));
      return null;
    });
  }

  private void append(
      String subject,
      DurableCall call,
      @Nullable String value,
      Consumer<Checkpoint.Output> commit) {
    synchronized (this) {
      Tail tail = tails.computeIfAbsent(subject, this::readTail);
      if (!tail.closed) {
        commit.accept(new Checkpoint.Output(subject, tail.nextNumber, call.getPosition(), value));
        tails.put(subject, new Tail(tail.nextNumber + 1, value == null));
      } else if (value != null) {
        throw new DBOSException("The " + subject + " is closed.");
      }
    }
  }

  private Tail readTail(String subject) {
    if (!task.hasHistory() && task.generation() == 0) {
      return Tail.EMPTY;
    }
    return control
        .retryOnDatabaseError(() -> histories.findLastItem(task.rowId(), subject))
        .map(last -> new Tail(last.number() + 1, last.value() == null))
        .orElse(Tail.EMPTY);
  }
}
