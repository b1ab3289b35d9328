package org.dbos4j.bench.comparison;

import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import org.dbos4j.bench.harness.Unit;

/// An SVG bar chart of each task's speedup over the fastest peer.
final class Chart {
  private static final int LEFT_MARGIN = 300;
  private static final int MAX_BAR_WIDTH = 400;
  private static final int TOP_MARGIN = 44;
  private static final int ROW_HEIGHT = 28;

  private Chart() {}

  static String renderSvg(List<Result> results) {
    List<Result> compared =
        results.stream().filter(result -> result.speedup().isPresent()).toList();
    double maxSpeedup =
        compared.stream().mapToDouble(r -> r.speedup().orElseThrow()).reduce(1, Math::max);
    double pixelsPerUnit = MAX_BAR_WIDTH / maxSpeedup;
    Formatter bars = new Formatter(Locale.ROOT);
    int y = TOP_MARGIN;
    for (Result result : compared) {
      double speedup = result.speedup().orElseThrow();
      double labelX = Math.max(speedup, 1) * pixelsPerUnit + 6;
      bars.format(
          """
          <g transform="translate(%d %d)"><text x="-10" y="14" text-anchor="end">%s</text>\
          <rect width="%.1f" height="20" fill="#4c8edb"/><text x="%.1f" y="14">%s</text></g>
          """,
          LEFT_MARGIN,
          y,
          result.task().title,
          speedup * pixelsPerUnit,
          labelX,
          Unit.RATIO.format(speedup));
      y += ROW_HEIGHT;
    }
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 780 %1$d" width="780" height="%1$d"
             font-family="sans-serif" font-size="13" fill="#1f2328">
        <rect width="780" height="%1$d" fill="#fff"/>
        <text x="390" y="24" text-anchor="middle" font-weight="bold">\
        How many times as fast as the fastest peer</text>
        %2$s<path d="M%3$.1f 38V%4$d" stroke="#1f2328" stroke-dasharray="3"/>
        <text x="%3$.1f" y="%5$d" text-anchor="middle">the peer</text>
        </svg>
        """,
        y + ROW_HEIGHT,
        bars,
        LEFT_MARGIN + pixelsPerUnit,
        y,
        y + 16);
  }
}
