package org.dbos4j.internal.db.write;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.task.WaitConditionQuery;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.jdbc.batch.PendingWrite;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.HistoryGuard;
import org.dbos4j.internal.model.WaitCondition;
import org.dbos4j.internal.model.WakeCondition;
import org.dbos4j.internal.util.Micros;

/// The write that releases the claim on a started workflow, which keeps its concurrency slot. The
/// workflow becomes claimable when its [WakeCondition] holds, when it is cancelled, or at its
/// deadline.
public final class SuspendWorkflow extends PendingWrite {
  private static final SqlTemplate SUSPEND =
      SqlFile.load(SuspendWorkflow.class, WaitConditionQuery.SQL).getStatement("suspend");

  private final ClaimedTask task;
  private final HistoryGuard guard;
  private final int versionId;
  private final WakeCondition wake;
  private final int crashCount;
  private final boolean mayCompensate;
  private final boolean compensating;
  private long wakeAtMicros = Micros.NEVER;

  /// @param mayCompensate whether a cancellation has to run the workflow's code
  /// @param compensating whether the workflow ignores its cancellation and its deadline
  public SuspendWorkflow(
      ClaimedTask task,
      HistoryGuard guard,
      int versionId,
      WakeCondition wake,
      int crashCount,
      boolean mayCompensate,
      boolean compensating) {
    this.task = task;
    this.guard = guard;
    this.versionId = versionId;
    this.wake = wake;
    this.crashCount = crashCount;
    this.mayCompensate = mayCompensate;
    this.compensating = compensating;
  }

  /// The future time at which the task is due, or [Micros#NEVER].
  public long getWakeAtMicros() {
    return wakeAtMicros;
  }

  @Override
  protected int getRowWeight() {
    return 3 + wake.conditions().size();
  }

  static void addTo(WriteBatch batch, List<SuspendWorkflow> writes) {
    List<WaitCondition> conditions = new ArrayList<>();
    List<Long> waiters = new ArrayList<>();
    for (SuspendWorkflow write : writes) {
      batch.addGuard(write.guard);
      for (WaitCondition condition : write.wake.conditions()) {
        conditions.add(condition);
        waiters.add(write.task.rowId());
        if (condition.targetRowId() == write.task.rowId()) {
          batch.locks.addExclusive(condition.targetRowId());
        } else {
          batch.locks.addShared(condition.targetRowId());
        }
      }
    }
    batch.statements.add(
        WaitConditionQuery.bindConditions(SUSPEND.with("count", writes.size()), conditions)
            .with("version", writes.getFirst().versionId)
            .withLongs("waiters", waiters)
            .withLongs("ids", writes, write -> write.task.rowId())
            .withLongs("claims", writes, write -> write.task.token().claim())
            .withLongs("times", writes, write -> write.wake.timeMicros())
            .withLongs(
                "awaits", writes, write -> requireNonNullElse(write.wake.awaitedChildRowId(), 0L))
            .withInts("crashes", writes, write -> write.crashCount)
            .withInts("mayCompensate", writes, write -> write.mayCompensate ? 1 : 0)
            .withInts("compensating", writes, write -> write.compensating ? 1 : 0)
            .onRow(row -> writes.get(row.getInt("n")).readResult(row, batch)));
  }

  private void readResult(ResultSet row, WriteBatch batch) throws SQLException {
    Long futureWakeAt = row.getObject("wake_at", Long.class);
    if (futureWakeAt == null) {
      batch.notifyAfterCommit(Notification.TASK_RESUMABLE, task.queueId());
    } else {
      wakeAtMicros = futureWakeAt;
    }
    if (row.getBoolean("delegates")) {
      batch.notifyAfterCommit(Notification.SLOT_DELEGATED, task.queueId());
    }
  }
}
