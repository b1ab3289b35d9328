package org.dbos4j.internal.management;

import module java.base;

import org.dbos4j.Problem;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.util.PeriodicTask;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Checks for problems on its own thread, so that `health()` never waits for the database, and logs
/// stranded workflows whenever they change.
public final class ProblemMonitor implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ProblemMonitor.class);
  private static final Duration INTERVAL = Duration.ofSeconds(60);
  private static final Duration MAX_AGE = Duration.ofSeconds(3);
  private static final Duration REFRESH_TIMEOUT = Duration.ofMillis(250);

  private final Database database;
  private final WorkflowInspector inspector;
  private final PeriodicTask task;
  private volatile List<Problem> problems = List.of();
  private volatile long checkedAtNanos = System.nanoTime() - MAX_AGE.toNanos();
  private volatile CountDownLatch nextCheck = new CountDownLatch(1);
  private List<Problem> logged = List.of();

  public ProblemMonitor(Database database, WorkflowInspector inspector) {
    this.database = database;
    this.inspector = inspector;
    task = new PeriodicTask("problems", INTERVAL, this::checkProblems);
  }

  /// @param initialDelay the time after which the leases of predecessors have expired
  public void start(Duration initialDelay) {
    task.start();
    task.runWithin(initialDelay.toNanos());
  }

  /// The problems found by the last check. If that is stale, this waits briefly for a new one.
  public List<Problem> getProblems() {
    CountDownLatch check = nextCheck;
    if (System.nanoTime() - checkedAtNanos >= MAX_AGE.toNanos() && database.isAvailable()) {
      task.runNow();
      try {
        var _ = check.await(REFRESH_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
    return problems;
  }

  private void checkProblems() {
    long startNanos = System.nanoTime();
    problems = inspector.findProblems();
    checkedAtNanos = System.nanoTime();
    CountDownLatch done = nextCheck;
    nextCheck = new CountDownLatch(1);
    done.countDown();
    task.throttle(Math.min(INTERVAL.toNanos(), 10 * (checkedAtNanos - startNanos)));
    logStranded(problems.stream().filter(each -> each.kind() == Problem.Kind.STRANDED).toList());
  }

  private void logStranded(List<Problem> stranded) {
    for (Problem problem : stranded) {
      if (!logged.contains(problem)) {
        log.warn("{}", problem.description());
      }
    }
    if (stranded.isEmpty() && !logged.isEmpty()) {
      log.info("No workflow is stranded any more");
    }
    logged = stranded;
  }

  @Override
  public void close() {
    task.close();
  }
}
