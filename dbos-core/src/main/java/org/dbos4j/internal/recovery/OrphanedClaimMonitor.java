package org.dbos4j.internal.recovery;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.dbos4j.internal.db.task.LeaseRepository;
import org.dbos4j.internal.model.FencingToken;
import org.dbos4j.internal.model.Lease;
import org.dbos4j.internal.util.PeriodicTask;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Releases the claims that the database attributes to this process although it does not run them.
/// A restore or failover brings back claims that were released since.
///
/// A claim is also unloaded while its reply is in transit, so it is released only after a full
/// lease duration, as if its process had died.
public final class OrphanedClaimMonitor implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(OrphanedClaimMonitor.class);

  private final LeaseRepository leases;
  private final Supplier<Lease> currentLease;
  private final Predicate<FencingToken> isLoaded;
  private final long leaseNanos;
  private final PeriodicTask task;
  private Map<FencingToken, Long> unloadedSinceNanos = Map.of();

  public OrphanedClaimMonitor(
      LeaseRepository leases,
      Supplier<Lease> currentLease,
      Predicate<FencingToken> isLoaded,
      Duration leaseDuration) {
    this.leases = leases;
    this.currentLease = currentLease;
    this.isLoaded = isLoaded;
    leaseNanos = leaseDuration.toNanos();
    task = new PeriodicTask("orphaned-claims", leaseDuration.multipliedBy(3), this::checkClaims);
  }

  public void start() {
    task.start();
  }

  private void checkClaims() {
    long startNanos = System.nanoTime();
    Lease lease = currentLease.get();
    Map<FencingToken, Long> unloaded = new HashMap<>();
    List<FencingToken> orphans = new ArrayList<>();
    for (FencingToken token : leases.findClaims(lease)) {
      if (!isLoaded.test(token)) {
        long sinceNanos = unloadedSinceNanos.getOrDefault(token, System.nanoTime());
        unloaded.put(token, sinceNanos);
        if (startNanos - sinceNanos >= leaseNanos) {
          orphans.add(token);
        }
      }
    }
    unloadedSinceNanos = unloaded;
    if (!orphans.isEmpty()) {
      log.warn(
          "Releasing {} workflows that this executor has claimed but does not run", orphans.size());
      leases.releaseClaims(lease, orphans);
    }
    if (unloaded.size() > orphans.size()) {
      task.runWithin(leaseNanos);
    }
    // The query scans the task table, so it gets at most 2% of the time.
    task.throttle(Math.min(6 * leaseNanos, 50 * (System.nanoTime() - startNanos)));
  }

  @Override
  public void close() {
    task.close();
  }
}
