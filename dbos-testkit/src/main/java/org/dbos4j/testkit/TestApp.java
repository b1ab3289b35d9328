package org.dbos4j.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import module java.base;

import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSException;
import org.dbos4j.DBOSListener.Attempt;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.testkit.internal.CrashCheck;
import org.dbos4j.testkit.internal.CrashInjection;
import org.dbos4j.testkit.internal.CrashInjection.Phase;
import org.dbos4j.testkit.internal.ReplayCheck;
import org.dbos4j.testkit.internal.TestConfiguration;
import org.dbos4j.testkit.internal.TestEnvironment;
import org.dbos4j.testkit.internal.TestSchema;

/// The application of one test, with its own schema and a controllable clock. See [WithDBOS]. Call
/// it from the test's thread. A failed check or wait throws [AssertionError].
public final class TestApp {
  private final SchemaPool pool;
  private final TestConfiguration configuration = new TestConfiguration();
  private final TestEnvironment primary;
  private TestEnvironment current;

  TestApp(SchemaPool pool) {
    this.pool = pool;
    primary = new TestEnvironment(pool.acquire(), configuration);
    current = primary;
  }

  /// Changes the settings of later launches. The database and the schema cannot be overridden.
  public void configure(Consumer<Config.Builder> settings) {
    configuration.settings = configuration.settings.andThen(settings);
  }

  /// Launches an instance, and replaces the current one, if any, as a deployment would.
  ///
  /// @param setup registers objects and queues. It runs again at every restart, so assign them to
  ///   fields of the test, and create fakes outside it.
  public void launch(Consumer<DBOS> setup) {
    configuration.setup = setup;
    current.launch();
  }

  /// Returns the current instance. A restart closes it, with its objects, queues and handles.
  public DBOS dbos() {
    return current.getDbos();
  }

  /// Returns the test's schema, for application tables, a client or a second instance.
  public TestDatabase database() {
    return primary.schema.database;
  }

  /// Sets the timeout, in real time, for the application to become idle. Default: 60 s.
  public void patience(Duration timeout) {
    configuration.idleTimeout = timeout;
  }

  /// Waits until no work can progress unless the clock advances or the test acts.
  public void awaitIdle() {
    var _ = current.awaitIdle();
  }

  /// Advances the clock by `duration`. It stops at each due time, and continues when the
  /// application is idle again.
  public void skip(Duration duration) {
    current.skipTime(requireNonNegative(duration));
  }

  /// Advances the clock in a single jump without waiting, as if the process had been frozen.
  /// Running workflows can time out, and the fire times of schedules count as missed.
  public void jump(Duration duration) {
    current.advanceClock(requireNonNegative(duration));
  }

  /// Advances the clock until the workflow finishes or is halted.
  public WorkflowInfo finish(String workflowId) {
    return current.runToCompletion(workflowId);
  }

  /// Calls [#finish], then [WorkflowHandle#result].
  public <T> T result(String workflowId, Class<T> type) {
    var _ = finish(workflowId);
    return dbos().handle(workflowId, type).result();
  }

  /// Replaces the body of every later attempt of the steps named `stepName`.
  public void stub(String stepName, StepStub stub) {
    configuration.stubs.put(stepName, stub);
  }

  /// Returns the step name of each attempt that has started for a workflow, in order.
  public List<String> steps(String workflowId) {
    return current.attempts.stream()
        .filter(attempt -> attempt.run().workflowId().equals(workflowId))
        .map(Attempt::stepName)
        .toList();
  }

  /// Returns the attempts of `stepName` that have started in any workflow, with their arguments.
  public List<Attempt> attempts(String stepName) {
    return current.attempts.stream()
        .filter(attempt -> attempt.stepName().equals(stepName))
        .toList();
  }

  /// Stops the instance immediately, interrupting its steps, and launches another.
  public void restart() {
    var _ = dbos();
    current.launch();
  }

  /// Plans a crash and restart just before `stepName` runs. The crash is injected during the next
  /// wait in this class, and the test fails if it never is. Crashes occur in the order planned.
  public void crashBefore(String stepName) {
    current.crashes.add(CrashInjection.of(Phase.BEFORE_STEP, stepName));
  }

  /// Like [#crashBefore], but between the step's return and its checkpoint.
  public void crashAfter(String stepName) {
    current.crashes.add(CrashInjection.of(Phase.AFTER_STEP, stepName));
  }

  /// Runs a scenario repeatedly, with one crash after each step or checkpoint, and fails if a crash
  /// changes the workflow's calls or outcome, or the arguments of a repeated step. Every run uses
  /// an empty schema, and the test's instance is restarted afterwards.
  ///
  /// @param scenario resets any fakes, starts a workflow on [#dbos] and returns its handle. It may
  ///   send messages and wait through this class. The check then calls [#finish].
  /// @return the number of crash points
  public int assertSurvivesCrashes(Supplier<? extends WorkflowHandle<?>> scenario) {
    return runOnScratchSchema(factory -> new CrashCheck(factory, scenario).run());
  }

  /// Replays the output of [org.dbos4j.Workflows#export] against the launched code, on an empty
  /// schema and without running steps. Fails if the calls differ, a value cannot be deserialized,
  /// or a finished workflow has a different outcome. The test's instance is restarted afterwards.
  public void assertReplays(String export) {
    assertReplays(export.getBytes(UTF_8));
  }

  /// As [#assertReplays(String)], for a saved export in UTF-8, UTF-16 or UTF-32.
  public void assertReplays(Path exportFile) {
    try {
      assertReplays(Files.readAllBytes(exportFile));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read exportFile " + exportFile, e);
    }
  }

  private void assertReplays(byte[] export) {
    Optional<String> mismatch =
        runOnScratchSchema(factory -> ReplayCheck.run(factory.get(), export));
    if (mismatch.isPresent()) {
      throw new AssertionError(mismatch.get());
    }
  }

  private <T> T runOnScratchSchema(Function<Supplier<TestEnvironment>, T> check) {
    var _ = primary.getDbos();
    primary.stop();
    TestSchema scratch = pool.acquire();
    try {
      return check.apply(() -> {
        current.stop();
        scratch.reset();
        current = new TestEnvironment(scratch, configuration);
        return current;
      });
    } finally {
      current.stop();
      pool.release(scratch);
      current = primary;
      primary.launch();
    }
  }

  private static Duration requireNonNegative(Duration duration) {
    if (duration.isNegative()) {
      throw new DBOSException("duration must not be negative, but was " + duration);
    }
    return duration;
  }

  void close() {
    CrashInjection missedCrash = primary.crashes.peek();
    primary.stop();
    pool.release(primary.schema);
    if (missedCrash != null) {
      throw new AssertionError(missedCrash.describeMiss());
    }
  }
}
