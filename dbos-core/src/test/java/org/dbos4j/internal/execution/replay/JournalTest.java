package org.dbos4j.internal.execution.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.dbos4j.DBOSException;
import org.dbos4j.Serializer;
import org.dbos4j.WorkflowTimeoutException;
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
import org.dbos4j.internal.model.Lease;
import org.dbos4j.internal.model.TestTasks;
import org.junit.jupiter.api.Test;

/// Replays against a history in memory.
class JournalTest {
  /// Returns two entries at a time, so that replay crosses page boundaries.
  private static final class InMemoryStore implements HistoryStore {
    final List<HistoryEntry> entries = new ArrayList<>();
    ClaimState claimState = ClaimState.HELD;
    int commitCount;

    @Override
    public HistoryEntry.Page readPage(long rowId, int afterPosition, int afterAttempt) {
      List<HistoryEntry> rest =
          entries.stream()
              .filter(entry -> entry.attempt() != HistoryEntry.MARKER)
              .filter(entry ->
                  entry.position() > afterPosition
                      || (entry.position() == afterPosition && entry.attempt() > afterAttempt))
              .sorted(
                  Comparator.comparingInt(HistoryEntry::position)
                      .thenComparingInt(HistoryEntry::attempt))
              .toList();
      return new HistoryEntry.Page(rest.stream().limit(2).toList(), rest.size() <= 2);
    }

    @Override
    public ClaimState append(Checkpoint checkpoint) {
      commitCount++;
      if (!(claimState instanceof ClaimState.Lost)) {
        entries.addAll(checkpoint.entries());
      }
      return claimState;
    }
  }

  private final InMemoryStore store = new InMemoryStore();
  private long nowMicros = 1_000;

  /// Begins a new execution, as after a crash.
  private Journal beginExecution() {
    ClaimedTask task = TestTasks.create(7, !store.entries.isEmpty());
    return new Journal(
        task,
        new ExecutionControl(task, new Lease(1), () -> false),
        store,
        new Codec(Serializer.json(), 1 << 20),
        getClass().getClassLoader(),
        () -> nowMicros,
        () -> true,
        _ -> {});
  }

  private static String readValue(Journal journal, String name, String liveValue) {
    return journal.beginCall(CallKind.VALUE, name).replayOrExecuteValue(() -> liveValue);
  }

  @Test
  void completedCallsReturnTheirStoredResultsAndLaterCallsRun() {
    Journal first = beginExecution();
    IntStream.range(0, 5).forEach(i -> readValue(first, "call" + i, "first" + i));
    first.flush();

    Journal second = beginExecution();
    assertThat(IntStream.range(0, 6).mapToObj(i -> readValue(second, "call" + i, "second")))
        .containsExactly("first0", "first1", "first2", "first3", "first4", "second");
  }

  @Test
  void deferredReadsCommitWithTheNextCheckpoint() {
    Journal journal = beginExecution();
    readValue(journal, "now", "1");
    assertThat(store.entries).isEmpty();

    journal.beginCall(CallKind.STEP, "charge").checkpoint(CallStatus.SUCCESS, "2");
    assertThat(store.entries).extracting(HistoryEntry::name).containsExactly("now", "charge");
    assertThat(store.commitCount).isEqualTo(1);
  }

  @Test
  void differentCallHaltsAndStaysHalted() {
    beginExecution().beginCall(CallKind.STEP, "charge").checkpoint(CallStatus.SUCCESS, null);

    Journal journal = beginExecution();
    assertThatThrownBy(() -> journal.beginCall(CallKind.STEP, "refund"))
        .isInstanceOf(AbortSignal.Halt.class)
        .hasMessageContaining("call 0 was step 'charge', and is now step 'refund'");
    assertThatThrownBy(() -> journal.beginCall(CallKind.STEP, "ship"))
        .isInstanceOf(AbortSignal.Halt.class);
  }

  @Test
  void deadlineIsFixedByTheFirstExecution() {
    DurableCall first = beginExecution().beginCall(CallKind.SLEEP, "sleep");
    first.recordWait(first.getDeadlineMicros(500));
    nowMicros += 400;

    DurableCall replayed = beginExecution().beginCall(CallKind.SLEEP, "sleep");
    assertThat(replayed.isCompleted()).isFalse();
    assertThat(replayed.getDeadlineMicros(500)).isEqualTo(1_500);
  }

  @Test
  void storedExceptionIsThrownOnReplayWithItsPosition() {
    Journal first = beginExecution();
    assertThatThrownBy(() ->
            first
                .beginCall(CallKind.SEND, "topic")
                .replayOrExecuteValue(() -> {
                  throw new DBOSException("no receiver");
                }))
        .hasMessage("no receiver");
    first.flush();

    Journal second = beginExecution();
    Throwable replayed =
        catchThrowable(
            () -> second.beginCall(CallKind.SEND, "topic").replayOrExecuteValue(() -> null));
    assertThat(replayed).isExactlyInstanceOf(DBOSException.class).hasMessage("no receiver");
    assertThat(second.recordFailedPosition(new IllegalStateException(replayed))).isZero();
  }

  @Test
  void cancellationFailsTheNextCallButNotACompensation() {
    Journal journal = beginExecution();
    store.claimState = new ClaimState.Cancelled(CancelReason.TIMED_OUT);
    journal.beginCall(CallKind.STEP, "charge").checkpoint(CallStatus.SUCCESS, null);
    assertThatThrownBy(() -> journal.beginCall(CallKind.STEP, "ship"))
        .isInstanceOf(WorkflowTimeoutException.class);

    journal.control.beginCompensation();
    journal.setPositionRange(-1000, 0);
    journal.beginCall(CallKind.STEP, "refund").checkpoint(CallStatus.SUCCESS, null);
    assertThat(store.entries)
        .extracting(HistoryEntry::name)
        .containsExactly("charge", "stop", "refund");
  }

  @Test
  void fencedCheckpointAbortsTheExecution() {
    Journal journal = beginExecution();
    store.claimState = ClaimState.LOST;
    assertThatThrownBy(
            () -> journal.beginCall(CallKind.STEP, "charge").checkpoint(CallStatus.SUCCESS, null))
        .isInstanceOf(AbortSignal.OwnershipLost.class);
    assertThatThrownBy(journal::refreshClaimState).isInstanceOf(AbortSignal.OwnershipLost.class);
    assertThat(store.commitCount).isEqualTo(1);
  }

  @Test
  void idempotencyKeyKeepsItsDerivation() {
    String expected = UUID.nameUUIDFromBytes("7 0 0 charge\0workflow-7".getBytes(UTF_8)).toString();
    assertThat(beginExecution().beginCall(CallKind.STEP, "charge").getIdempotencyKey())
        .isEqualTo(expected);
  }
}
