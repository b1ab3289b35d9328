package org.dbos4j.internal.recovery;

import module java.base;

import org.dbos4j.internal.db.task.LeaseRepository;
import org.dbos4j.internal.model.Lease;

/// Derives the state of this process's lease from its heartbeats. It performs no I/O. Only the
/// heartbeat thread records heartbeats.
final class LeaseTracker {
  private final long validityNanos;
  private final Map<Long, LeaseRepository.ExpiredLease> expiredPeers = new ConcurrentHashMap<>();
  private volatile Lease lease;
  private boolean registered;
  private boolean healthy;
  private long healthySinceNanos;
  private long lastSentNanos;

  /// @param validity how long a renewal can be relied on
  LeaseTracker(int versionId, Duration validity) {
    lease = new Lease(versionId);
    validityNanos = validity.toNanos();
  }

  Lease getLease() {
    return lease;
  }

  /// Whether the lease has a row.
  boolean isRegistered() {
    return registered;
  }

  /// Returns how long heartbeats have succeeded without a gap. After a gap, a dead peer cannot be
  /// distinguished from one that the database delayed.
  Duration beginHeartbeat(long sentNanos) {
    healthy &= sentNanos - lastSentNanos < validityNanos;
    return Duration.ofNanos(healthy ? sentNanos - healthySinceNanos : 0);
  }

  /// Returns whether the lease was invalid before.
  boolean recordRenewal(long sentNanos, long receivedNanos) {
    if (!healthy || receivedNanos - sentNanos > validityNanos / 2) {
      // The peers that this heartbeat found expired may only have been as slow as it was.
      expiredPeers.clear();
      healthySinceNanos = receivedNanos;
    }
    healthy = true;
    lastSentNanos = sentNanos;
    registered = true;
    boolean wasValid = lease.isValid();
    lease.extendTo(sentNanos + validityNanos);
    return !wasValid;
  }

  void recordFailure() {
    healthy = false;
  }

  /// Replaces the lease, which a peer has revoked.
  void recordRevocation() {
    lease.markLost();
    lease = new Lease(lease.getVersionId());
    registered = false;
    expiredPeers.clear();
  }

  void addExpiredPeer(LeaseRepository.ExpiredLease peer) {
    expiredPeers.put(peer.id(), peer);
  }

  List<LeaseRepository.ExpiredLease> getExpiredPeers() {
    return List.copyOf(expiredPeers.values());
  }

  void removeExpiredPeer(LeaseRepository.ExpiredLease peer) {
    expiredPeers.remove(peer.id());
  }
}
