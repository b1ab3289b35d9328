package org.dbos4j.internal.db.write;

import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.jdbc.batch.PendingWrite;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.HistoryGuard;
import org.dbos4j.internal.model.Outcome;
import org.jspecify.annotations.Nullable;

/// The write that replaces a task by its outcome. It is rejected if the task has a cancellation
/// that the outcome does not reflect, so a `cancel` that has returned always takes effect.
public final class CompleteWorkflow extends PendingWrite {
  private static final SqlTemplate COMPLETE =
      SqlFile.load(CompleteWorkflow.class).getStatement("complete");

  final ClaimedTask task;
  private final HistoryGuard guard;
  private final int versionId;
  private final CallResult result;

  /// One more than the failed position, because a sparse column reads 0 as null.
  private final long failedPositionPlusOne;

  private boolean accepted;

  public CompleteWorkflow(ClaimedTask task, HistoryGuard guard, int versionId, Outcome outcome) {
    this.task = task;
    this.guard = guard;
    this.versionId = versionId;
    result = outcome.toCallResult();
    failedPositionPlusOne =
        outcome instanceof Outcome.Failure(_, Integer position) && position != null
            ? position + 1
            : 0;
  }

  /// Also false if an earlier attempt, whose reply was lost, was accepted.
  public boolean isAccepted() {
    return accepted;
  }

  @Override
  protected long getCharCount() {
    return AppendHistory.getLength(result.value());
  }

  static void addTo(WriteBatch batch, List<CompleteWorkflow> writes) {
    writes.sort(Comparator.comparingLong(write -> write.task.rowId()));
    long[] rowIds = writes.stream().mapToLong(write -> write.task.rowId()).toArray();
    batch.statements.add(
        COMPLETE
            .with("count", writes.size())
            .with("version", writes.getFirst().versionId)
            .with("ids", rowIds)
            .withLongs("claims", writes, write -> write.task.token().claim())
            .withTexts("statuses", writes, write -> write.result.status().name())
            .withTexts("values", writes, write -> write.result.value())
            .withSparseLongs("positions", writes, write -> write.failedPositionPlusOne)
            .onRow(row -> readAccepted(row.getArray(1), writes)));
    batch.wakeWaiters(rowIds, new String[0]);
    for (CompleteWorkflow write : writes) {
      batch.addGuard(write.guard);
      if (write.task.holdsSlot()) {
        batch.notifyAfterCommit(
            write.task.isDelegate() ? Notification.SLOT_DELEGATED : Notification.TASK_ENQUEUED,
            write.task.queueId());
      }
    }
  }

  private static void readAccepted(java.sql.@Nullable Array indexes, List<CompleteWorkflow> writes)
      throws SQLException {
    writes.forEach(write -> write.accepted = indexes == null);
    if (indexes != null) {
      for (Integer index : (Integer[]) indexes.getArray()) {
        writes.get(index).accepted = true;
      }
    }
  }
}
