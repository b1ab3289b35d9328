package org.dbos4j.examples.demo;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.dbos4j.examples.demo.TimedJobs.Span;

/// Renders the time span of each workflow as one row of text.
final class Timeline {
  private static final int WIDTH = 50;
  private static final int MAX_ROWS = 40;

  private Timeline() {}

  /// Renders an evenly spaced sample if there are more than `MAX_ROWS` spans.
  static String render(List<Span> spans, Instant origin, Duration totalDuration) {
    StringBuilder text = new StringBuilder();
    int stride = Math.ceilDiv(spans.size(), MAX_ROWS);
    for (int i = 0; i < spans.size(); i += stride) {
      int from = Math.min(WIDTH - 1, toColumn(origin, spans.get(i).start(), totalDuration));
      int to = Math.max(from + 1, toColumn(origin, spans.get(i).end(), totalDuration));
      String bar = ".".repeat(from) + "#".repeat(to - from) + ".".repeat(WIDTH - to);
      text.append(String.format(Locale.ROOT, "%6d  %s\n", i + 1, bar));
    }
    return text.toString();
  }

  private static int toColumn(Instant origin, Instant time, Duration totalDuration) {
    double fraction = (double) Duration.between(origin, time).toNanos() / totalDuration.toNanos();
    return Math.clamp(Math.round(fraction * WIDTH), 0, WIDTH);
  }
}
