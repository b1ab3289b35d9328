package org.dbos4j.examples.demo;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.dbos4j.Step;
import org.dbos4j.Workflow;

/// The queue demo's workflow, whose steps sleep and return their timing.
class TimedJobs {
  /// @param stepTime the time between `start` and `end` that was spent inside steps
  record Span(Instant start, Instant end, Duration stepTime) {
    Span extendWith(Span next) {
      return new Span(start, next.end, stepTime.plus(next.stepTime));
    }
  }

  @Workflow
  Span runJob(int stepCount, Duration delay) throws InterruptedException {
    Span span = runStep(delay);
    for (int step = 1; step < stepCount; step++) {
      span = span.extendWith(runStep(delay));
    }
    return span;
  }

  @Step
  Span runStep(Duration delay) throws InterruptedException {
    Instant start = Instant.now();
    TimeUnit.NANOSECONDS.sleep(delay.toNanos());
    Instant end = Instant.now();
    return new Span(start, end, Duration.between(start, end));
  }
}
