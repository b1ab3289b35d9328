package org.dbos4j.chaos.harness;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.dbos4j.DBOSListener;
import org.dbos4j.Durable;
import org.dbos4j.chaos.harness.EffectLog.Kind;

/// Writes a worker's step executions and checkpoints to its [EffectLog].
final class EffectRecorder implements DBOSListener {
  /// A step counts as failed until it returns, since one that times out may throw only later.
  private record RunState(
      long loadedAt, Map<Integer, StepExecution> uncheckpointed, Set<StepExecution> failed) {}

  private static final ThreadLocal<StepExecution> CURRENT = new ThreadLocal<>();

  final EffectLog log;
  private final String process = "pid " + ProcessHandle.current().pid();
  private final String version;
  private final Map<Run, RunState> runStates = new ConcurrentHashMap<>();
  private final Map<String, AtomicInteger> loadedCounts = new ConcurrentHashMap<>();
  private final Map<String, Integer> peakCounts = new ConcurrentHashMap<>();
  private volatile boolean closing;

  EffectRecorder(EffectLog log, String version) {
    this.log = log;
    this.version = version;
  }

  void markClosing() {
    closing = true;
  }

  /// Returns the step that this thread is executing.
  StepExecution getCurrentExecution() {
    return CURRENT.get();
  }

  @Override
  public RunEnd onRun(Run run) {
    runStates.put(
        run,
        new RunState(
            EffectLog.nowMicros(), new ConcurrentHashMap<>(), ConcurrentHashMap.newKeySet()));
    String queue = String.valueOf(run.queue());
    AtomicInteger count = loadedCounts.computeIfAbsent(queue, _ -> new AtomicInteger());
    int loadedCount = count.incrementAndGet();
    if (loadedCount > peakCounts.getOrDefault(queue, 0)) {
      peakCounts.put(queue, loadedCount);
      log.add(Kind.LOADED, queue, loadedCount);
    }
    return (_, _) -> {
      count.decrementAndGet();
      RunState state = runStates.remove(run);
      if (closing) {
        state.uncheckpointed.values().stream()
            .filter(state.failed::contains)
            .forEach(step -> log.add(Kind.RELEASED, step.idempotencyKey(), step.startedAt()));
      }
    };
  }

  @Override
  public Object aroundStep(Attempt attempt, Callable<Object> body) throws Exception {
    Run run = attempt.run();
    RunState state = runStates.get(run);
    StepExecution execution =
        new StepExecution(
            process,
            version,
            run.workflowId(),
            String.valueOf(run.queue()),
            attempt.stepName(),
            attempt.position(),
            attempt.number(),
            Durable.idempotencyKey(),
            state.loadedAt,
            EffectLog.nowMicros());
    log.add(Kind.STEP, execution.toFields());
    state.uncheckpointed.put(attempt.position(), execution);
    CURRENT.set(execution);
    state.failed.add(execution);
    Object result = body.call();
    state.failed.remove(execution);
    return result;
  }

  @Override
  public void onCheckpoint(Run run, int position, String name) {
    StepExecution checkpointed = runStates.get(run).uncheckpointed.remove(position);
    if (checkpointed != null && checkpointed.step().equals(name)) {
      log.add(Kind.CHECKPOINTED, checkpointed.idempotencyKey(), checkpointed.startedAt());
    }
  }
}
