package org.dbos4j.internal.execution.operation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The failed async steps of one execution. One whose result the workflow never reads fails the
/// workflow.
public final class UnobservedFailures {
  private final List<AsyncStep<?>> failedSteps = new ArrayList<>(0);

  synchronized void add(AsyncStep<?> step) {
    failedSteps.add(step);
  }

  /// Forgets all failures, and returns that of the earliest unobserved step, which is the same on
  /// replay. Every async step must have ended.
  synchronized @Nullable Throwable takeEarliest() {
    if (failedSteps.isEmpty()) {
      return null;
    }
    Optional<AsyncStep<?>> earliest =
        failedSteps.stream()
            .filter(step -> !step.isObserved())
            .min(Comparator.comparingInt(AsyncStep::getPosition));
    failedSteps.clear();
    return earliest.map(AsyncStep::trackFailure).orElse(null);
  }
}
