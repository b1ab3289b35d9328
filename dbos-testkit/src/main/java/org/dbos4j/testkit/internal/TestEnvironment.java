package org.dbos4j.testkit.internal;

import module java.base;

import java.util.Queue;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSException;
import org.dbos4j.DBOSListener.Attempt;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowStatus;
import org.jspecify.annotations.Nullable;

/// An application on one schema, across launches and crashes.
public final class TestEnvironment {
  interface AttemptHook {
    void run(Attempt attempt) throws InterruptedException;
  }

  private record Instance(DBOS dbos, TestListener listener) {}

  private static final int MAX_CLOCK_JUMPS = 1000;
  private static final long POLL_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  public final TestSchema schema;
  public final Queue<Attempt> attempts = new ConcurrentLinkedQueue<>();
  public final Queue<CrashInjection> crashes = new ConcurrentLinkedQueue<>();
  volatile AttemptHook attemptHook = _ -> {};
  private final TestConfiguration configuration;
  private volatile @Nullable Instance instance;
  private volatile boolean stopping;

  public TestEnvironment(TestSchema schema, TestConfiguration configuration) {
    this.schema = schema;
    this.configuration = configuration;
  }

  public DBOS getDbos() {
    return getInstance().dbos;
  }

  private Instance getInstance() {
    Instance launched = instance;
    if (launched == null) {
      throw new DBOSException("This TestApp is not launched: call launch.");
    }
    return launched;
  }

  /// Stops the current instance, if any, and launches a new one.
  public void launch() {
    stop();
    Config.Builder config = schema.database.config("test");
    configuration.settings.accept(config);
    // The application's settings may refer to its production database.
    config.dataSource(null).databaseUrl(schema.database.url()).schema(schema.database.schema());
    DBOS dbos = new DBOS(config.build());
    dbos.disableShutdownHook();
    configuration.setup.accept(dbos);
    TestListener listener = new TestListener(this, configuration);
    dbos.addListener(listener);
    stopping = false;
    dbos.launch();
    instance = new Instance(dbos, listener);
  }

  /// Closes the instance immediately, and fences a workflow that is blocked at a crash point.
  public void stop() {
    Instance launched = instance;
    if (launched == null) {
      return;
    }
    CrashInjection.Point point;
    CrashInjection crash = crashes.peek();
    synchronized (this) {
      stopping = true;
      point = crash == null ? null : crash.getTriggeredPoint();
    }
    if (crash != null && point != null) {
      schema.fenceWorkflow(point.workflowId());
      if (crash.markExecuted()) {
        crashes.remove();
      }
    }
    launched.dbos.close(Duration.ZERO);
    instance = null;
  }

  /// Triggers and returns the next planned crash if it matches `point`.
  synchronized @Nullable CrashInjection triggerCrashAt(CrashInjection.Point point) {
    CrashInjection crash = crashes.peek();
    return !stopping && crash != null && crash.tryTrigger(point) ? crash : null;
  }

  public PendingWork awaitIdle() {
    return awaitIdleOr(() -> false);
  }

  /// Waits for idleness or `stopCondition`, and executes the crashes that are triggered meanwhile.
  PendingWork awaitIdleOr(BooleanSupplier stopCondition) {
    long startNanos = System.nanoTime();
    while (true) {
      CrashInjection crash = crashes.peek();
      if (crash != null && crash.getTriggeredPoint() != null) {
        launch();
        if (crashes.remove(crash)) {
          throw new AssertionError(crash.describeMiss());
        }
      }
      PendingWork work = PendingWork.read(getDbos(), schema, getInstance().listener);
      boolean crashPending =
          crash != null && crashes.contains(crash) && crash.getTriggeredPoint() != null;
      if (!crashPending && (work.activities().isEmpty() || stopCondition.getAsBoolean())) {
        return work;
      }
      if (System.nanoTime() - startNanos > configuration.idleTimeout.toNanos()
          || Thread.interrupted()) {
        throw new AssertionError(
            "The application did not become idle within %s ms: %s."
                .formatted(
                    configuration.idleTimeout.toMillis(), String.join(", ", work.activities())));
      }
      LockSupport.parkNanos(POLL_INTERVAL_NANOS);
    }
  }

  public void advanceClock(Duration amount) {
    schema.advanceClock(amount);
    // The notification is asynchronous, so resynchronize the instance's clock before returning.
    var _ = getDbos().now();
  }

  public void skipTime(Duration duration) {
    PendingWork work = awaitIdle();
    Instant end = work.now().plus(duration);
    while (work.now().isBefore(end)) {
      advanceClockTo(work.nextDueTime().filter(end::isAfter).orElse(end));
      work = awaitIdle();
    }
  }

  private void advanceClockTo(Instant time) {
    Duration amount = Duration.between(getDbos().now(), time);
    advanceClock(amount.isNegative() ? Duration.ZERO : amount);
  }

  public WorkflowInfo runToCompletion(String workflowId) {
    for (int jumpCount = 0; ; jumpCount++) {
      Optional<Instant> nextDueTime = awaitIdle().nextDueTime();
      WorkflowInfo info = getDbos().workflows().get(workflowId);
      if (info.status().isFinished() || info.status() == WorkflowStatus.HALTED) {
        return info;
      }
      if (nextDueTime.isEmpty() || jumpCount == MAX_CLOCK_JUMPS) {
        String detail =
            nextDueTime.isEmpty()
                ? "and no timer is pending"
                : "after " + jumpCount + " clock jumps";
        String explanation = getDbos().workflows().explain(workflowId);
        throw new AssertionError(
            "Workflow '%s' did not finish, %s. %s".formatted(workflowId, detail, explanation));
      }
      advanceClockTo(nextDueTime.get());
    }
  }
}
