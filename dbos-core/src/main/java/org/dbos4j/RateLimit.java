package org.dbos4j;

import java.time.Duration;
import org.dbos4j.internal.util.Preconditions;

/// At most `count` starts in any window as long as `period`, across all processes.
public record RateLimit(int count, Duration period) {
  public RateLimit {
    Preconditions.checkAtLeastOne("count", count);
    Preconditions.checkPositive("period", period);
  }
}
