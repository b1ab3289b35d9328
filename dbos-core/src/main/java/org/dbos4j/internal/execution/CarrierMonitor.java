package org.dbos4j.internal.execution;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.dbos4j.internal.util.PeriodicTask;
import org.dbos4j.internal.util.Threads;

/// Adds carrier threads while CPU-bound code occupies all of them. The JVM does not preempt virtual
/// threads, so no other workflow and no step's timeout would run meanwhile.
public final class CarrierMonitor implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(250);

  /// The scheduler's default limit on its threads.
  private static final int MAX_PARALLELISM = 256;

  private final LoadedWorkflows loaded;
  private final PeriodicTask task =
      new PeriodicTask("carrier-monitor", INTERVAL, this::checkProgress);
  private volatile boolean probePending;
  private long lastUnloadCount;
  private int addedCount;

  public CarrierMonitor(LoadedWorkflows loaded) {
    this.loaded = loaded;
  }

  public void start() {
    task.start();
  }

  private void checkProgress() {
    long unloadCount = loaded.getUnloadCount();
    // A probe also waits behind a long run queue, but then workflows end or suspend.
    boolean starved = probePending && unloadCount == lastUnloadCount;
    lastUnloadCount = unloadCount;
    if (starved) {
      changeParallelism(Math.max(2, addedCount));
    } else if (loaded.getCount() == 0) {
      changeParallelism(-addedCount);
    }
    if (!probePending && loaded.getCount() > 0) {
      probePending = true;
      Threads.startVirtual(() -> probePending = false);
    }
  }

  private void changeParallelism(int change) {
    if (change == 0) {
      return;
    }
    // The scheduler is shared by all instances in the JVM.
    synchronized (CarrierMonitor.class) {
      var scheduler = ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
      int current = scheduler.getParallelism();
      int next = Math.clamp((long) current + change, 1, Math.max(current, MAX_PARALLELISM));
      scheduler.setParallelism(next);
      addedCount += next - current;
    }
  }

  @Override
  public void close() {
    task.close();
    changeParallelism(-addedCount);
  }
}
