package org.dbos4j.chaos.harness;

import static java.time.Duration.ofHours;
import static java.time.temporal.ChronoUnit.DAYS;
import static org.dbos4j.chaos.harness.RetryingClient.pollUntil;
import static org.dbos4j.chaos.harness.RetryingClient.retryOnOutage;
import static org.dbos4j.chaos.harness.RetryingClient.sleepMillis;
import static org.dbos4j.chaos.harness.RetryingClient.waitForStatus;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.dbos4j.ChangeOptions;
import org.dbos4j.DBOSClient;
import org.dbos4j.DuplicateWorkflowException;
import org.dbos4j.QueueControl;
import org.dbos4j.Schedule;
import org.dbos4j.VersionInfo;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.chaos.harness.EffectLog.Kind;

/// Requests that use the management API.
final class AdminWorkload {
  static final String RESUMED_PREFIX = "resumed-";
  static final String IMPORTED_SUFFIX = "-imported";

  /// Always the same version, so that a call delayed by a stall cannot retire both.
  static final String OLD_VERSION = "2";

  private static final String BACKFILL_SCHEDULE = "backfill";

  private final DBOSClient client;
  private final RetryingClient retryingClient;
  private final EffectLog log;
  private final Object pauseLock = new Object();
  private final Object retireLock = new Object();

  AdminWorkload(DBOSClient client, RetryingClient retryingClient, EffectLog log) {
    this.client = client;
    this.retryingClient = retryingClient;
    this.log = log;
    client
        .schedules()
        .create(Schedule.of(BACKFILL_SCHEDULE, "@daily", "BankWorkflows.runOnBackfill").withTick());
    client.schedules().pause(BACKFILL_SCHEDULE);
  }

  WorkflowHandle<Long> cancelAndResume(WorkflowOptions options, Random random) {
    WorkflowHandle<Long> handle = retryingClient.enqueue(options, "unlimited", "holdSlot");
    sleepMillis(random.nextInt(20));
    retryOnOutage(handle::cancel);
    pollUntil(() -> client.workflows().get(handle.id()).status().isFinished());
    if (retryOnOutage(handle::status) == WorkflowStatus.CANCELLED) {
      retryOnOutage(() -> client.workflows().resume(handle.id()));
    }
    return handle;
  }

  WorkflowHandle<Long> fork(WorkflowOptions options) {
    WorkflowHandle<Long> original = retryingClient.enqueue(options, "unlimited", "holdSlot");
    log.recordOutcome(original.id(), original::result);
    String copyId = retryOnOutage(() -> client.workflows().fork(original.id(), 1));
    log.add(Kind.ACKNOWLEDGED, copyId);
    WorkflowHandle<Long> handle = client.handle(copyId, Long.class);
    retryOnOutage(() -> handle.result());
    return handle;
  }

  WorkflowHandle<Long> deleteAndEnqueue(WorkflowOptions options, Random random) {
    String workflowId =
        retryOnOutage(() -> client.enqueue("unlimited", "BankWorkflows.holdSlot", Long.class)).id();
    sleepMillis(random.nextInt(20));
    WorkflowFilter filter = WorkflowFilter.all().ids(List.of(workflowId));
    retryOnOutage(() -> client.workflows().delete(filter, ChangeOptions.defaults()));
    return retryingClient.enqueue(options, "unlimited", "runOneStep");
  }

