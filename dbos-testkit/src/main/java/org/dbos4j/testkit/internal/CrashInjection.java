package org.dbos4j.testkit.internal;

import module java.base;

import org.dbos4j.DBOSListener.Attempt;
import org.jspecify.annotations.Nullable;

/// A planned crash. The workflow that reaches the crash point blocks there, and the test's thread
/// stops the instance, so an instance is never replaced concurrently with test code.
public final class CrashInjection {
  public enum Phase {
    BEFORE_STEP("before step '%s'"),
    AFTER_STEP("between step '%s' and its checkpoint"),
    CHECKPOINT("after the checkpoint of '%s'");

    private final String template;

    Phase(String template) {
      this.template = template;
    }

    String describe(String name) {
      return template.formatted(name);
    }
  }

  /// A point in a workflow's execution at which a crash can be injected.
  record Point(Phase phase, String workflowId, int position, String name) {
    static Point of(Phase phase, Attempt attempt) {
      return new Point(phase, attempt.run().workflowId(), attempt.position(), attempt.stepName());
    }

    @Override
    public String toString() {
      return "%s (call %s of workflow '%s')".formatted(phase.describe(name), position, workflowId);
    }
  }

  private final Predicate<Point> trigger;
  private final String description;
  private final CompletableFuture<Boolean> executed = new CompletableFuture<>();
  private volatile @Nullable Point triggeredPoint;

  CrashInjection(String description, Predicate<Point> trigger) {
    this.description = description;
    this.trigger = trigger;
  }

  public static CrashInjection of(Phase phase, String stepName) {
    return new CrashInjection(
        phase.describe(stepName), point -> point.phase == phase && point.name.equals(stepName));
  }

  /// Returns true once, for the first point that matches the trigger.
  synchronized boolean tryTrigger(Point point) {
    if (triggeredPoint != null || !trigger.test(point)) {
      return false;
    }
    triggeredPoint = point;
    return true;
  }

  @Nullable Point getTriggeredPoint() {
    return triggeredPoint;
  }

  /// Blocks until the test's thread executes the crash. Returns false if `timeout` expires first.
  boolean awaitExecution(Duration timeout) {
    return executed.completeOnTimeout(false, timeout.toNanos(), TimeUnit.NANOSECONDS).join();
  }

  /// Unblocks the workflow. Returns false if [#awaitExecution] has already timed out.
  boolean markExecuted() {
    return executed.complete(true);
  }

  public String describeMiss() {
    return triggeredPoint == null
        ? "The crash %s was not injected: no workflow reached that point.".formatted(description)
        : ("The crash %s was not injected: the test must wait in a TestApp method, such as awaitIdle"
                + " or result, not on a handle or in a direct call.")
            .formatted(description);
  }
}
