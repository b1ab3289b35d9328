package org.dbos4j.internal.model;

import org.dbos4j.internal.util.Micros;

/// Claimed tasks for tests that need no database.

public final class TestTasks {
  private TestTasks() {}

  public static ClaimedTask create(long rowId, boolean hasHistory) {
    return new ClaimedTask(
        new FencingToken(rowId, 1),
        "workflow-" + rowId,
        1,
        1,
        new QueuePosition(0, rowId),
        0,
        "[]",
        0,
        0,
        null,
        Micros.NEVER,
        null,
        hasHistory,
        0,
        false,
        false,
        false);
  }
}
