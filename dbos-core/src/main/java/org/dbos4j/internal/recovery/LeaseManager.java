package org.dbos4j.internal.recovery;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.dbos4j.DBOSException;
import org.dbos4j.internal.client.ListenerDispatcher;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.task.LeaseRepository;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.HeartbeatConnection;
import org.dbos4j.internal.jdbc.StatementBatch;
import org.dbos4j.internal.model.Lease;
import org.dbos4j.internal.util.PeriodicTask;
import org.dbos4j.internal.util.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Renews this process's lease, replaces it if it is revoked, and revokes the leases of dead peers.

public final class LeaseManager implements HeartbeatConnection.Heartbeat, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(LeaseManager.class);

  /// The time without a renewal after which a relaunch may replace its predecessor. No lease can be
  /// revoked sooner, so it is also how long a renewal can be relied on.
  private static final Duration GRACE_PERIOD = Duration.ofMillis(1500);

  private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(10);

  private final Database database;
  private final LeaseRepository leases;
  private final NotificationBus notifications;
  private final ListenerDispatcher listeners;
  private final LeaseRepository.Holder holder;
  private final Runnable onLeaseChanged;
  private final Runnable beforeReplacement;
  private final Duration validity;
  private final LeaseTracker tracker;
  private final PeriodicTask revocationTask =
      new PeriodicTask("lease-revoker", Duration.ofDays(1), this::revokeExpiredLeases);

  /// @param onLeaseChanged is called when the lease becomes valid or is lost
  /// @param beforeReplacement is called before a lost lease is replaced, and throws to prevent that
  public LeaseManager(
      Database database,
      LeaseRepository leases,
      NotificationBus notifications,
      ListenerDispatcher listeners,
      int versionId,
      LeaseRepository.Holder holder,
      Runnable onLeaseChanged,
      Runnable beforeReplacement) {
    this.beforeReplacement = beforeReplacement;
    this.database = database;
    this.leases = leases;
    this.notifications = notifications;
    this.listeners = listeners;
    this.holder = holder;
    this.onLeaseChanged = onLeaseChanged;
    validity = holder.duration().compareTo(GRACE_PERIOD) < 0 ? holder.duration() : GRACE_PERIOD;
    tracker = new LeaseTracker(versionId, validity);
  }

  public Duration getHeartbeatInterval() {
    return validity.dividedBy(4);
  }

  public Lease getLease() {
    return tracker.getLease();
  }

  /// Acquires the first lease.
  public void start() {
    database.execute(createRegistration());
    revocationTask.start();
  }

  @Override
  public StatementBatch createHeartbeat() {
    if (!tracker.isRegistered()) {
      beforeReplacement.run();
      return createRegistration();
    }
    long sentNanos = System.nanoTime();
    Lease lease = tracker.getLease();
    Duration healthyDuration = tracker.beginHeartbeat(sentNanos);
    AtomicBoolean renewed = new AtomicBoolean();
    return StatementBatch.of(
            LeaseRepository.bindRenew(lease).onRow(_ -> renewed.set(true)),
            LeaseRepository.bindFindExpired(
                lease, holder, healthyDuration, GRACE_PERIOD, tracker::addExpiredPeer))
        .withoutDurability()
        .onCommit(() -> {
          if (renewed.get()) {
            onRenewed(sentNanos);
          } else {
            onRevoked(lease);
          }
        });
  }

  private StatementBatch createRegistration() {
    long sentNanos = System.nanoTime();
    return StatementBatch.of(LeaseRepository.bindCreate(tracker.getLease(), holder))
        .onCommit(() -> onRenewed(sentNanos));
  }

  @Override
  public void onHeartbeatFailure() {
    tracker.recordFailure();
  }

  private void onRenewed(long sentNanos) {
    if (tracker.recordRenewal(sentNanos, System.nanoTime())) {
      onLeaseChanged.run();
      notifications.publishLocal(Notification.POLL_QUEUES, Notification.ALL);
    }
    if (!tracker.getExpiredPeers().isEmpty()) {
      revocationTask.runNow();
    }
  }

  private void onRevoked(Lease lease) {
    log.warn(
        "Lease {} of executorId '{}' was revoked (leaseDuration={}); another executor recovers its workflows",
        lease.getId(),
        holder.executorId(),
        holder.duration());
    tracker.recordRevocation();
    onLeaseChanged.run();
  }

  private void revokeExpiredLeases() {
    for (LeaseRepository.ExpiredLease peer : tracker.getExpiredPeers()) {
      tracker.removeExpiredPeer(peer);
      int releasedCount = leases.revoke(peer);
      if (releasedCount > 0) {
        log.info(
            "Recovering {} workflows of the dead executor '{}'", releasedCount, peer.executorId());
        listeners.onTakeover(peer.executorId(), releasedCount);
      }
    }
  }

  /// Releases the lease and its remaining tasks, so that no peer has to wait for it to expire.
  @Override
  public void close() {
    revocationTask.close();
    getLease().markLost();
    if (database.isAvailable()) {
      // A separate thread bounds the wait, because a user's pool may block indefinitely on a dead
      // server.
      Thread thread = Threads.newDaemon("lease-release", this::releaseLease);
      thread.start();
      Threads.join(thread, RELEASE_TIMEOUT);
      thread.interrupt();
    }
  }

  private void releaseLease() {
    try {

      leases.release(getLease(), /* countAsCrash= */ JvmExit.isCausedByVirtualThread());
    } catch (DBOSException e) {
      log.warn("The lease could not be released, so it will expire. {}", e.getMessage());
    }
  }
}
