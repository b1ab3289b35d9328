package org.dbos4j.bench.targets;

import java.time.Duration;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;

/// The dbos4j workflows of the comparison with the peers.
public class ComparisonWorkflows {
  public static final String TOPIC = "topic";
  public static final Duration LONG_TIMEOUT = Duration.ofDays(1);

  private final JobCounters counters;

  public ComparisonWorkflows(JobCounters counters) {
    this.counters = counters;
  }

  @Workflow
  public void doNothing() {
    counters.recordExecution();
  }

  @Workflow
  public void ping(long sentNanoTime) {
    counters.recordLatency(sentNanoTime);
  }

  @Workflow
  public int runSteps(int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum = increment(sum);
    }
    return sum;
  }

  @Step
  public int increment(int number) {
    return number + 1;
  }

  @Workflow
  public String awaitMessage() {
    counters.recordExecution();
    return Durable.recv(TOPIC, String.class, LONG_TIMEOUT).orElseThrow();
  }

  @Workflow
  public void receiveMessages(int count) {
    for (int i = 0; i < count; i++) {
      counters.recordLatency(Durable.recv(TOPIC, Long.class, LONG_TIMEOUT).orElseThrow());
    }
  }
}
