package org.dbos4j.internal.queue;

import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.QueueLimits;
import org.dbos4j.RateLimit;
import org.dbos4j.internal.db.DatabaseClock;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.queue.ClaimSource;
import org.dbos4j.internal.db.queue.QueueMaintenance;
import org.dbos4j.internal.db.queue.QueuePollQuery;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.PeriodicTask;
import org.jspecify.annotations.Nullable;

/// Feeds the [Dispatcher] with notifications and with one periodic poll of all queues, which finds
/// whatever no notification announced. It is also the one timer for delays and wake times.
public final class QueueMonitor implements PollScheduler, AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Duration INTERVAL_WITHOUT_LISTEN = Duration.ofMillis(200);
  private static final long CLEANUP_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

  /// How many dead rows a claim may have to skip before a poll raises the low watermark.
  private static final int CLAIMED_TASKS_PER_POLL = 2000;

  private final QueuePollQuery query;
  private final QueueMaintenance maintenance;
  private final DatabaseClock clock;
  private final NotificationBus notifications;
  private final BooleanSupplier listening;
  private final PeriodicTask task = new PeriodicTask("queue-poller", INTERVAL, this::poll);
  private final AtomicLong claimedSincePoll = new AtomicLong();
  private @Nullable Dispatcher dispatcher;
  private QueuePollQuery.@Nullable Horizon horizon;
  private long lastPollFromHeadNanos = System.nanoTime();
  private long lastCleanupNanos = System.nanoTime();

  /// @param listening whether notifications arrive from other processes
  public QueueMonitor(
      QueuePollQuery query,
      QueueMaintenance maintenance,
      DatabaseClock clock,
      NotificationBus notifications,
      BooleanSupplier listening) {
    this.query = query;
    this.maintenance = maintenance;
    this.clock = clock;
    this.notifications = notifications;
    this.listening = listening;
  }

  /// Runs the first poll on the calling thread, so that a launched process knows its queues.
  public void start(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
    subscribe(
        Notification.TASK_ENQUEUED,
        queueId -> dispatcher.onTasksAvailable(queueId, ClaimSource.ENQUEUED));
    subscribe(
        Notification.TASK_RESUMABLE,
        queueId -> dispatcher.onTasksAvailable(queueId, ClaimSource.RESUMABLE));
    subscribe(Notification.SLOT_DELEGATED, dispatcher::onSlotDelegated);
    notifications.subscribe(Notification.POLL_QUEUES, _ -> task.runNow());
    clock.onJump(task::runNow);
    poll();
    task.start();
  }

  private void subscribe(Notification notification, IntConsumer subscriber) {
    notifications.subscribe(
        notification,
        id -> {
          if (id == Notification.ALL) {
            task.runNow();
          } else {
            subscriber.accept((int) id);
          }
        });
  }

  @Override
  public void pollAt(long timeMicros) {
    if (timeMicros != Micros.NEVER) {
      task.runWithin(clock.getNanosUntil(timeMicros));
    }
  }

  @Override
  public void onTasksClaimed(int count) {
    long before = claimedSincePoll.getAndAdd(count);
    if (before / CLAIMED_TASKS_PER_POLL != (before + count) / CLAIMED_TASKS_PER_POLL) {
      task.runNow();
    }
  }

  /// An expired permit is reused within `period / 20`, which bounds the lost throughput.
  @Override
  public void pollWhenPermitsExpire(QueueLimits limits) {
    for (RateLimit rate : new RateLimit[] {limits.rate(), limits.keyRate()}) {
      if (rate != null) {
        task.runWithin(TimeUnit.NANOSECONDS.convert(rate.period()) / 20);
      }
    }
  }

  private void poll() {
    Dispatcher dispatcher = requireNonNull(this.dispatcher);
    long startNanos = System.nanoTime();
    boolean fromHead = startNanos - lastPollFromHeadNanos >= INTERVAL.toNanos();
    lastPollFromHeadNanos = fromHead ? startNanos : lastPollFromHeadNanos;
    QueuePollQuery.Result result =
        query.poll(
            dispatcher.createPollRequests(fromHead),
            /* withHorizon= */ claimedSincePoll.getAndSet(0) > 0);
    // However often they are requested, polls take only a small share of the time.
    task.throttle(Math.min(4 * (System.nanoTime() - startNanos), INTERVAL.toNanos() / 2));
    dispatcher.applyPollResult(result, advanceHorizon(result));
    boolean cleanUp = startNanos - lastCleanupNanos > CLEANUP_INTERVAL_NANOS;
    lastCleanupNanos = cleanUp ? startNanos : lastCleanupNanos;
    result.queues().forEach(report -> runMaintenance(report, cleanUp));
    if (!listening.getAsBoolean()) {
      task.runWithin(INTERVAL_WITHOUT_LISTEN.toNanos());
    }
  }

  /// Returns a sequence number before which the poll saw every task that will ever commit, or null.
  private @Nullable Long advanceHorizon(QueuePollQuery.Result result) {
    Long safeSequenceNumber = null;
    if (horizon != null && result.xmin() > horizon.transactionId()) {
      safeSequenceNumber = horizon.sequenceNumber();
      horizon = null;
    }
    if (horizon == null) {
      horizon = result.horizon();
    }
    return safeSequenceNumber;
  }

  private void runMaintenance(QueuePollQuery.QueueReport report, boolean cleanUp) {
    int queueId = report.queue().id();
    pollAt(report.nextWakeMicros());
    if (report.nextDelayedMicros() > clock.getMicros()) {
      pollAt(report.nextDelayedMicros());
    } else if (maintenance.promoteDelayed(queueId) > 0) {
      task.runNow();
    } else {
      // A peer has locked the task, or it is due only by this process's clock.
      task.runWithin(TimeUnit.MILLISECONDS.toNanos(50));
    }
    if (report.unassignedQueueId() != null
        && maintenance.adoptUnassigned(queueId, report.unassignedQueueId()) > 0) {
      task.runNow();
    }
    if (cleanUp && report.queue().hasRateLimit()) {
      maintenance.deleteExpiredPermits(queueId);
    }
  }

  @Override
  public void close() {
    task.close();
  }
}
