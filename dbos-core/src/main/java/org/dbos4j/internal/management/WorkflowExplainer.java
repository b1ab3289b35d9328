package org.dbos4j.internal.management;

import static java.util.stream.Collectors.joining;

import module java.base;

import org.dbos4j.BlockReason;
import org.dbos4j.QueueLimits;
import org.dbos4j.RateLimit;
import org.dbos4j.StepInfo;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.db.DatabaseClock;
import org.dbos4j.internal.db.search.ExecutorSnapshot;
import org.dbos4j.internal.db.search.QueueUsage;
import org.dbos4j.internal.model.CallKind;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.request.SearchCriteria;
import org.jspecify.annotations.Nullable;

/// Describes what one workflow is doing, or why it is not running.
public final class WorkflowExplainer {
  private final WorkflowInspector inspector;
  private final DatabaseClock clock;
  private final WorkflowInfo info;
  private final ExecutorSnapshot executors;
  private final Optional<QueueUsage> usage;

  /// Reads the workflow's current state.
  public WorkflowExplainer(WorkflowInspector inspector, DatabaseClock clock, String workflowId) {
    this.inspector = inspector;
    this.clock = clock;
    info = inspector.getInfo(workflowId, 1);
    executors = inspector.readExecutors();
    usage =
        info.status() == WorkflowStatus.ENQUEUED
            ? inspector.readQueueUsage(workflowId)
            : Optional.empty();
  }

  public List<BlockReason> findBlockReasons() {
    List<BlockReason> reasons = new ArrayList<>();
    boolean needsExecutor =
        switch (info.status()) {
          case DELAYED, ENQUEUED, WAITING -> true;
          case RUNNING -> !hasLiveOwner();
          case HALTED, SUCCESS, ERROR, CANCELLED, TIMED_OUT -> false;
        };
    if (needsExecutor) {
      executors
          .findBlockReason(info.app(), info.version(), info.queue(), info.name())
          .ifPresent(reasons::add);
    }
    usage.ifPresent(queueUsage -> addReachedLimits(queueUsage, reasons));
    return List.copyOf(reasons);
  }

  private void addReachedLimits(QueueUsage usage, List<BlockReason> reasons) {
    QueueLimits limits = usage.queue().limits();
    if (usage.queue().paused()) {
      reasons.add(new BlockReason.QueuePaused());
    }
    addReachedLimits(
        null, limits.concurrency(), usage.slots(), limits.rate(), usage.permits(), reasons);
    if (info.key() != null) {
      addReachedLimits(
          info.key(),
          limits.keyConcurrency(),
          usage.keySlots(),
          limits.keyRate(),
          usage.keyPermits(),
          reasons);
    }
    Integer workerConcurrency = limits.workerConcurrency();
    long executorCount =
        executors
            .findEligibleExecutors(info.app(), info.version(), info.queue(), info.name())
            .size();
    if (workerConcurrency != null
        && executorCount > 0
        && countRunningOnQueue() >= workerConcurrency * executorCount) {
      reasons.add(new BlockReason.WorkerConcurrencyReached(workerConcurrency));
    }
  }

  private static void addReachedLimits(
      @Nullable String key,
      @Nullable Integer concurrency,
      long usedSlots,
      @Nullable RateLimit rate,
      long usedPermits,
      List<BlockReason> reasons) {
    if (concurrency != null && usedSlots >= concurrency) {
      reasons.add(new BlockReason.ConcurrencyLimitReached(concurrency, key));
    }
    if (rate != null && usedPermits >= rate.count()) {
      reasons.add(new BlockReason.RateLimitReached(rate, key));
    }
  }

  private long countRunningOnQueue() {
    return inspector.count(
        SearchCriteria.ALL.with(criteria -> {
          criteria.app = info.app();
          criteria.queue = info.queue();
          criteria.statuses = Set.of(WorkflowStatus.RUNNING);
        }),
        Long.MAX_VALUE);
  }

  private boolean hasLiveOwner() {
    return executors.findLiveExecutors(info.app(), info.version(), null).stream()
        .anyMatch(each -> each.executorId().equals(info.executorId()));
  }

