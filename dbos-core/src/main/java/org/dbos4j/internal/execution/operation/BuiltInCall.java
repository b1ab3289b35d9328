package org.dbos4j.internal.execution.operation;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.execution.replay.Journal;
import org.dbos4j.internal.model.CallKind;

/// The durable calls that the library names itself. Replay compares the stored names, so they must
/// never change.
enum BuiltInCall {
  NOW(CallKind.VALUE, "now"),
  RANDOM(CallKind.VALUE, "random"),
  STATUS(CallKind.VALUE, "status"),
  CANCEL(CallKind.VALUE, "cancel"),
  SLEEP(CallKind.SLEEP, "sleep"),
  AS_COMPLETED(CallKind.COMPLETED, "asCompleted");

  private final CallKind kind;
  private final String storedName;

  BuiltInCall(CallKind kind, String storedName) {
    this.kind = kind;
    this.storedName = storedName;
  }

  DurableCall begin(Journal journal) {
    return journal.beginCall(kind, storedName);
  }

  /// In workflow code, checkpoints what `live` returns or throws. Elsewhere it just calls `live`.
  <T> T execute(Class<T> type, Supplier<T> live) {
    WorkflowContext context = ExecutionScope.findCheckpointingContext(storedName);
    if (context == null) {
      return live.get();
    }
    DurableCall call = begin(context.journal());
    String stored =
        call.replayOrExecuteValue(() -> {
          if (this == CANCEL) {
            // It has an effect, which is safe to repeat.
            call.flushEarlierEntries();
          }
          return context.codec().encode(context.control().retryOnDatabaseError(live), type);
        });
    return type.cast(requireNonNull(call.decode(stored, type)));
  }
}
