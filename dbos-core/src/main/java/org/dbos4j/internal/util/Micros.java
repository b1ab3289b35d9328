package org.dbos4j.internal.util;

import module java.base;

import org.jspecify.annotations.Nullable;

/// Converts to and from microseconds, the unit of all stored times and durations.
public final class Micros {
  /// A time that is never reached, or an unlimited duration.
  public static final long NEVER = Long.MAX_VALUE;

  /// A thousand years: effectively unlimited, but it cannot overflow when added to a time.
  private static final long MAX_DURATION = TimeUnit.DAYS.toMicros(365_000);

  private Micros() {}

  /// A positive duration is at least 1. A null or negative one is 0.
  public static long of(@Nullable Duration duration) {
    return duration == null || !duration.isPositive()
        ? 0
        : Math.clamp(TimeUnit.MICROSECONDS.convert(duration), 1, MAX_DURATION);
  }

  public static long of(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
  }

  public static Instant toInstant(long timeMicros) {
    return Instant.EPOCH.plus(timeMicros, ChronoUnit.MICROS);
  }

  public static Duration toDuration(long micros) {
    return Duration.of(micros, ChronoUnit.MICROS);
  }
}
