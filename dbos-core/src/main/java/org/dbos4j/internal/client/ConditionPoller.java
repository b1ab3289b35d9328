package org.dbos4j.internal.client;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.internal.db.notify.Notification;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.task.WaitConditionQuery;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.Outcome;
import org.dbos4j.internal.model.WaitCondition;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.PeriodicTask;

/// Polls for every wait in this process's memory. One query checks the waits that are new or
/// notified, and at an interval all of them. Results are delivered on the library's threads.
public final class ConditionPoller implements AutoCloseable {
  private static final int MAX_CONDITIONS_PER_QUERY = 10_000;

  /// How long a wait that has timed out gives the database to confirm that.
  private static final long FINAL_CHECK_TIMEOUT_SECONDS = 2;

  private final WaitConditionQuery query;
  private final long intervalNanos;
  private final PeriodicTask task;
  private final Map<Long, Set<PendingWait>> waitsByTarget = new HashMap<>();
  private Set<PendingWait> unchecked = new LinkedHashSet<>();
  private long nextSweepNanos = System.nanoTime();
  private long earliestSweepNanos = System.nanoTime();
  private boolean closed;
  private volatile LongPredicate isLoadedLocally = _ -> false;

  public ConditionPoller(
      WaitConditionQuery query, NotificationBus notifications, Duration interval) {
    this.query = query;
    intervalNanos = Math.min(interval.toMillis(), Integer.MAX_VALUE) * 1_000_000;
    task = new PeriodicTask("condition-poller", interval, this::checkWaits);
    notifications.subscribe(Notification.WORKFLOW_CHANGED, this::onWorkflowChanged);
    task.start();
  }

  /// A wait for the end of a workflow that `isLoadedLocally` accepts needs no query, because that
  /// end will be reported to [#onWorkflowEnded].
  public void setLocalWorkflows(LongPredicate isLoadedLocally) {
    this.isLoadedLocally = isLoadedLocally;
  }

  public PendingWait register(WaitCondition condition) {
    PendingWait wait = new PendingWait(condition);
    synchronized (this) {
      if (closed) {
        failAsClosed(wait);
        return wait;
      }
      waitsByTarget.computeIfAbsent(condition.targetRowId(), _ -> new HashSet<>(2)).add(wait);
      if (condition.isEnd() && isLoadedLocally.test(condition.targetRowId())) {
        wait.checked.complete(true);
        return wait;
      }
      unchecked.add(wait);
    }
    task.runNow();
    return wait;
  }

  /// Checks once more, for a wait that is about to time out.
  public void recheck(PendingWait wait) {
    synchronized (this) {
      if (closed || wait.match.isDone()) {
        return;
      }
      if (wait.checked.isDone()) {
        wait.checked = new CompletableFuture<>();
      }
      unchecked.add(wait);
    }
    task.runNow();
  }

  public void unregister(PendingWait wait) {
    synchronized (this) {
      unchecked.remove(wait);
      waitsByTarget.computeIfPresent(
          wait.condition.targetRowId(),
          (_, waits) -> waits.remove(wait) && waits.isEmpty() ? null : waits);
    }
  }

  /// Blocks a thread that does not run workflow code.
  ///
  /// @param timeoutMicros [Micros#NEVER] for no timeout
  public CallResult await(WaitCondition condition, long timeoutMicros) {
    PendingWait wait = register(condition);
    try {
      try {
        return (timeoutMicros == Micros.NEVER
                ? wait.match.get()
                : wait.match.get(timeoutMicros, TimeUnit.MICROSECONDS))
            .result();
      } catch (TimeoutException _) {
        recheck(wait);
        wait.checked.get(FINAL_CHECK_TIMEOUT_SECONDS, TimeUnit.SECONDS);
        return wait.match.isDone() ? wait.getResult() : CallResult.EXPIRED;
      }
    } catch (TimeoutException _) {
      return CallResult.EXPIRED;
    } catch (ExecutionException _) {
      return wait.getResult();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new DBOSException("Interrupted while waiting for a workflow, which continues.", e);
    } finally {
      if (!wait.match.isDone()) {
        unregister(wait);
      }
    }
  }

