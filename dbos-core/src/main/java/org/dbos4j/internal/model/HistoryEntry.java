package org.dbos4j.internal.model;

import java.util.List;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// One row of a workflow's history.
///
/// @param attempt numbers the entries of one position from 1; [#MARKER] for an entry that replay
///   skips
/// @param kind the stored name of a [CallKind]
/// @param wakeAtMicros when the wait or the retry delay ends, or [Micros#NEVER]

public record HistoryEntry(
    int position,
    int attempt,
    String kind,
    String name,
    CallStatus status,
    @Nullable String value,
    long startedAtMicros,
    long finishedAtMicros,
    long wakeAtMicros) {
  public static final int MARKER = 0;

  public static HistoryEntry marker(
      int position,
      CallKind kind,
      String name,
      CallStatus status,
      @Nullable String value,
      long nowMicros) {
    return new HistoryEntry(
        position,
        MARKER,
        kind.getStoredName(),
        name,
        status,
        value,
        nowMicros,
        nowMicros,
        Micros.NEVER);
  }

  public boolean isCall(CallKind callKind, String callName) {
    return kind.equals(callKind.getStoredName()) && name.equals(callName);
  }

  /// A page of entries, and whether it is the last.
  public record Page(List<HistoryEntry> entries, boolean last) {}
}
