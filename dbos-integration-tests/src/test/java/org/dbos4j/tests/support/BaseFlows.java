package org.dbos4j.tests.support;

import static java.time.Duration.ofDays;

import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;

/// Optional base class for test workflows that start children or wait.
public abstract class BaseFlows {
  public EventLog eventLog;
  public DBOS dbos;

  /// The queue `plain`, which has no limits.
  public Queue unlimitedQueue;

  /// The queue `single`, with `concurrency` 1 across all processes.
  public Queue serialQueue;

  /// The queue `narrow`, with `workerConcurrency` 1. Any wait other than a sleep suspends at once.
  public Queue singleWorkerQueue;

  /// Is called before each launch.
  public void initialize(DBOS dbos, EventLog eventLog) {
    this.dbos = dbos;
    this.eventLog = eventLog;
    unlimitedQueue = dbos.queue("plain").register();
    serialQueue = dbos.queue("single").concurrency(1).register();
    singleWorkerQueue = dbos.queue("narrow").workerConcurrency(1).register();
  }

  /// Runs a step that records the event `name` each time it executes, but not on replay.
  public void runRecordedStep(String name) {
    Durable.step(name, () -> eventLog.record(name));
  }

  /// Runs a step that sets the signal `name` and blocks until the test releases `name`.
  public void runBlockingStep(String name) {
    Durable.step(name, () -> eventLog.blockUntilReleased(name));
  }

  /// Waits for a message on the topic `go`.
  public static String receiveGoMessage() {
    return Durable.recv("go", String.class, ofDays(1)).orElseThrow();
  }
}
