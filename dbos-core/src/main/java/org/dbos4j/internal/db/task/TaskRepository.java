package org.dbos4j.internal.db.task;

import module java.base;

import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.model.ClaimState;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.FencingToken;
import org.dbos4j.internal.model.HistoryGuard;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// The infrequent operations of an owner on its task.
public record TaskRepository(Database database, NotificationBus notifications) {
  private static final SqlFile SQL = SharedSql.load(TaskRepository.class);

  /// How long a received message outlives its generation, so that it can still reject a repeated
  /// idempotency key.
  private static final Duration MESSAGE_KEY_RETENTION = Duration.ofDays(30);

  /// Empty if the workflow has been deleted.
  public Optional<String> findArguments(long rowId) {
    return database.findFirst(
        SQL.bind("read_arguments").with("id", rowId), row -> row.getString(1));
  }

  public void halt(ClaimedTask task, int versionId, String reason) {
    database.execute(
        bind("lock", task),
        bind("transfer_delegate", task).with("queue", task.queueId()),
        bind("halt", task).with("version", versionId).with("reason", reason.replace('\0', ' ')),
        SQL.bind("wake_waiters").with("ids", new long[] {task.rowId()}));
    notifications.publish(Notification.WORKFLOW_CHANGED, task.rowId());
    notifications.publishPoll();
  }

  /// Deletes the history and enqueues the workflow again. Returns false if the task is cancelled or
  /// the claim is lost.
  public boolean continueAsNew(ClaimedTask task, HistoryGuard guard, String arguments) {
    AtomicBoolean accepted = new AtomicBoolean();
    database.execute(
        HistoryGuardCheck.bind(guard.entries()),
        bind("lock", task),
        bind("continue_as_new", task)
            .with("arguments", arguments)
            .with("keyRetention", Micros.of(MESSAGE_KEY_RETENTION))
            .onRow(_ -> accepted.set(true)));
    notifications.publish(Notification.TASK_ENQUEUED, task.queueId());
    if (task.isDelegate()) {
      notifications.publish(Notification.SLOT_DELEGATED, task.queueId());
    }
    return accepted.get();
  }

  /// For a workflow that failed before its deadline, and must not time out while it compensates.
  public void clearTimeout(ClaimedTask task) {
    database.execute(bind("clear_timeout", task));
  }

  /// Offers the task's concurrency slot to a child and its descendants.
  public void delegateSlot(ClaimedTask task, long childRowId) {
    database.execute(bind("set_awaited_child", task).with("child", childRowId));
    notifications.publish(Notification.SLOT_DELEGATED, task.queueId());
  }

  /// Withdraws the offer. Returns the row ID of the delegate that still uses the slot, or null.
  public @Nullable Long revokeDelegation(ClaimedTask task) {
    AtomicReference<@Nullable Long> delegate = new AtomicReference<>();
    database.execute(
        bind("set_awaited_child", task).with("child", 0L),
        bind("refresh_delegate", task).onRow(row -> delegate.set(row.getObject(1, Long.class))));
    return delegate.get();
  }

  /// The states of those claims that are cancelled or lost. It counts against `pollingConcurrency`.
  public List<Map.Entry<FencingToken, ClaimState>> checkClaims(List<FencingToken> tokens) {
    BoundStatement query =
        SQL.bind("check_claims")
            .withLongs("ids", tokens, FencingToken::rowId)
            .withLongs("claims", tokens, FencingToken::claim);
    return database.withPollingPermit(() ->
        database.list(
            query,
            row ->
                Map.entry(
                    new FencingToken(row.getLong("id"), row.getLong("claim")),
                    ResultSets.getClaimState(row))));
  }

  private static BoundStatement bind(String statement, ClaimedTask task) {
    return SQL.bind(statement).with("id", task.rowId()).with("claim", task.token().claim());
  }
}
