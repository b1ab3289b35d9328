package org.dbos4j.internal.model;

import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;

/// The right of one launch of this process to own work. It is the one mutable class here, and a
/// lost lease stays lost.
public final class Lease {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final long id = generateRandomId();
  private final AtomicLong lastClaim = new AtomicLong(generateRandomId());
  private final int versionId;
  private volatile long validUntilNanos = System.nanoTime();
  private volatile boolean lost;

  public Lease(int versionId) {
    this.versionId = versionId;
  }

  private static long generateRandomId() {
    return RANDOM.nextLong(1, Long.MAX_VALUE / 2);
  }

  public long getId() {
    return id;
  }

  public int getVersionId() {
    return versionId;
  }

  /// Claim numbers increase from a random start, so no two leases share one.
  public long nextClaim() {
    return lastClaim.incrementAndGet();
  }

  /// Whether the last renewal is so recent that no peer can have revoked the lease.
  public boolean isValid() {
    return !lost && validUntilNanos - System.nanoTime() > 0;
  }

  public void extendTo(long nanoTime) {
    validUntilNanos = nanoTime;
  }

  public boolean isLost() {
    return lost;
  }

  public void markLost() {
    lost = true;
  }
}
