package org.dbos4j.internal.execution.replay;

import static java.util.Objects.requireNonNullElse;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.WorkflowException;
import org.dbos4j.internal.client.WorkflowExceptions;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.execution.control.AbortSignal;
import org.dbos4j.internal.execution.control.ExecutionControl;
import org.dbos4j.internal.model.CallKind;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.CancelReason;
import org.dbos4j.internal.model.Checkpoint;
import org.dbos4j.internal.model.ClaimState;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.HistoryEntry;
import org.dbos4j.internal.model.HistoryGuard;
import org.jspecify.annotations.Nullable;

/// Numbers a workflow's durable calls, pairs them with its history, and writes new entries.
///
/// An entry that only records a read, such as the time or a child's result, is deferred. It is
/// written before the workflow's next effect, so no effect can depend on a lost entry. Unless a
/// method says otherwise, only the workflow's thread may call it.
public final class Journal {
  /// The call that threw, and the first call after the exception reached the workflow.
  private record FailureOrigin(int position, int nextPosition) {}

  private static final int MAX_CALLS = 1_000_000;
  private static final int MAX_DEFERRED_ENTRIES = 1000;
  private static final long MAX_DEFERRED_CHARS = 1 << 20;
  private static final int MAX_CAUSES = 100;

  // The stored names of marker entries.
  private static final String THROW_MARKER = "thrown before call";
  private static final String CANCELLATION_MARKER = "stop";

  final ClaimedTask task;
  final ExecutionControl control;
  final Codec codec;
  final ClassLoader loader;
  final LongSupplier clockMicros;
  private final HistoryStore store;
  private final BooleanSupplier inWorkflowCode;
  private final Consumer<HistoryEntry> checkpointListener;
  private final HistoryCursor history;
  private List<HistoryEntry> deferred = new ArrayList<>(0);
  private long deferredChars;
  private Checkpoint.@Nullable Receipt deferredReceipt;
  private @Nullable Map<Throwable, FailureOrigin> failureOrigins;
  private boolean cancellationMarked;
  private int position;
  private int endPosition = MAX_CALLS;
  private int callCount;
  private volatile HistoryGuard guard = HistoryGuard.NONE;

  /// @param loader loads the classes of stored exceptions
  /// @param inWorkflowCode whether the calling thread runs workflow code, and not a step
  /// @param checkpointListener is called with the last entry of each committed checkpoint
  public Journal(
      ClaimedTask task,
      ExecutionControl control,
      HistoryStore store,
      Codec codec,
      ClassLoader loader,
      LongSupplier clockMicros,
      BooleanSupplier inWorkflowCode,
      Consumer<HistoryEntry> checkpointListener) {
    this.task = task;
    this.control = control;
    this.store = store;
    this.codec = codec;
    this.loader = loader;
    this.clockMicros = clockMicros;
    this.inWorkflowCode = inWorkflowCode;
    this.checkpointListener = checkpointListener;
    history = new HistoryCursor(task, store, control);
  }

  /// The position of the next call.
  public int getPosition() {
    return position;
  }

  public int getCallCount() {
    return callCount;
  }

  /// Whether this execution has written an entry.
  public boolean hasProgressed() {
    return !guard.entries().isEmpty();
  }

  /// What the next write must require. Any thread may call it.
  public HistoryGuard getGuard() {
    return guard;
  }

  /// Numbers the following calls from `first`, and rejects any from `end` on.
  public void setPositionRange(int first, int end) {
    position = first;
    endPosition = end;
  }

  public DurableCall beginCall(CallKind kind, String name) {
    return reservePosition(false).identify(kind, name);
  }

  /// Takes the next position, for a call whose name is not known yet.
  public DurableCall reservePosition(boolean async) {
    control.throwIfAborted();
    if (position >= endPosition) {
      throw new DBOSException(
          position < 0
              ? "A compensation exceeds the limit of 999 durable calls."
              : String.format(
                  Locale.ROOT,
                  "Workflow '%s' has reached the limit of %,d durable calls. Use Durable.continueAsNew.",
                  task.workflowId(),
                  MAX_CALLS));
    }
    callCount++;
    int reserved = position++;
    return new DurableCall(this, reserved, history.takeEntries(reserved), async);
  }

  /// The entry that replay reaches next, if any.
  public @Nullable HistoryEntry peekEntry() {
    if (position >= 0) {
      return history.peekEntry(position);
    }
    List<HistoryEntry> entries = history.takeEntries(position);
    return entries.isEmpty() ? null : entries.getFirst();
  }

  public boolean hasCompensations() {
    peekEntry();
    return history.hasCompensations();
  }

  /// Halts the workflow because its code has diverged from its history.
  public AbortSignal haltOnMismatch(String detail) {
    return control.halt("The code no longer matches the history: " + detail + ".");
  }

  /// Must precede anything that is not a replay. It also throws at shutdown. Any thread may call
  /// it.
  public void throwIfCancelled() {
    control.throwIfAborted();
    if (control.isCancellationPending()) {
      throw createCancellationError();
    }
    control.throwIfShuttingDown();
  }

