package org.dbos4j.console;

import static java.util.Objects.requireNonNullElse;

import module java.base;

import org.dbos4j.Listing;
import org.dbos4j.StepInfo;
import org.dbos4j.WorkflowInfo;
import org.jspecify.annotations.Nullable;

/// Lays out one page of history on a time axis. The records are public for the template.
final class Timeline {
  /// The interval of a call, of a child workflow or, if both are null, of the time enqueued.
  public record Bar(
      Instant from, Instant to, @Nullable StepInfo step, @Nullable WorkflowInfo child) {
    public Duration getDuration() {
      return Duration.between(from, to);
    }
  }

  /// The bars, and the interval that contains them all.
  public record Chart(List<Bar> bars, Instant from, Instant to) {
    public Duration getDuration() {
      return Duration.between(from, to);
    }

    /// Returns the position of `time` in the interval, from 0 to 100.
    public double toPercent(Instant time) {
      double fraction =
          toSeconds(Duration.between(from, time)) / Math.max(1e-6, toSeconds(getDuration()));
      return Math.round(10_000 * Math.clamp(fraction, 0, 1)) / 100.0;
    }

    private static double toSeconds(Duration duration) {
      return duration.toSeconds() + duration.toNanosPart() / 1e9;
    }
  }

  private Timeline() {}

  static Chart createChart(
      WorkflowInfo workflow, Listing<StepInfo> page, boolean isFirst, List<WorkflowInfo> children) {
    Instant now = Instant.now();
    Instant end = requireNonNullElse(workflow.finishedAt(), now);
    List<Bar> bars = new ArrayList<>();
    if (isFirst && workflow.queue() != null && workflow.generation() == 0) {
      Instant started = requireNonNullElse(workflow.startedAt(), end);
      bars.add(new Bar(workflow.createdAt(), started, null, null));
    }
    List<StepInfo> steps = page.items();
    int index = 0;
    while (index < steps.size()) {
      StepInfo step = steps.get(index++);
      Instant from = step.startedAt();
      if (index < steps.size() && isEndOfWait(step, steps.get(index))) {
        step = steps.get(index++);
      }
      // A wait at the end of a page may have ended on the next.
      boolean open = isWaitStart(step) && (index < steps.size() || page.next() == null);
      bars.add(new Bar(from, open ? end : step.finishedAt(), step, null));
      for (WorkflowInfo child : findStartedChildren(step, children)) {
        bars.add(
            new Bar(child.createdAt(), requireNonNullElse(child.finishedAt(), now), null, child));
      }
    }
    return new Chart(
        bars,
        bars.stream().map(Bar::from).min(Comparator.naturalOrder()).orElse(end),
        bars.stream().map(Bar::to).max(Comparator.naturalOrder()).orElse(end));
  }

  private static List<WorkflowInfo> findStartedChildren(
      StepInfo step, List<WorkflowInfo> children) {
    return step.children().stream()
        .flatMap(id -> children.stream().filter(child -> child.id().equals(id)))
        .toList();
  }

  private static boolean isEndOfWait(StepInfo waitStart, StepInfo next) {
    return isWaitStart(waitStart)
        && next.position() == waitStart.position()
        && next.superseded() == waitStart.superseded();
  }

  private static boolean isWaitStart(StepInfo step) {
    return step.status().equals("WAITING");
  }
}
