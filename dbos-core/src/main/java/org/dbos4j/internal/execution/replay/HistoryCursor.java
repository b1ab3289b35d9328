package org.dbos4j.internal.execution.replay;

import module java.base;

import org.dbos4j.internal.execution.control.ExecutionControl;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.HistoryEntry;
import org.jspecify.annotations.Nullable;

/// Reads the history that earlier executions stored, a page at a time as replay reaches it.

final class HistoryCursor {
  private final long rowId;
  private final HistoryStore store;
  private final ExecutionControl control;
  private final Deque<HistoryEntry> buffer = new ArrayDeque<>(0);

  /// The entries of compensations, which sort first and are replayed last.
  private final Map<Integer, List<HistoryEntry>> compensationEntries = new HashMap<>();

  private int lastPosition = Integer.MIN_VALUE;
  private int lastAttempt;
  private boolean exhausted;

  HistoryCursor(ClaimedTask task, HistoryStore store, ExecutionControl control) {
    rowId = task.rowId();
    exhausted = !task.hasHistory();
    this.store = store;
    this.control = control;
  }

  /// The entries of a position, oldest first. Non-negative positions must be requested in ascending
  /// order.
  List<HistoryEntry> takeEntries(int position) {
    HistoryEntry next = peekEntry(position);
    if (position < 0) {
      return compensationEntries.getOrDefault(position, List.of());
    }

    List<HistoryEntry> entries = new ArrayList<>(0);
    for (; next != null && next.position() == position; next = peekEntry(position)) {
      entries.add(buffer.remove());
    }
    return entries;
  }

  /// The first entry at `position` or later.
  @Nullable HistoryEntry peekEntry(int position) {
    while (true) {
      while (!buffer.isEmpty() && buffer.element().position() < position) {
        buffer.remove();
      }
      if (!buffer.isEmpty() || exhausted) {
        return buffer.peek();
      }
      readPage();
    }
  }

  /// Valid after a call of [#peekEntry].
  boolean hasCompensations() {
    return !compensationEntries.isEmpty();
  }

  private void readPage() {
    HistoryEntry.Page page =
        control.retryOnDatabaseError(() -> store.readPage(rowId, lastPosition, lastAttempt));
    exhausted = page.last();
    for (HistoryEntry entry : page.entries()) {
      lastPosition = entry.position();
      lastAttempt = entry.attempt();
      if (entry.position() < 0) {
        compensationEntries.computeIfAbsent(entry.position(), _ -> new ArrayList<>()).add(entry);
      } else {
        buffer.add(entry);
      }
    }
  }
}
