package org.dbos4j.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.dbos4j.QueueLimits;
import org.dbos4j.internal.db.queue.ClaimRequest;
import org.dbos4j.internal.db.queue.ClaimSource;
import org.dbos4j.internal.db.queue.QueuePollQuery;
import org.dbos4j.internal.execution.control.WorkerPermit;
import org.dbos4j.internal.model.ClaimedTask;
import org.dbos4j.internal.model.Lease;
import org.dbos4j.internal.model.QueueState;
import org.dbos4j.internal.model.TestTasks;
import org.dbos4j.internal.util.Micros;
import org.junit.jupiter.api.Test;

/// Drives the dispatcher by answering its claims from the test.
class DispatcherTest {
  private static final int MAIL = 1;
  private static final int REPORTS = 2;

  private record NoPolls() implements PollScheduler {
    @Override
    public void pollAt(long timeMicros) {}

    @Override
    public void onTasksClaimed(int count) {}

    @Override
    public void pollWhenPermitsExpire(QueueLimits limits) {}
  }

  private final Lease lease = new Lease(1);
  private final Deque<ClaimRequest> claims = new ArrayDeque<>();
  private final Deque<WorkerPermit> running = new ArrayDeque<>();
  private Dispatcher dispatcher;

  private void start(int maxLoadedWorkflows, QueueLimits limits) {
    lease.extendTo(System.nanoTime() + Duration.ofHours(1).toNanos());
    var served =
        List.of(
            new Dispatcher.ServedQueue(MAIL, "mail", limits),
            new Dispatcher.ServedQueue(REPORTS, "reports", limits));
    dispatcher =
        new Dispatcher(
            (claim, _) -> claims.add(claim),
            (_, _, permit, _) -> running.add(permit),
            new NoPolls(),
            () -> lease,
            new int[] {1},
            served,
            maxLoadedWorkflows);
    for (int queueId : List.of(MAIL, REPORTS)) {
      reportQueue(new QueueState(queueId, 0, false, limits, false));
      answerClaim(0);
    }
  }

  private void reportQueue(QueueState state) {
    var report =
        new QueuePollQuery.QueueReport(
            state, null, false, false, false, false, null, Micros.NEVER, Micros.NEVER, null);
    dispatcher.applyPollResult(new QueuePollQuery.Result(List.of(report), false, 0, 0, null), null);
  }

  /// Answers the oldest claim as a queue with `enqueuedCount` tasks would.
  private ClaimRequest.Plan answerClaim(int enqueuedCount) {
    ClaimRequest claim = claims.remove();
    ClaimRequest.Plan plan = claim.createPlan();
    List<ClaimedTask> tasks =
        IntStream.range(0, Math.min(enqueuedCount, plan.maxTasks()))
            .mapToObj(i -> TestTasks.create(i + 1, false))
            .toList();
    claim.onCompletion(plan, new ClaimRequest.Result(tasks, null, false, null));
    return plan;
  }

  private void finishOneWorkflow() {
    WorkerPermit permit = running.remove();
    permit.markFinished(false);
    permit.release();
  }

  @Test
  void queueHasOneClaimInFlightAndStopsWhenItIsEmpty() {
    start(100, QueueLimits.NONE);
    dispatcher.onTasksAvailable(MAIL, ClaimSource.ENQUEUED);
    dispatcher.onTasksAvailable(MAIL, ClaimSource.ENQUEUED);
    assertThat(claims).hasSize(1);

    answerClaim(3);
    assertThat(running).hasSize(3);
    assertThat(claims).isEmpty();
  }

  @Test
  void workerConcurrencyBoundsEachClaim() {
    start(100, QueueLimits.NONE.workerConcurrency(2));
    dispatcher.onTasksAvailable(MAIL, ClaimSource.ENQUEUED);
    assertThat(answerClaim(50).maxTasks()).isEqualTo(2);
    assertThat(claims).isEmpty();

    finishOneWorkflow();
    assertThat(answerClaim(50).maxTasks()).isEqualTo(1);
  }

  @Test
  void backlogOnOneQueueLeavesTheOtherItsReservedPermits() {
    start(16, QueueLimits.NONE);
    dispatcher.onTasksAvailable(MAIL, ClaimSource.ENQUEUED);
    while (!claims.isEmpty()) {
      answerClaim(1000);
    }
    assertThat(running).hasSize(15);

    dispatcher.onTasksAvailable(REPORTS, ClaimSource.ENQUEUED);
    assertThat(answerClaim(1000).maxTasks()).isEqualTo(1);
  }

  @Test
  void pausedQueueClaimsOnlyResumableTasks() {
    start(100, QueueLimits.NONE);
    reportQueue(new QueueState(MAIL, 1, true, QueueLimits.NONE, false));
    dispatcher.onTasksAvailable(MAIL, ClaimSource.ENQUEUED);
    assertThat(claims).isEmpty();

    dispatcher.onTasksAvailable(MAIL, ClaimSource.RESUMABLE);
    assertThat(answerClaim(1).source()).isEqualTo(ClaimSource.RESUMABLE);
  }

  @Test
  void oneQuarantinedWorkflowRunsAtATimeAcrossQueues() {
    start(100, QueueLimits.NONE);
    dispatcher.onTasksAvailable(MAIL, ClaimSource.QUARANTINED);
    assertThat(answerClaim(5).maxTasks()).isEqualTo(1);
    dispatcher.onTasksAvailable(REPORTS, ClaimSource.QUARANTINED);
    assertThat(claims).isEmpty();

    running.element().releaseQuarantine();
    assertThat(claims).isNotEmpty();
  }

  @Test
  void failedClaimReleasesItsPermits() {
    start(100, QueueLimits.NONE.workerConcurrency(2));
    dispatcher.onTasksAvailable(MAIL, ClaimSource.ENQUEUED);
    ClaimRequest failed = claims.remove();
    failed.onCompletion(failed.createPlan(), null);

    dispatcher.onTasksAvailable(MAIL, ClaimSource.ENQUEUED);
    assertThat(answerClaim(50).maxTasks()).isEqualTo(2);
  }

  @Test
  void insertMayClaimOnlyOnAnIdleUnlimitedQueueWithAValidLease() {
    start(100, QueueLimits.NONE);
    assertThat(dispatcher.tryReserve(MAIL)).isNotNull();

    reportQueue(new QueueState(REPORTS, 1, false, QueueLimits.NONE.concurrency(5), false));
    answerClaim(0);
    assertThat(dispatcher.tryReserve(REPORTS)).isNull();

    lease.markLost();
    assertThat(dispatcher.tryReserve(MAIL)).isNull();
    dispatcher.onTasksAvailable(MAIL, ClaimSource.ENQUEUED);
    assertThat(claims).isEmpty();
  }
}