  public String explain() {
    String cancellation =
        switch (info.stopping()) {
          case null -> "";
          case TIMED_OUT -> "has timed out, but has not ended: it ";
          default -> "has been cancelled, but has not ended: it ";
        };
    List<BlockReason> reasons = findBlockReasons();
    String blocked =
        reasons.isEmpty()
            ? ""
            : reasons.stream()
                .map(BlockReason::description)
                .collect(joining(", and ", ", but ", ""));
    String sentence = "It " + cancellation + describeStatus(reasons.isEmpty()) + blocked;
    return sentence.endsWith(".") ? sentence : sentence + ".";
  }

  private String describeStatus(boolean unblocked) {
    return switch (info.status()) {
      case SUCCESS -> "succeeded at " + formatTime(info.finishedAt());
      case ERROR -> "failed at " + formatTime(info.finishedAt()) + " with " + info.reason();
      case CANCELLED -> "was cancelled, and ended at " + formatTime(info.finishedAt());
      case TIMED_OUT -> "timed out, and ended at " + formatTime(info.finishedAt());
      case HALTED -> "is halted until it is resumed: " + info.reason();
      case DELAYED -> "is delayed until " + formatTime(info.wakeAt());
      case ENQUEUED ->
          describeEnqueued() + (unblocked ? ", and starts when an executor has capacity" : "");
      case RUNNING -> describeRunning();
      case WAITING -> describeSuspended(unblocked);
    };
  }

  private String describeEnqueued() {
    int tasksAhead = usage.map(QueueUsage::tasksAhead).orElse(0);
    return "is enqueued"
        + (info.queue() == null ? "" : " on the queue '" + info.queue() + "'")
        + (tasksAhead == 0
            ? ""
            : " behind "
                + (tasksAhead < QueueUsage.MAX_TASKS_AHEAD ? "" : "at least ")
                + tasksAhead
                + " more");
  }

  private String describeRunning() {
    if (!hasLiveOwner()) {
      return "belongs to the unresponsive executor '%s', and awaits a takeover"
          .formatted(info.executorId());
    }
    return "is running on the executor '%s' of version '%s'%s"
        .formatted(
            info.executorId(),
            info.version(),
            describeWait().map(wait -> ", where it " + wait).orElse(""));
  }

  private String describeSuspended(boolean unblocked) {
    if (isInFuture(info.wakeAt())) {
      return describeWait().orElse("waits for other workflows to end");
    }
    return "is ready to continue" + (unblocked ? " when an executor has capacity" : "");
  }

  /// The wait with which the history ends, unless it is over.
  private Optional<String> describeWait() {
    return inspector
        .queryHistory(info.id(), 1)
        .findLastStep()
        .filter(last -> !CallStatus.valueOf(last.status()).isFinal() && isInFuture(last.wakeAt()))
        .map(WorkflowExplainer::describeWait);
  }

  private static String describeWait(StepInfo entry) {
    String name = "'" + entry.name() + "'";
    String time = formatTime(entry.wakeAt());
    String deadline = entry.wakeAt() == null ? "" : ", until " + time + " at the latest";
    return switch (CallKind.findByStoredName(entry.kind()).orElse(CallKind.STEP)) {
      case SLEEP -> "sleeps until " + time;
      case RECEIVE -> "waits for a message on the topic " + name + deadline;
      case GET_EVENT -> "waits for the event " + name + " of another workflow" + deadline;
      case RESULT -> "waits for the result of workflow " + name + deadline;
      case COMPLETED -> "waits for the next of several workflows or steps to end";
      case COMPENSATION -> "runs the compensation " + name;
      default -> "retries the step %s at %s, after %s".formatted(name, time, entry.reason());
    };
  }

  private boolean isInFuture(@Nullable Instant wakeAt) {
    return wakeAt == null || wakeAt.isAfter(clock.sync());
  }

  private static String formatTime(@Nullable Instant time) {
    return time == null ? "further notice" : time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
