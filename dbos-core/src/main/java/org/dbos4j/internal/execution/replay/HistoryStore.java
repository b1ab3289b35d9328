package org.dbos4j.internal.execution.replay;

import org.dbos4j.internal.model.Checkpoint;
import org.dbos4j.internal.model.ClaimState;
import org.dbos4j.internal.model.HistoryEntry;

/// Reads and writes histories.

public interface HistoryStore {
  /// The entries that replay reads, after the given position and attempt.
  HistoryEntry.Page readPage(long rowId, int afterPosition, int afterAttempt);

  /// Returns after the commit.
  ClaimState append(Checkpoint checkpoint);
}
