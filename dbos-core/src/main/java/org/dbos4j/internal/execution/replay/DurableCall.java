package org.dbos4j.internal.execution.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.SerializationException;
import org.dbos4j.internal.execution.control.AbortSignal;
import org.dbos4j.internal.model.CallKind;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.Checkpoint;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.HistoryEntry;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.ThrowingCallable;
import org.jspecify.annotations.Nullable;

/// One position in a history: the entries that earlier executions stored there, and the means to
/// add more.
public final class DurableCall {
  private final Journal journal;
  private final int position;
  private final boolean async;
  private CallKind kind = CallKind.ASYNC_STEP;
  private String name = "";
  private @Nullable HistoryEntry lastEntry;
  private long startedAtMicros;
  private long storedDeadlineMicros = Micros.NEVER;
  private boolean waitRecorded;

  DurableCall(Journal journal, int position, List<HistoryEntry> entries, boolean async) {
    this.journal = journal;
    this.position = position;
    this.async = async;
    lastEntry = entries.isEmpty() ? null : entries.getLast();
    for (HistoryEntry entry : entries) {
      if (entry.status() == CallStatus.WAITING) {
        waitRecorded = true;
        storedDeadlineMicros = entry.wakeAtMicros();
      }
    }
    startedAtMicros = entries.isEmpty() ? getNowMicros() : entries.getFirst().startedAtMicros();
  }

  /// Names the call. It halts if the history has another call here, and throws if the call has to
  /// run and the workflow is cancelled.
  public DurableCall identify(CallKind kind, String name) {
    this.kind = kind;
    this.name = name;
    if (lastEntry != null && !lastEntry.isCall(kind, name)) {
      throw journal.haltOnMismatch(
          "call %s was %s '%s', and is now %s '%s'"
              .formatted(position, lastEntry.kind(), lastEntry.name(), kind.getStoredName(), name));
    }
    if (!isCompleted()) {
      journal.throwIfCancelled();
    }
    return this;
  }

  /// Returns the stored result if the call is completed. Otherwise it runs `live`, and defers an
  /// entry for its result.
  public CallResult replayOrExecute(Supplier<CallResult> live) {
    if (isCompleted()) {
      return getStoredResult();
    }
    CallResult result = live.get();
    if (!isCompleted()) {
      journal.defer(addEntry(result.status(), result.value()));
    }
    return result;
  }

  /// Like [#replayOrExecute], for a call that returns an encoded value. A `DBOSException` from
  /// `live` is recorded and thrown.
  public @Nullable String replayOrExecuteValue(Supplier<@Nullable String> live) {
    CallResult result =
        replayOrExecute(() -> {
          try {
            return CallResult.success(live.get());
          } catch (DBOSException e) {
            journal.throwIfCancelled();
            return new CallResult(CallStatus.ERROR, journal.codec.encodeError(e));
          }
        });
    if (result.status() == CallStatus.ERROR) {
      throw ThrowingCallable.rethrow(decodeFailure(result.value()));
    }
    return result.value();
  }

  public int getPosition() {
    return position;
  }

  public String getName() {
    return name;
  }

  public boolean isCompleted() {
    return lastEntry != null && lastEntry.status().isFinal();
  }

  public HistoryEntry getLastEntry() {
    return requireNonNull(lastEntry);
  }

  public CallResult getStoredResult() {
    return new CallResult(getLastEntry().status(), getLastEntry().value());
  }

  public int getNextAttempt() {
    return lastEntry == null ? 1 : lastEntry.attempt() + 1;
  }

  /// Whether the last attempt failed, so that the next is due at the last entry's wake time.
  public boolean isAwaitingRetry() {
    return lastEntry != null && lastEntry.status() == CallStatus.RETRY;
  }

  /// The end of a wait, as the first execution fixed it.
  public long getDeadlineMicros(long timeoutMicros) {
    return storedDeadlineMicros != Micros.NEVER || timeoutMicros == Micros.NEVER
        ? storedDeadlineMicros
        : getNowMicros() + timeoutMicros;
  }

  /// Records that the call is about to block. A deadline is committed at once, because a crash
  /// would otherwise move it.
  public void recordWait(long deadlineMicros) {
    if (waitRecorded || isAwaitingRetry()) {
      return;
    }
    waitRecorded = true;
    HistoryEntry entry = adoptEntry(createEntry(CallStatus.WAITING, null, deadlineMicros));
    if (deadlineMicros == Micros.NEVER) {
      journal.defer(entry);
    } else {
      write(entry, null);
    }
  }

  /// The same for every attempt and replay of this call, and different for every other call.
  /// Services store it, so its derivation must never change.
  public String getIdempotencyKey() {
    ClaimedTask task = journal.task;
    String identity =
        task.rowId()
            + " "
            + task.generation()
            + " "
            + position
            + " "
            + name
            + "\0"
            + task.workflowId();
    return UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString();
  }

  public void beginAttempt() {
    startedAtMicros = getNowMicros();
  }

  /// Commits the next entry.
  public void checkpoint(CallStatus status, @Nullable String value) {
    write(addEntry(status, value), null);
  }

  /// Creates the next entry, which the caller must write.
  public HistoryEntry addEntry(CallStatus status, @Nullable String value) {
    return adoptEntry(createEntry(status, value, Micros.NEVER));
  }

  /// Creates an entry that does not count until it is passed to [#adoptEntry].
  public HistoryEntry createEntry(CallStatus status, @Nullable String value, long wakeAtMicros) {
    return new HistoryEntry(
        position,
        getNextAttempt(),
        kind.getStoredName(),
        name,
        status,
        value,
        startedAtMicros,
        getNowMicros(),
        wakeAtMicros);
  }

  public HistoryEntry adoptEntry(HistoryEntry entry) {
    lastEntry = entry;
    return entry;
  }

  public void write(HistoryEntry entry, Checkpoint.@Nullable Effect effect) {
    if (async) {
      journal.write(List.of(entry), effect);
    } else {
      journal.append(entry, effect);
    }
  }

  /// Commits the earlier entries before an effect. For an async step they are already committed.
  public void flushEarlierEntries() {
    if (!async) {
      journal.flush();
    }
  }

  /// Halts the workflow if `stored` cannot be decoded as `type`.
  public @Nullable Object decode(@Nullable String stored, Type type) {
    try {
      return journal.codec.decode(stored, type);
    } catch (SerializationException e) {
      throw haltOnUnreadableValue(e);
    }
  }

  /// The exception to throw for a stored one.
  public Throwable decodeFailure(@Nullable String stored) {
    Throwable failure;
    try {
      failure = journal.codec.decodeErrorExactly(String.valueOf(stored), journal.loader);
    } catch (SerializationException e) {
      throw haltOnUnreadableValue(e);
    }
    return async ? failure : journal.trackFailure(position, failure);
  }

  private AbortSignal haltOnUnreadableValue(SerializationException cause) {
    return journal.control.halt(
        "The stored value of call %s, %s '%s', cannot be read. %s"
            .formatted(position, kind.getStoredName(), name, cause.getMessage()));
  }

  private long getNowMicros() {
    return journal.clockMicros.getAsLong();
  }
}
