package org.dbos4j.internal.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.dbos4j.internal.db.task.LeaseRepository;
import org.dbos4j.internal.model.Lease;
import org.junit.jupiter.api.Test;

/// Feeds heartbeats with chosen times to the tracker.
class LeaseTrackerTest {
  private static final LeaseRepository.ExpiredLease PEER =
      new LeaseRepository.ExpiredLease(9, 1, "peer", "0");

  private final long originNanos = System.nanoTime();
  private final LeaseTracker tracker = new LeaseTracker(1, Duration.ofMinutes(10));

  /// Returns the healthy duration with which the heartbeat looks for expired peers.
  private Duration sendHeartbeat(int sentMinute, int receivedMinute) {
    Duration healthyDuration = tracker.beginHeartbeat(toNanos(sentMinute));
    tracker.addExpiredPeer(PEER);
    tracker.recordRenewal(toNanos(sentMinute), toNanos(receivedMinute));
    return healthyDuration;
  }

  private long toNanos(int minute) {
    return originNanos + Duration.ofMinutes(minute).toNanos();
  }

  @Test
  void firstRenewalValidatesTheLease() {
    assertThat(tracker.getLease().isValid()).isFalse();
    assertThat(tracker.recordRenewal(toNanos(0), toNanos(0))).isTrue();
    assertThat(tracker.getLease().isValid()).isTrue();
    assertThat(tracker.recordRenewal(toNanos(1), toNanos(1))).isFalse();
  }

  @Test
  void healthyDurationGrowsWithConsecutiveHeartbeats() {
    assertThat(sendHeartbeat(0, 0)).isZero();
    assertThat(sendHeartbeat(2, 2)).isEqualTo(Duration.ofMinutes(2));
    assertThat(sendHeartbeat(4, 4)).isEqualTo(Duration.ofMinutes(4));
    assertThat(tracker.getExpiredPeers()).containsExactly(PEER);
  }

  @Test
  void outageExpiresNoPeer() {
    sendHeartbeat(0, 0);
    tracker.recordFailure();
    assertThat(sendHeartbeat(2, 2)).isZero();
    assertThat(tracker.getExpiredPeers()).isEmpty();
  }

  @Test
  void gapLongerThanTheValidityExpiresNoPeer() {
    sendHeartbeat(0, 0);
    assertThat(sendHeartbeat(11, 11)).isZero();
    assertThat(tracker.getExpiredPeers()).isEmpty();
  }

  @Test
  void slowHeartbeatDiscardsItsExpiredPeersAndRestartsTheHealthyDuration() {
    sendHeartbeat(0, 0);
    sendHeartbeat(2, 8);
    assertThat(tracker.getExpiredPeers()).isEmpty();
    assertThat(sendHeartbeat(9, 9)).isEqualTo(Duration.ofMinutes(1));
  }

  @Test
  void revokedLeaseStaysLostAndIsReplaced() {
    sendHeartbeat(0, 0);
    Lease revoked = tracker.getLease();
    tracker.recordRevocation();
    assertThat(tracker.isRegistered()).isFalse();

    sendHeartbeat(1, 1);
    assertThat(revoked.isValid()).isFalse();
    assertThat(tracker.getLease().isValid()).isTrue();
    assertThat(tracker.getLease().getId()).isNotEqualTo(revoked.getId());
  }
}
