package org.dbos4j.tests.support;

import java.time.Duration;

/// The poll interval of the tests, which depends on whether their server supports LISTEN.
public final class Polling {
  /// The system property that is `true` if the server does not support LISTEN.
  public static final String POLLING_ONLY_PROPERTY = "tests.onlyPolling";

  /// With LISTEN, so long that a wait can only have been ended by a notification.
  public static final Duration FALLBACK_INTERVAL =
      Boolean.getBoolean(POLLING_ONLY_PROPERTY) ? Duration.ofMillis(50) : Duration.ofDays(1);

  private Polling() {}
}
