package org.dbos4j.internal.management;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.DatabaseClock;
import org.dbos4j.internal.db.admin.PurgeOperation;
import org.dbos4j.internal.util.PeriodicTask;

/// Periodically deletes this application's finished workflows that are older than `retention`. It
/// leaves unassigned workflows alone.
public final class RetentionService implements AutoCloseable {
  private static final long MIN_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long MAX_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final PurgeOperation purge;
  private final AppScope scope;
  private final Duration retention;
  private final PeriodicTask task;

  public RetentionService(
      PurgeOperation purge, DatabaseClock clock, String app, Duration retention) {
    this.purge = purge;
    this.retention = retention;
    scope = new AppScope(app, app);
    task =
        new PeriodicTask(
            "retention",
            Duration.ofNanos(
                Math.clamp(retention.toNanos() / 4, MIN_INTERVAL_NANOS, MAX_INTERVAL_NANOS)),
            this::purgeExpired);
    clock.onJump(task::runNow);
  }

  public void start() {
    task.start();
  }

  private void purgeExpired() {
    long startNanos = System.nanoTime();
    if (purge.purge(scope, retention, _ -> {}) == 0) {
      // Each pass scans the children that parents still need, which may be many.
      task.throttle(20 * (System.nanoTime() - startNanos));
    }
  }

  @Override
  public void close() {
    task.close();
  }
}
