package org.dbos4j.internal.execution;

import module java.base;

import org.dbos4j.internal.db.DatabaseClock;
import org.dbos4j.internal.db.admin.CancelOperation;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.task.TaskRepository;
import org.dbos4j.internal.execution.operation.WorkflowContext;
import org.dbos4j.internal.model.CancelReason;
import org.dbos4j.internal.model.ClaimState;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.FencingToken;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.PeriodicTask;

/// Tells loaded workflows what they would otherwise learn only at their next write: that they are
/// cancelled, timed out or fenced. One timer serves all their deadlines.
public final class CancellationMonitor implements AutoCloseable {
  private final LoadedWorkflows loaded;
  private final TaskRepository tasks;
  private final CancelOperation cancellations;
  private final DatabaseClock clock;
  private final long intervalNanos;
  private final long quarantinePeriodNanos;
  private final Set<Long> notifiedRowIds = ConcurrentHashMap.newKeySet();
  private final PeriodicTask task;
  private long lastSweepNanos = System.nanoTime();

  /// @param quarantinePeriod how long a quarantined workflow must run to be released without a
  ///   checkpoint
  public CancellationMonitor(
      LoadedWorkflows loaded,
      TaskRepository tasks,
      CancelOperation cancellations,
      DatabaseClock clock,
      NotificationBus notifications,
      Duration interval,
      Duration quarantinePeriod) {
    this.loaded = loaded;
    this.tasks = tasks;
    this.cancellations = cancellations;
    this.clock = clock;
    intervalNanos = Math.min(interval.toMillis(), Integer.MAX_VALUE) * 1_000_000;
    quarantinePeriodNanos = quarantinePeriod.toNanos();
    task = new PeriodicTask("cancellation-monitor", interval, this::checkWorkflows);
    notifications.subscribe(Notification.WORKFLOW_CANCELLED, this::onNotification);
    clock.onJump(task::runNow);
    task.start();
  }

  void scheduleCheck(long deadlineMicros) {
    if (deadlineMicros != Micros.NEVER) {
      task.runWithin(clock.getNanosUntil(deadlineMicros));
    }
  }

  private void onNotification(long rowId) {
    if (rowId == Notification.ALL || loaded.contains(rowId)) {
      notifiedRowIds.add(rowId);
      task.runNow();
    }
  }

  private void checkWorkflows() {
    long startNanos = System.nanoTime();
    boolean sweep =
        notifiedRowIds.remove(Notification.ALL) || startNanos - lastSweepNanos >= intervalNanos;
    lastSweepNanos = sweep ? startNanos : lastSweepNanos;
    List<Long> overdueRowIds = new ArrayList<>();
    List<FencingToken> tokens = new ArrayList<>();
    long nowMicros = clock.getMicros();
    for (WorkflowContext context : loaded.getAll()) {
      ClaimedTask claimed = context.task();
      boolean overdue =
          claimed.deadlineMicros() <= nowMicros && !context.control().isCancellationPending();
      if (overdue && !context.control().isCompensating()) {
        overdueRowIds.add(claimed.rowId());
      } else if (claimed.deadlineMicros() > nowMicros) {
        scheduleCheck(claimed.deadlineMicros());
      }
      if (notifiedRowIds.contains(claimed.rowId()) || overdue || sweep) {
        tokens.add(claimed.token());
      }
      // Keep the workflow quarantined if crashCount + 1 == maxCrashes. Otherwise a crash caused by
      // another workflow in this process would halt it.
      if (startNanos - context.quarantine().getStartNanos() > quarantinePeriodNanos
          && claimed.crashCount() + 1 < context.definition().maxCrashes()) {
        context.quarantine().release();
      }
    }
    tokens.forEach(token -> notifiedRowIds.remove(token.rowId()));
    notifiedRowIds.removeIf(rowId -> rowId != Notification.ALL && !loaded.contains(rowId));
    task.throttle(4 * (System.nanoTime() - startNanos));
    if (!overdueRowIds.isEmpty()) {
      cancellations.cancel(overdueRowIds, CancelReason.TIMED_OUT, /* cascade= */ true);
    }
    if (!tokens.isEmpty()) {
      tasks.checkClaims(tokens).forEach(entry -> applyClaimState(entry.getKey(), entry.getValue()));
    }
    task.runWithin(lastSweepNanos + intervalNanos - System.nanoTime());
  }

  private void applyClaimState(FencingToken token, ClaimState state) {
    WorkflowContext context = loaded.find(token.rowId());
    if (context != null && context.task().token().equals(token)) {
      context.control().applyClaimState(state);
    }
  }

  @Override
  public void close() {
    task.close();
  }
}
