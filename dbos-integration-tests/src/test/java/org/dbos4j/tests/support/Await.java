package org.dbos4j.tests.support;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.Callable;

/// Polls for conditions that produce no event in an [EventLog].
public final class Await {
  /// The timeout of every wait in the fixture. It allows for a heavily loaded machine.
  public static final Duration TIMEOUT = Duration.ofSeconds(60);

  private Await() {}

  public static void waitUntil(String description, Callable<Boolean> condition) {
    waitUntil(description, TIMEOUT, condition);
  }

  /// Evaluates `condition` on the calling thread. An exception from it ends the wait.
  public static void waitUntil(String description, Duration timeout, Callable<Boolean> condition) {
    await(description)
        .atMost(timeout)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .pollInSameThread()
        // Awaitility's handler is global, so it would report the exceptions of concurrent tests.
        .dontCatchUncaughtExceptions()
        .until(condition);
  }
}
