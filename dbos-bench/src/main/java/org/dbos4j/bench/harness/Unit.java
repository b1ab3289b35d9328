package org.dbos4j.bench.harness;

import java.util.Locale;

/// The unit and number format of a measurement.
public enum Unit {
  COUNT("%,.0f"),
  RATE("%,.0f/s"),
  SLOW_RATE("%,.1f/s"),
  MILLIS("%,.2f ms"),
  SECONDS("%,.2f s"),
  BYTES("%,.0f B"),
  MEGABYTES("%,.1f MB"),
  RATIO("%,.2f×");

  private final String pattern;

  Unit(String pattern) {
    this.pattern = pattern;
  }

  public String format(double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
