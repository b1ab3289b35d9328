package org.dbos4j.internal.db.notify;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.DatabaseException;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.jdbc.StatementBatch;
import org.dbos4j.internal.model.request.Message;
import org.dbos4j.internal.util.PeriodicTask;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Delivers notifications within this process at once, and to other processes by NOTIFY on the
/// schema's name. NOTIFY takes a cluster-wide lock at commit, so it is sent after the write, in a
/// separate transaction.
public final class NotificationBus implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(NotificationBus.class);
  private static final SqlFile SQL = SqlFile.load(NotificationBus.class);
  private static final SqlTemplate NOTIFY = SQL.getStatement("notify");
  private static final Pattern TOKEN = Pattern.compile("([a-z])(\\d{1,18})");

  /// Keeps a payload under Postgres's limit of 8,000 bytes. Further IDs are replaced by
  /// [Notification#ALL].
  private static final int MAX_IDS = 64;

  private final Database database;
  private final long coalesceNanos;
  private final String origin = Long.toString(UUID.randomUUID().getLeastSignificantBits());
  private final Map<Notification, List<LongConsumer>> subscribers =
      new EnumMap<>(Notification.class);
  private final Map<Notification, Set<Long>> unsent = new EnumMap<>(Notification.class);
  private final PeriodicTask notifier;
  private final AtomicLong lastSentNanos;
  private volatile boolean notifying;

  public NotificationBus(Database database, boolean notifying, Duration coalesce) {
    this.database = database;
    this.notifying = notifying;
    coalesceNanos = coalesce.toNanos();
    lastSentNanos = new AtomicLong(System.nanoTime() - coalesceNanos);
    for (Notification notification : Notification.values()) {
      subscribers.put(notification, new CopyOnWriteArrayList<>());
    }
    notifier = new PeriodicTask("notifier", Duration.ofDays(1), this::notifyOthers);
  }

  public void start() {
    notifier.start();
  }

  /// `subscriber` may be called on a committing thread, so it must return quickly.
  public void subscribe(Notification notification, LongConsumer subscriber) {
    getSubscribers(notification).add(subscriber);
  }

  /// Notifies this process and the others.
  public void publish(Notification notification, long id) {
    publishLocal(notification, id);
    publishRemote(notification, id);
  }

  /// Asks every process to poll its queues.
  public void publishPoll() {
    publish(Notification.POLL_QUEUES, Notification.ALL);
  }

  /// Notifies this process only.
  public void publishLocal(Notification notification, long id) {
    for (LongConsumer subscriber : getSubscribers(notification)) {
      subscriber.accept(id);
    }
  }

  public boolean isNotifying() {
    return notifying;
  }

  /// Notifies the other processes only.
  public void publishRemote(Notification notification, long id) {
    if (!notifying) {
      return;
    }
    synchronized (this) {
      Set<Long> ids = unsent.computeIfAbsent(notification, _ -> new HashSet<>());
      if (ids.contains(Notification.ALL)
          || !ids.add(ids.size() < MAX_IDS ? id : Notification.ALL)) {
        return;
      }
    }
    notifier.runNow();
  }

  /// Returns true if nothing was sent within the coalescing interval. The caller must then send its
  /// notification itself.
  public boolean tryAcquireImmediateSend() {
    long now = System.nanoTime();
    long last = lastSentNanos.get();
    return notifying && now - last >= coalesceNanos && lastSentNanos.compareAndSet(last, now);
  }

  public BoundStatement createNotify(Notification notification, long id) {
    return NOTIFY.with("payload", origin + " " + notification.code + id);
  }

  /// Only the database knows the receiver's row ID, and whether the message woke it.
  public BoundStatement createNotify(Message message) {
    return SQL.bind("notify_receiver")
        .with("payload", origin)
        .with("receiver", message.workflowId());
  }

  /// A statement that notifies every process, including this one, when its transaction commits.
  public static BoundStatement createTransactionalNotify(Notification notification, long id) {
    return NOTIFY.with("payload", notification.code + Long.toString(id));
  }

  /// Dispatches a NOTIFY payload, and ignores unknown codes.
  public void receive(String payload) {
    if (payload.startsWith(origin)) {
      return;
    }
    for (Matcher token = TOKEN.matcher(payload); token.find(); ) {
      for (Notification notification : Notification.values()) {
        if (notification.code == payload.charAt(token.start())) {
          publishLocal(notification, Long.parseLong(token.group(2)));
        }
      }
    }
  }

  /// Compensates for the notifications that were missed while the connection was down.
  public void catchUp() {
    for (Notification notification :
        List.of(
            Notification.POLL_QUEUES,
            Notification.WORKFLOW_CHANGED,
            Notification.WORKFLOW_CANCELLED,
            Notification.SCHEDULES_CHANGED)) {
      publishLocal(notification, Notification.ALL);
    }
  }

  private List<LongConsumer> getSubscribers(Notification notification) {
    return subscribers.getOrDefault(notification, List.of());
  }

  private void notifyOthers() {
    long waitNanos = lastSentNanos.get() + coalesceNanos - System.nanoTime();
    if (waitNanos > 0) {
      notifier.throttle(waitNanos);
      notifier.runNow();
    } else {
      lastSentNanos.set(System.nanoTime());
      notifier.throttle(coalesceNanos);
      sendUnsent();
    }
  }

  private void sendUnsent() {
    StringBuilder payload = new StringBuilder(origin);
    synchronized (this) {
      unsent.forEach((notification, ids) -> {
        for (long id : ids.contains(Notification.ALL) ? Set.of(Notification.ALL) : ids) {
          payload.append(' ').append(notification.code).append(id);
        }
      });
      unsent.clear();
    }
    if (payload.length() == origin.length()) {
      return;
    }
    try {
      database.execute(
          StatementBatch.of(NOTIFY.with("payload", payload.toString())).withoutDurability());
    } catch (DatabaseException e) {
      log.debug("A notification was not sent, so other processes learn of it by polling", e);
    }
  }

  @Override
  public void close() {
    notifier.close();
    if (database.isAvailable()) {
      try {
        sendUnsent();
      } catch (DBOSException e) {
        log.debug("The last notification was not sent", e);
      }
    }
    notifying = false;
  }
}
