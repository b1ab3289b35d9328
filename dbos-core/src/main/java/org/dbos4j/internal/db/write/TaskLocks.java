package org.dbos4j.internal.db.write;

import java.util.ArrayList;
import java.util.List;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;

/// The row locks that prevent a lost wake-up, taken in one sorted pass.
///
/// A workflow locks its own task exclusively to suspend, set an event or end. A sender or a waiter
/// takes a shared lock, which blocks neither the workflow's steps nor a claim. Each side then reads
/// in a later statement.
final class TaskLocks {
  private static final SqlTemplate LOCK = SqlFile.load(TaskLocks.class).getStatement("lock");

  private final List<Long> exclusive = new ArrayList<>();
  private final List<Long> shared = new ArrayList<>();
  private final List<String> sharedByWorkflowId = new ArrayList<>();

  void addExclusive(long rowId) {
    exclusive.add(rowId);
  }

  void addShared(long rowId) {
    shared.add(rowId);
  }

  void addShared(String workflowId) {
    sharedByWorkflowId.add(workflowId);
  }

  /// A single send takes its lock itself, unless the batch locks other tasks too.
  boolean isNeeded(boolean hasCompletions) {
    return !exclusive.isEmpty()
        || !shared.isEmpty()
        || sharedByWorkflowId.size() > (hasCompletions ? 0 : 1);
  }

  BoundStatement bind() {
    return LOCK.bind()
        .withLongs("exclusive", exclusive)
        .withLongs("shared", shared)
        .withTexts("workflowIds", sharedByWorkflowId, id -> id);
  }
}
