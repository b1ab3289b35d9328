package org.dbos4j.bench.features;

import org.dbos4j.bench.harness.Unit;

/// The expected range of a measurement.
record Goal(double min, double max) {
  static final Goal NONE = atLeast(0);

  static Goal atLeast(double min) {
    return new Goal(min, Double.POSITIVE_INFINITY);
  }

  static Goal atMost(double max) {
    return new Goal(0, max);
  }

  String formatResult(double value, Unit unit) {
    if (equals(NONE)) {
      return "";
    }
    String bound = min > 0 ? "≥ " + unit.format(min) : "≤ " + unit.format(max);
    return bound + (min <= value && value <= max ? ", met" : ", **missed**");
  }
}