  /// The exception for the pending cancellation. The first one in workflow code also marks its
  /// position in the history.
  public WorkflowException createCancellationError() {
    CancelReason reason = requireNonNullElse(control.getCancelReason(), CancelReason.CANCELLED);
    if (!cancellationMarked && inWorkflowCode.getAsBoolean()) {
      cancellationMarked = true;
      defer(
          HistoryEntry.marker(
              Math.max(0, position - 1),
              CallKind.CANCELLATION,
              CANCELLATION_MARKER,
              reason.toCallStatus(),
              null,
              clockMicros.getAsLong()));
    }
    return WorkflowExceptions.forCancellation(task.workflowId(), reason);
  }

  /// Remembers which call threw `failure`, so that a retry of the workflow can start there.
  public <T extends Throwable> T trackFailure(int failedPosition, T failure) {
    if (failureOrigins == null) {
      failureOrigins = new WeakHashMap<>();
    }
    failureOrigins.put(failure, new FailureOrigin(failedPosition, position));
    return failure;
  }

  /// Returns the position of the call that threw `failure` or a cause of it, or null. For an async
  /// step it also records when the exception reached the workflow.
  public @Nullable Integer recordFailedPosition(Throwable failure) {
    FailureOrigin origin = findOrigin(failure);
    if (origin == null) {
      return null;
    }
    if (origin.nextPosition > origin.position + 1) {
      defer(
          HistoryEntry.marker(
              origin.position,
              CallKind.RESULT,
              THROW_MARKER,
              CallStatus.SUCCESS,
              String.valueOf(origin.nextPosition),
              clockMicros.getAsLong()));
    }
    return origin.position;
  }

  private @Nullable FailureOrigin findOrigin(Throwable failure) {
    Throwable cause = failure;
    for (int depth = 0; failureOrigins != null && cause != null && depth < MAX_CAUSES; depth++) {
      FailureOrigin origin = failureOrigins.get(cause);
      if (origin != null) {
        return origin;
      }
      cause = cause.getCause();
    }
    return null;
  }

  void defer(HistoryEntry entry) {
    deferred.add(entry);
    String value = entry.value();
    deferredChars += value == null ? 0 : value.length();
    if (deferred.size() >= MAX_DEFERRED_ENTRIES || deferredChars > MAX_DEFERRED_CHARS) {
      flush();
    }
  }

  /// The message stays unread in the database until `entry` is written.
  public void deferReceipt(HistoryEntry entry, Checkpoint.Receipt receipt) {
    deferredReceipt = receipt;
    defer(entry);
  }

  /// Must precede a check for messages.
  public void flushReceipt() {
    if (deferredReceipt != null) {
      flush();
    }
  }

  /// Writes the deferred entries.
  public void flush() {
    if (!deferred.isEmpty()) {
      write(takeDeferred(null));
    }
  }

  /// Writes the deferred entries and `entry`.
  void append(HistoryEntry entry, Checkpoint.@Nullable Effect effect) {
    if (effect != null) {
      flushReceipt();
    }
    deferred.add(entry);
    write(takeDeferred(effect));
  }

  /// The deferred entries, if any, for a write that commits them in its own transaction. The caller
  /// must then call [#confirmClaim] and [#onCheckpoint].
  public @Nullable Checkpoint takeDeferred() {
    return deferred.isEmpty() ? null : takeDeferred(null);
  }

  private Checkpoint takeDeferred(Checkpoint.@Nullable Effect effect) {
    Checkpoint checkpoint =
        new Checkpoint(task.token(), guard, deferred, effect == null ? deferredReceipt : effect);
    deferredReceipt = null;
    deferred = new ArrayList<>(1);
    deferredChars = 0;
    return checkpoint;
  }

  /// Reads whether the workflow is cancelled, and aborts if the claim is lost.
  public void refreshClaimState() {
    write(List.of(), null);
  }

  /// Writes `entries` without the deferred ones. Any thread may call it.
  public void write(List<HistoryEntry> entries, Checkpoint.@Nullable Effect effect) {
    write(new Checkpoint(task.token(), guard, entries, effect));
  }

  private void write(Checkpoint checkpoint) {
    confirmClaim(control.commit(() -> store.append(checkpoint)));
    if (!checkpoint.entries().isEmpty()) {
      onCheckpoint(checkpoint.guard(), checkpoint.entries().getLast());
    }
  }

  /// Applies what a checkpoint found, and aborts if the claim is lost.
  public void confirmClaim(ClaimState state) {
    if (!control.applyClaimState(state)) {
      control.throwIfOwnershipLost();
    }
  }

  /// @param checked the guard that the committed write required
  public void onCheckpoint(HistoryGuard checked, HistoryEntry last) {
    synchronized (this) {
      guard =
          guard.advance(
              checked, new HistoryGuard.Entry(task.token(), last.position(), last.attempt()));
    }
    checkpointListener.accept(last);
  }
}