  /// Delivers an outcome that this process has committed.
  public void onWorkflowEnded(long rowId, String workflowId, Outcome outcome) {
    List<PendingWait> waits;
    synchronized (this) {
      Set<PendingWait> all = waitsByTarget.get(rowId);
      if (all == null) {
        return;
      }
      waits = List.copyOf(all);
    }
    // A cancelled workflow may have been resumed since, and a wait may be newer than the resume.
    boolean deliverable = !(outcome instanceof Outcome.Cancelled);
    CallResult result = outcome.toCallResult();
    int valueLength = result.value() == null ? 0 : result.value().length();
    boolean needsQuery = false;
    for (PendingWait wait : waits) {
      if (wait.condition.isEnd()
          && deliverable
          && workflowId.equals(wait.condition.targetId())
          && valueLength <= wait.condition.maxValueBytes()) {
        deliver(wait, new WaitCondition.Match(result));
      } else {
        needsQuery = true;
      }
    }
    if (needsQuery) {
      onWorkflowChanged(rowId);
    }
  }

  public void onWorkflowChanged(long rowId) {
    synchronized (this) {
      if (rowId == Notification.ALL && !waitsByTarget.isEmpty()) {
        nextSweepNanos = earliestSweepNanos;
      } else if (!unchecked.addAll(waitsByTarget.getOrDefault(rowId, Set.of()))) {
        return;
      }
    }
    task.runNow();
  }

  private void checkWaits() {
    long startNanos = System.nanoTime();
    boolean sweep;
    Map<WaitCondition, List<PendingWait>> waitsByCondition = new HashMap<>();
    List<CompletableFuture<Boolean>> checks = new ArrayList<>();
    synchronized (this) {
      sweep = startNanos - nextSweepNanos >= 0;
      if (sweep) {
        nextSweepNanos = startNanos + intervalNanos;
        waitsByTarget.values().forEach(unchecked::addAll);
      }
      for (PendingWait wait : unchecked) {
        waitsByCondition.computeIfAbsent(wait.condition, _ -> new ArrayList<>(1)).add(wait);
        checks.add(wait.checked);
      }
      unchecked = new LinkedHashSet<>();
    }
    try {
      queryAndDeliver(waitsByCondition);
    } catch (RuntimeException | Error e) {
      onWorkflowChanged(Notification.ALL);
      throw e;
    }
    checks.forEach(check -> check.complete(true));
    synchronized (this) {
      long nowNanos = System.nanoTime();
      if (sweep) {
        // However often notifications request them, sweeps take at most a fifth of the time.
        earliestSweepNanos = nowNanos + 4 * (nowNanos - startNanos);
      }
      task.runWithin(nextSweepNanos - nowNanos);
    }
  }

  private void queryAndDeliver(Map<WaitCondition, List<PendingWait>> waitsByCondition) {
    List<WaitCondition> conditions = List.copyOf(waitsByCondition.keySet());
    for (int from = 0; from < conditions.size(); from += MAX_CONDITIONS_PER_QUERY) {
      for (var match :
          query.check(
              conditions.subList(
                  from, Math.min(conditions.size(), from + MAX_CONDITIONS_PER_QUERY)))) {
        waitsByCondition
            .getOrDefault(match.getKey(), List.of())
            .forEach(wait -> deliver(wait, match.getValue()));
      }
    }
  }

  private void deliver(PendingWait wait, WaitCondition.Match match) {
    unregister(wait);
    wait.match.complete(match);
    wait.checked.complete(true);
  }

  private static void failAsClosed(PendingWait wait) {
    wait.match.completeExceptionally(
        new DBOSException(
            "This DBOS instance or client closed during the wait. The workflow is not affected: wait for it through another instance."));
    wait.checked.complete(true);
  }

  @Override
  public void close() {
    task.close();
    List<PendingWait> remaining = new ArrayList<>();
    synchronized (this) {
      closed = true;
      waitsByTarget.values().forEach(remaining::addAll);
      waitsByTarget.clear();
    }
    remaining.forEach(ConditionPoller::failAsClosed);
  }
}
