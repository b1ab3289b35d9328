package org.dbos4j.internal.db.write;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.queue.ClaimTasks;
import org.dbos4j.internal.db.task.HistoryGuardCheck;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.jdbc.StatementBatch;
import org.dbos4j.internal.jdbc.batch.PendingWrite;
import org.dbos4j.internal.model.HistoryGuard;
import org.jspecify.annotations.Nullable;

/// Combines writes into one transaction. It locks queues, then tasks, and then writes. Claims come
/// last, so they see the tasks that the batch inserts and the slots that it frees.
final class WriteBatch {
  private record PendingNotification(Notification notification, long id) {}

  private static final SqlTemplate WAKE = SqlFile.load(WriteBatch.class).getStatement("wake");

  final String app;
  final boolean inCallersTransaction;
  final StatementBatch statements = new StatementBatch();
  final TaskLocks locks = new TaskLocks();
  final List<SendMessage> sends = new ArrayList<>();

  /// Statements with long replies. They go last, so that the server does not write one while the
  /// driver is still sending.
  final List<BoundStatement> longReplies = new ArrayList<>();

  private final Set<HistoryGuard.Entry> guardedEntries = new HashSet<>();
  private final List<InsertWorkflows> inserts = new ArrayList<>();
  private final List<AppendHistory> appends = new ArrayList<>();
  private final List<SuspendWorkflow> suspensions = new ArrayList<>();
  private final List<CompleteWorkflow> completions = new ArrayList<>();
  private final List<ClaimTasks> claims = new ArrayList<>();
  private final SequencedSet<PendingNotification> pendingNotifications = new LinkedHashSet<>();

  private WriteBatch(List<PendingWrite> writes, String app, boolean inCallersTransaction) {
    this.app = app;
    this.inCallersTransaction = inCallersTransaction;
    for (PendingWrite write : writes) {
      switch (write) {
        case CompleteWorkflow completion -> completions.add(completion);
        case InsertWorkflows insert -> {
          inserts.add(insert);
          if (insert.parent != null) {
            addGuard(insert.parent.guard());
          }
          if (insert.parentAppend != null) {
            appends.add(insert.parentAppend);
          }
        }
        case AppendHistory append -> appends.add(append);
        case SendMessage send -> sends.add(send);
        case SuspendWorkflow suspension -> suspensions.add(suspension);
        case ClaimTasks claim -> {
          if (claim.prepare()) {
            claims.add(claim);
          }
        }
        default -> throw new IllegalArgumentException("Unknown write: " + write.getClass());
      }
    }
    claims.sort(Comparator.comparingInt(ClaimTasks::getQueueId));
    // Appends precede inserts, whose replies may be long.
    addIfPresent(appends, AppendHistory::addTo);
    addIfPresent(inserts, InsertWorkflowsSql::addTo);
    addIfPresent(sends, SendMessage::addTo);
    addIfPresent(completions, CompleteWorkflow::addTo);
    addIfPresent(suspensions, SuspendWorkflow::addTo);
    longReplies.forEach(statements::add);
  }

  private <W> void addIfPresent(List<W> writes, BiConsumer<WriteBatch, List<W>> adder) {
    if (!writes.isEmpty()) {
      adder.accept(this, writes);
    }
  }

  static StatementBatch compose(List<PendingWrite> writes, String app, NotificationBus bus) {
    WriteBatch batch = new WriteBatch(writes, app, false);
    StatementBatch transaction = new StatementBatch();
    if (!batch.guardedEntries.isEmpty()) {
      transaction.add(HistoryGuardCheck.bind(List.copyOf(batch.guardedEntries)));
    }
    batch.claims.forEach(claim -> claim.addLocks(transaction));
    if (batch.locks.isNeeded(!batch.completions.isEmpty())) {
      batch.completions.forEach(completion -> batch.locks.addExclusive(completion.task.rowId()));
      transaction.add(batch.locks.bind());
    }
    transaction.addAll(batch.statements);
    batch.claims.forEach(claim -> claim.addClaim(transaction));
    BoundStatement immediateNotify =
        writes.size() == 1 && !writes.getFirst().isRetry()
            ? batch.createImmediateNotify(bus)
            : null;
    if (immediateNotify != null) {
      transaction.addAfterCommit(immediateNotify);
    }
    return transaction.onCommit(() -> batch.publishNotifications(bus, immediateNotify != null));
  }

  /// A single insert or send after an idle period notifies in its own round trip, directly after
  /// the commit.
  private @Nullable BoundStatement createImmediateNotify(NotificationBus bus) {
    if (inserts.isEmpty() && sends.size() == 1) {
      return bus.tryAcquireImmediateSend() ? bus.createNotify(sends.getFirst().message) : null;
    }
    if (!inserts.isEmpty()
        && sends.isEmpty()
        && pendingNotifications.size() == 1
        && bus.tryAcquireImmediateSend()) {
      PendingNotification only = pendingNotifications.getFirst();
      return bus.createNotify(only.notification, only.id);
    }
    return null;
  }

  static void runInTransaction(Session session, PendingWrite write, String app, NotificationBus bus)
      throws SQLException {
    WriteBatch batch = new WriteBatch(List.of(write), app, true);
    session.run(batch.statements);
    if (bus.isNotifying()) {
      for (PendingNotification pending : batch.pendingNotifications) {
        session.run(NotificationBus.createTransactionalNotify(pending.notification, pending.id));
      }
    }
  }

  void addGuard(HistoryGuard guard) {
    guardedEntries.addAll(guard.entries());
  }

  void notifyAfterCommit(Notification notification, long id) {
    pendingNotifications.add(new PendingNotification(notification, id));
  }

  /// Wakes the suspended workflows that wait for these subjects, or for any subject if `subjects`
  /// is empty.
  void wakeWaiters(long[] targetRowIds, String[] subjects) {
    statements.add(
        WAKE.with("targets", targetRowIds)
            .with("subjects", subjects)
            .onRow(row -> notifyAfterCommit(Notification.TASK_RESUMABLE, row.getInt(1))));
  }

  private void publishNotifications(NotificationBus bus, boolean sentRemotely) {
    if (claims.stream().anyMatch(ClaimTasks::isInDoubt)) {
      notifyAfterCommit(Notification.POLL_QUEUES, Notification.ALL);
    }
    for (PendingNotification pending : pendingNotifications) {
      if (claims.stream().noneMatch(claim -> claim.covers(pending.notification, pending.id))) {
        bus.publishLocal(pending.notification, pending.id);
      }
      if (!sentRemotely) {
        bus.publishRemote(pending.notification, pending.id);
      }
    }
    // Waiters in this process receive the outcome directly.
    for (CompleteWorkflow completion : completions) {
      bus.publishRemote(Notification.WORKFLOW_CHANGED, completion.task.rowId());
    }
  }
}
