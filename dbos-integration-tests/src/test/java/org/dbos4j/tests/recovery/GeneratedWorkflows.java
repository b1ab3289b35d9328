package org.dbos4j.tests.recovery;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.dbos4j.Durable;
import org.dbos4j.Pending;
import org.dbos4j.Queue;
import org.dbos4j.Step;
import org.dbos4j.StepOptions;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowException;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.BaseFlows;

/// Workflows generated from a seed, using every kind of durable call. A program appends each result
/// to its trace, which depends only on the seed unless the engine has a bug.
class GeneratedWorkflows extends BaseFlows {
  enum Operation {
    STEP,
    FAILING_STEP,
    RETRIED_STEP,
    SLEEP,
    SEND,
    RECEIVE,
    SET_EVENT,
    GET_EVENT,
    STREAM,
    TIME_AND_RANDOM,
    PATCH,
    ON_FAILURE,
    PARALLEL_STEPS,
    CALL_CHILD,
    START_CHILD,
    FAN_OUT,
    EXCHANGE_MESSAGES,
    CANCEL_CHILD,
    TIME_OUT_CHILD,
    FAIL,
    CONTINUE_AS_NEW
  }

  /// The name of the steps whose values are expected to differ between executions.
  static final String SNAPSHOT_STEP = "snapshot";

  /// The name of the step that [ReplayPropertyTest] fails twice, after its body has run.
  static final String RETRIED_STEP_NAME = "retried";

  static final String DIVERGED = "replay diverged from the first execution";

  private static final List<Operation> ALL_OPERATIONS = List.of(Operation.values());
  private static final List<Operation> LEAF_OPERATIONS =
      ALL_OPERATIONS.subList(0, ALL_OPERATIONS.indexOf(Operation.CALL_CHILD));

  /// Called at each point where a crash can be injected.
  Runnable crashPoint;

  @Workflow
  List<String> runProgram(long seed, int depth, List<String> previousTrace) {
    Random random = new Random(seed);
    List<String> trace = new ArrayList<>(previousTrace);
    List<Operation> choices = depth < 2 ? ALL_OPERATIONS : LEAF_OPERATIONS;
    for (int remaining = depth == 0 ? 10 : 3; remaining > 0; remaining--) {
      Operation operation = choices.get(random.nextInt(choices.size()));
      eventLog.setSignal(operation.name());
      trace.add(operation + " " + runOperation(operation, random, depth, trace));
      crashPoint.run();
    }
    return trace;
  }