  WorkflowHandle<Long> failAndRetry(WorkflowOptions options) {
    WorkflowHandle<Long> handle = retryingClient.enqueue(options, "unlimited", "failUntilCleared");
    waitForStatus(handle, WorkflowStatus.ERROR);
    try {
      Files.createFile(log.getClearedFile(handle.id()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    log.add(Kind.RETRIED, handle.id(), EffectLog.nowMicros());
    retryOnOutage(
        () -> handle.status() == WorkflowStatus.ERROR && client.workflows().retry(handle.id()));
    return handle;
  }

  /// The first purge must keep the child, or its unfinished parent fails.
  WorkflowHandle<Long> purgeChild(WorkflowOptions options) {
    WorkflowHandle<Long> parent = retryingClient.enqueue(options, "unlimited", "readExpiredChild");
    String workflowId = parent.id() + BankWorkflows.EXPIRED_SUFFIX;
    WorkflowFilter childFilter =
        WorkflowFilter.all().ids(List.of(workflowId)).status(WorkflowStatus.SUCCESS);
    pollUntil(() -> client.workflows().count(childFilter) == 1);
    retryOnOutage(() -> client.workflows().purge(ofHours(12)));
    retryingClient.send(parent, "continue", true);
    log.recordOutcome(parent.id(), parent::result);
    pollUntil(() -> {
      client.workflows().purge(ofHours(12));
      return client.workflows().count(childFilter) == 0;
    });
    log.add(Kind.PURGED, workflowId);
    return parent;
  }

  WorkflowHandle<Long> moveVersion(WorkflowOptions options) {
    WorkflowHandle<Long> handle = retryingClient.enqueue(options, "unlimited", "awaitApproval");
    waitForStatus(handle, WorkflowStatus.WAITING);
    String from = retryOnOutage(() -> client.workflows().get(handle.id())).version();
    pollUntil(() -> {
      client.versions().move(from, from.equals("1") ? "2" : "1");
      return !from.equals(client.workflows().get(handle.id()).version());
    });
    return retryingClient.approve(handle);
  }

  /// One workflow is enqueued concurrently with the pause, and one during it.
  WorkflowHandle<Long> enqueueWhilePaused(WorkflowOptions options) {
    QueueControl queue = retryOnOutage(() -> client.queues().get("night"));
    synchronized (pauseLock) {
      retryingClient.enqueue(WorkflowOptions.defaults(), "night", "runOneStep");
      retryOnOutage(queue::pause);
      long from = EffectLog.nowMicros();
      WorkflowHandle<Long> handle = retryingClient.enqueue(options, "night", "runOneStep");
      sleepMillis(200);
      log.add(Kind.PAUSED, from, EffectLog.nowMicros());
      retryOnOutage(queue::resume);
      return handle;
    }
  }

  /// The version stays retired until the other has run five workflows in sequence.
  WorkflowHandle<Long> enqueueWhileRetired(WorkflowOptions options) {
    synchronized (retireLock) {
      retryOnOutage(() -> client.versions().retire(OLD_VERSION));
      long from = EffectLog.nowMicros();
      for (int i = 0; i < 5; i++) {
        var handle = retryingClient.enqueue(WorkflowOptions.defaults(), "unlimited", "runOneStep");
        log.recordOutcome(handle.id(), handle::result);
      }
      long to = EffectLog.nowMicros();
      // A stall may have delayed an earlier request's `unretire` until now.
      if (retryOnOutage(() -> client.versions().list()).stream().anyMatch(VersionInfo::retired)) {
        log.add(Kind.RETIRED, from, to);
      }
      retryOnOutage(() -> client.versions().unretire(OLD_VERSION));
    }
    return retryingClient.enqueue(options, "unlimited", "runOneStep");
  }

  /// Each iteration covers three days, of which the last is also the next iteration's first.
  WorkflowHandle<Long> backfill(int iteration) {
    Instant from = Instant.parse("2001-01-01T00:00:00Z").plus(2L * iteration, DAYS);
    Instant to = from.plus(3, DAYS);
    List<String> ids =
        retryOnOutage(() -> client.schedules().backfill(BACKFILL_SCHEDULE, from, to));
    log.add(Kind.BACKFILLED, from, to);
    return ids.stream().map(retryingClient::recordAcknowledged).toList().getFirst();
  }

  /// Exports and imports a workflow that has published its offer, and approves both.
  WorkflowHandle<Long> exportAndImport(WorkflowOptions options) {
    WorkflowHandle<Long> handle = retryingClient.enqueue(options, "unlimited", "awaitApproval");
    retryingClient.awaitOffer(handle);
    String json = retryOnOutage(() -> client.workflows().export(handle.id()));
    String copyId = handle.id() + IMPORTED_SUFFIX;
    try {
      retryOnOutage(() -> client.workflows().importForReplay(json, copyId));
    } catch (DuplicateWorkflowException _) {
      // An attempt that failed with an outage had already stored the copy.
    }
    retryingClient.approve(handle);
    return retryingClient.approve(retryingClient.recordAcknowledged(copyId));
  }
}
