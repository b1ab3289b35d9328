package org.dbos4j.internal.util;

import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/// Creates the library's threads. They inherit no thread-local values from their creator.

public final class Threads {
  private static final ThreadFactory VIRTUAL =
      Thread.ofVirtual().name("dbos-worker").inheritInheritableThreadLocals(false).factory();

  private static final long RESTART_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private Threads() {}

  /// Runs user code, which may block, on a new virtual thread.
  public static void startVirtual(Runnable task) {
    Thread thread = VIRTUAL.newThread(task);
    // The default is the system class loader, which cannot see the classes of an executable jar.
    thread.setContextClassLoader(Threads.class.getClassLoader());
    thread.start();
  }

  /// Like [#newDaemon], but calls `loop` again whenever it throws. A loop handles its own failures,
  /// but even that fails while the heap is full.
  public static Thread newService(String name, Runnable loop) {
    return newDaemon(
        name,
        () -> {
          while (!runOnce(loop)) {
            LockSupport.parkNanos(RESTART_DELAY_NANOS);
          }
        });
  }

  /// Allocates nothing. Returns false if `loop` threw.
  private static boolean runOnce(Runnable loop) {
    try {
      loop.run();
      return true;
    } catch (Throwable _) {
      return false;
    }
  }

  /// An unstarted platform thread, for background work that busy workflows must not delay.
  public static Thread newDaemon(String name, Runnable task) {
    return Thread.ofPlatform()
        .name("dbos-" + name)
        .daemon()
        .inheritInheritableThreadLocals(false)
        .unstarted(task);
  }

  /// Does nothing if `thread` is the calling thread.
  public static void join(Thread thread, Duration timeout) {
    if (thread == Thread.currentThread()) {
      return;
    }
    try {
      thread.join(Math.max(1, timeout.toMillis()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
