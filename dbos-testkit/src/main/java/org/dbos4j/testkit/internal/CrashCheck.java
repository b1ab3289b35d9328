package org.dbos4j.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import module java.base;

import java.util.Queue;
import org.dbos4j.DBOSListener.Attempt;
import org.dbos4j.SerializationException;
import org.dbos4j.Serializer;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.testkit.internal.CrashInjection.Phase;
import org.dbos4j.testkit.internal.CrashInjection.Point;
import org.jspecify.annotations.Nullable;

/// Runs a scenario once for each crash point, and compares the executions.
public record CrashCheck(
    Supplier<TestEnvironment> environmentFactory, Supplier<? extends WorkflowHandle<?>> scenario) {
  /// A step's arguments, captured before the step can mutate them.
  private record StepInput(Point step, String arguments) {
    static StepInput of(Attempt attempt) {
      return new StepInput(
          Point.of(Phase.AFTER_STEP, attempt), formatArguments(attempt.arguments()));
    }
  }

  /// @param pointCount the number of crash points that the scenario passed
  private record Iteration(
      ExecutionSummary summary, String export, int pointCount, Optional<String> failure) {}

  private static final int NO_CRASH = 0;

  /// Returns the number of crashes.
  public int run() {
    Iteration baseline = runScenario(NO_CRASH, Optional.empty(), false);
    ExecutionSummary repeat = runScenario(NO_CRASH, Optional.empty(), false).summary;
    // A result may contain a generated ID or a timestamp. The replay checks that it is durable.
    boolean compareValues = repeat.hasValue(baseline.summary.value());
    failIfPresent(baseline.failure);
    failIfPresent(
        findDifference(repeat, baseline.summary, false)
            .map(detail ->
                "Two runs without a crash differ: %s. Check that the workflow is deterministic,"
                        .formatted(detail)
                    + " and that the scenario resets its fakes."));
    for (int crashIndex = 1; crashIndex <= baseline.pointCount; crashIndex++) {
      failIfPresent(runScenario(crashIndex, Optional.of(baseline.summary), compareValues).failure);
    }
    failIfPresent(ReplayCheck.run(environmentFactory.get(), baseline.export.getBytes(UTF_8)));
    return baseline.pointCount;
  }

  private Iteration runScenario(
      int crashIndex, Optional<ExecutionSummary> expected, boolean compareValues) {
    TestEnvironment env = environmentFactory.get();
    AtomicInteger pointCount = new AtomicInteger();
    Queue<StepInput> inputs = new ConcurrentLinkedQueue<>();
    // A crash before a step is equivalent to a crash after the preceding checkpoint.
    CrashInjection crash =
        new CrashInjection(
            "at point " + crashIndex,
            point ->
                point.phase() != Phase.BEFORE_STEP && pointCount.incrementAndGet() == crashIndex);
    env.crashes.add(crash);
    env.attemptHook = attempt -> inputs.add(StepInput.of(attempt));
    env.launch();
    String workflowId = scenario.get().id();
    Optional<String> unfinished = tryRunToCompletion(env, workflowId);
    ExecutionSummary summary = ExecutionSummary.of(env, workflowId);
    Point point = crash.getTriggeredPoint();

    Optional<String> failure =
        findHaltedWorkflow(env)
            .or(() -> unfinished)
            .or(() -> findChangedInput(inputs, point))
            .or(() -> expected.flatMap(other -> findDifference(summary, other, compareValues)))
            .map(detail ->
                (point == null ? "Without a crash" : "With a crash " + point) + ": " + detail);
    return new Iteration(
        summary, env.getDbos().workflows().export(workflowId), pointCount.get(), failure);
  }

  /// Returns the reason if the workflow does not finish.
  private static Optional<String> tryRunToCompletion(TestEnvironment env, String workflowId) {
    try {
      var _ = env.runToCompletion(workflowId);
      return Optional.empty();
    } catch (AssertionError e) {
      return Optional.of(String.valueOf(e.getMessage()).replaceFirst("\\.$", ""));
    }
  }

  private static Optional<String> findHaltedWorkflow(TestEnvironment env) {
    WorkflowFilter halted = WorkflowFilter.all().status(WorkflowStatus.HALTED);
    return env.getDbos().workflows().list(halted).items().stream()
        .findFirst()
        .map(info -> "workflow '%s' is halted. %s".formatted(info.id(), info.reason()));
  }

  private static Optional<String> findChangedInput(
      Queue<StepInput> inputs, @Nullable Point crashPoint) {
    List<String> arguments =
        inputs.stream()
            .filter(input -> input.step.equals(crashPoint))
            .map(StepInput::arguments)
            .toList();
    // Later generations of a workflow reuse positions, so any two equal inputs pass the check.
    return arguments.size() < 2 || Set.copyOf(arguments).size() < arguments.size()
        ? Optional.empty()
        : Optional.of(
            "the step received %s before the crash and %s after it"
                .formatted(arguments.getFirst(), arguments.get(1)));
  }

  private static Optional<String> findDifference(
      ExecutionSummary actual, ExecutionSummary expected, boolean compareValues) {
    boolean sameOutcome =
        actual.status() == expected.status()
            && (!compareValues || actual.hasValue(expected.value()));
    String message =
        "the outcome is %s instead of %s"
            .formatted(actual.describeOutcome(), expected.describeOutcome());
    return actual
        .findCallDifference(expected)
        .or(() -> Optional.of(message).filter(_ -> !sameOutcome));
  }

  private static String formatArguments(List<@Nullable Object> arguments) {
    return arguments.stream().map(CrashCheck::formatArgument).collect(joining(", ", "(", ")"));
  }

  /// A step's arguments are never stored, so they need not be serializable.
  private static String formatArgument(@Nullable Object argument) {
    try {
      return argument == null ? "null" : Serializer.json().serialize(argument, argument.getClass());
    } catch (SerializationException _) {
      return "?";
    }
  }

  private static void failIfPresent(Optional<String> failure) {
    if (failure.isPresent()) {
      throw new AssertionError(failure.get());
    }
  }
}
