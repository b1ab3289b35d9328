package org.dbos4j.internal.model;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// The committed entries of an execution that its next write requires. A restore or a failover to a
/// lagging standby may have lost them while it kept the claim.
///
/// A rewind that loses an entry also loses all later commits, so the newest entry suffices. There
/// are several only after concurrent writes, whose order is unknown.
public record HistoryGuard(List<Entry> entries) {
  /// Identifies an entry, and the claim under which it was written.
  public record Entry(FencingToken token, int position, int attempt) {}

  public static final HistoryGuard NONE = new HistoryGuard(List.of());

  /// The guard after a write that was checked against `checked` has committed `committed`.
  public HistoryGuard advance(HistoryGuard checked, Entry committed) {
    if (entries.equals(checked.entries)) {
      return new HistoryGuard(List.of(committed));
    }
    Set<Entry> remaining = new LinkedHashSet<>(entries);
    checked.entries.forEach(remaining::remove);
    remaining.add(committed);
    return new HistoryGuard(List.copyOf(remaining));
  }
}