  private Object runOperation(Operation operation, Random random, int depth, List<String> trace) {
    String workflowId = Durable.workflowId();
    int n = random.nextInt(1000);
    long seed = random.nextLong();
    String key = "key" + n % 2;
    switch (operation) {
      case STEP -> {
        return doubleValue(n);
      }
      case FAILING_STEP -> {
        return describeOutcome(() -> doubleValue(-1 - n));
      }
      case RETRIED_STEP ->
          Durable.step(
              RETRIED_STEP_NAME,
              StepOptions.maxAttempts(3).delay(ofMillis(2)),
              () -> Durable.send(workflowId, key, n));
      case SLEEP -> Durable.sleep(ofMillis(n % 10));
      case SEND -> Durable.send(workflowId, key, n);
      case RECEIVE -> {
        return Durable.recv(key, Integer.class, ofMillis(n % 3 * 5L));
      }
      case SET_EVENT -> Durable.setEvent(key, n);
      case GET_EVENT -> {
        return Durable.getEvent(workflowId, key, Integer.class, ofMillis(n % 3 * 5L));
      }
      case STREAM -> Durable.writeStream(key, n);
      case TIME_AND_RANDOM -> {
        return compareWithSnapshot(
            Durable.now() + " " + Durable.randomUUID() + Durable.random().nextLong());
      }
      case PATCH -> {
        return Durable.patch(key);
      }
      case ON_FAILURE -> Durable.onFailure(() -> compensate(n));
      case PARALLEL_STEPS -> {
        return collectResults(
            IntStream.range(n, n + 3).mapToObj(i -> Durable.async(() -> doubleValue(i))).toList());
      }
      case CALL_CHILD -> {
        return describeOutcome(() -> runProgram(seed, depth + 1, List.of()));
      }
      case START_CHILD -> {
        var child = Durable.start(() -> runProgram(seed, depth + 1, List.of()));
        crashPoint.run();
        return doubleValue(n) + " " + describeOutcome(child::result);
      }
      case FAN_OUT -> {
        Queue queue = List.of(unlimitedQueue, serialQueue, singleWorkerQueue).get(n % 3);
        return collectResults(
            queue.enqueueAll(List.of(0, 1), i -> runProgram(seed + i, depth + 1, List.of())));
      }
      case EXCHANGE_MESSAGES -> {
        var child = unlimitedQueue.enqueue(this::respond);
        Durable.send(child.id(), "go", "question " + n);
        crashPoint.run();
        return readAnswer(child) + " " + finishResponder(child);
      }
      case CANCEL_CHILD -> {
        var child = Durable.start(this::respond);
        Durable.send(child.id(), "go", "question " + n);
        String answer = readAnswer(child);
        child.cancel();
        crashPoint.run();
        return answer + " " + describeOutcome(child::result) + " " + child.status();
      }
      case TIME_OUT_CHILD -> {
        WorkflowOptions options = WorkflowOptions.defaults().timeout(ofMillis(1 + n % 20));
        return describeOutcome(Durable.start(this::respond, options)::result);
      }
      case FAIL -> {
        Durable.setEvent("trace", trace);
        throw new IllegalStateException("planned failure " + n);
      }
      case CONTINUE_AS_NEW -> Durable.continueAsNew(() -> runProgram(seed, depth, trace));
    }
    return n;
  }

  @Step
  int doubleValue(int n) {
    if (n < 0) {
      throw new IllegalArgumentException("negative " + n);
    }
    return 2 * n;
  }

  private void compensate(int n) {
    Durable.sleep(ofMillis(n % 3));
    crashPoint.run();
    Durable.writeStream("compensated", doubleValue(n % 4 == 0 ? -1 : n));
  }

  @Workflow
  String respond() {
    Durable.onFailure(() -> compensate(1));
    String question = receiveGoMessage();
    crashPoint.run();
    Durable.setEvent("answer", "yes to " + question);
    return receiveGoMessage();
  }

  private static String readAnswer(WorkflowHandle<String> responder) {
    return Durable.getEvent(responder.id(), "answer", String.class, ofDays(1)).orElseThrow();
  }

  private static String finishResponder(WorkflowHandle<String> responder) {
    Durable.send(responder.id(), "go", "finish");
    return responder.result();
  }

  /// Any completion order is valid, but a replay must see the order that an earlier execution saw.
  private Object collectResults(List<? extends Pending<?>> pendingResults) {
    List<Integer> order = new ArrayList<>();
    for (Pending<?> completed : Durable.asCompleted(pendingResults)) {
      order.add(pendingResults.indexOf(completed));
      crashPoint.run();
    }
    return compareWithSnapshot(order.toString())
        + pendingResults.stream().map(pending -> describeOutcome(pending::result)).toList();
  }

  private static String compareWithSnapshot(String value) {
    return Durable.step(SNAPSHOT_STEP, String.class, () -> value).equals(value) ? "same" : DIVERGED;
  }

  private static String describeOutcome(Supplier<?> call) {
    try {
      return String.valueOf(call.get());
    } catch (WorkflowException e) {
      // The message contains the workflow ID, which differs between test runs.
      return e.getClass().getSimpleName() + " " + e.getCause();
    } catch (IllegalArgumentException | IllegalStateException e) {
      return e.toString();
    }
  }
}
