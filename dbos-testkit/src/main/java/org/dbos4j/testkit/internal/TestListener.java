package org.dbos4j.testkit.internal;

import module java.base;

import org.dbos4j.DBOSListener;
import org.dbos4j.testkit.StepStub;
import org.dbos4j.testkit.internal.CrashInjection.Phase;
import org.dbos4j.testkit.internal.CrashInjection.Point;
import org.jspecify.annotations.Nullable;

/// The test kit's listener in one instance. It records and stubs steps, and injects crashes.
final class TestListener implements DBOSListener {
  private final TestEnvironment environment;
  private final TestConfiguration configuration;
  private final AtomicInteger runningStepCount = new AtomicInteger();
  private volatile @Nullable String crashedWorkflowId;

  TestListener(TestEnvironment environment, TestConfiguration configuration) {
    this.environment = environment;
    this.configuration = configuration;
  }

  boolean hasRunningStep() {
    return runningStepCount.get() > 0;
  }

  @Override
  public boolean mayWaitInMemory(Run run) {
    return false;
  }

  @Override
  public @Nullable Object aroundStep(Attempt attempt, Callable<@Nullable Object> body)
      throws Exception {
    runningStepCount.incrementAndGet();
    try {
      throwIfCrashedAt(Point.of(Phase.BEFORE_STEP, attempt));
      environment.attempts.add(attempt);
      environment.attemptHook.run(attempt);
      StepStub stub = configuration.stubs.get(attempt.stepName());
      Object result = stub == null ? body.call() : stub.run(attempt);
      throwIfCrashedAt(Point.of(Phase.AFTER_STEP, attempt));
      return result;
    } finally {
      runningStepCount.decrementAndGet();
    }
  }

  @Override
  public void onCheckpoint(Run run, int position, String name) {
    injectCrashAt(new Point(Phase.CHECKPOINT, run.workflowId(), position, name));
  }

  /// The exception is never stored, because the workflow is fenced before it is thrown.
  private void throwIfCrashedAt(Point point) {
    injectCrashAt(point);
    if (point.workflowId().equals(crashedWorkflowId)) {
      throw new CancellationException("The test injected a crash into this instance.");
    }
  }

  private void injectCrashAt(Point point) {
    CrashInjection crash = environment.triggerCrashAt(point);
    if (crash != null && crash.awaitExecution(configuration.idleTimeout)) {
      crashedWorkflowId = point.workflowId();
    }
  }
}
