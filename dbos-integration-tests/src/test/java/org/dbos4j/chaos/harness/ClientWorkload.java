package org.dbos4j.chaos.harness;

import static java.time.Duration.ofMillis;
import static org.dbos4j.chaos.harness.RetryingClient.retryOnOutage;
import static org.dbos4j.chaos.harness.RetryingClient.sleepMillis;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.dbos4j.ClientConfig;
import org.dbos4j.DBOSClient;
import org.dbos4j.SendOptions;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowOptions.OnDuplicate;
import org.dbos4j.chaos.harness.EffectLog.Kind;

/// The client process. It submits requests to [BankWorkflows] and logs every acknowledgement and
/// outcome.
final class ClientWorkload implements AutoCloseable {
  static final int ACCOUNT_COUNT = 1000;
  private static final int MAX_PENDING_REQUESTS = 600;

  private final DBOSClient client;
  private final EffectLog log;
  private final RetryingClient retryingClient;
  private final AdminWorkload adminWorkload;
  private final TransactionalWorkload transactionalWorkload;
  private final Duration progressTimeout;
  private final Semaphore permits = new Semaphore(MAX_PENDING_REQUESTS);
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  ClientWorkload(String url, EffectLog log, Duration progressTimeout) {
    this.log = log;
    this.progressTimeout = progressTimeout;
    client =
        new DBOSClient(
            ClientConfig.builder().databaseUrl(url).appName("chaos").useListenNotify(true).build());
    retryingClient = new RetryingClient(client, log);
    adminWorkload = new AdminWorkload(client, retryingClient, log);
    transactionalWorkload = new TransactionalWorkload(url, client, retryingClient, log);
  }

  /// Returns false if no pending request finished within `progressTimeout`.
  boolean submit(int requestIndex, long seed) throws InterruptedException {
    if (!acquirePermit()) {
      return false;
    }
    var _ =
        CompletableFuture.supplyAsync(() -> runRequest(requestIndex, new Random(seed)), threads)
            .thenCompose(this::recordOutcome)
            .whenComplete((_, failure) -> {
              if (failure != null) {
                log.add(Kind.CLIENT_ERROR, "Request " + requestIndex + ": " + failure);
              }
              permits.release();
            });
    return true;
  }

  /// Waits for all pending requests, and then pauses the schedule. Returns false if none finished
  /// within `progressTimeout`.
  boolean awaitAll() throws InterruptedException {
    int acquiredCount = 0;
    while (acquiredCount < MAX_PENDING_REQUESTS && acquirePermit()) {
      acquiredCount++;
    }
    retryOnOutage(() -> client.schedules().pause("BankWorkflows.runOnSchedule"));
    return acquiredCount == MAX_PENDING_REQUESTS;
  }

  private boolean acquirePermit() throws InterruptedException {
    return permits.tryAcquire(progressTimeout.toMillis(), TimeUnit.MILLISECONDS);
  }

  private CompletableFuture<Long> recordOutcome(WorkflowHandle<Long> handle) {
    return handle
        .resultAsync()
        .handle((value, failure) -> recordOutcome(handle.id(), value, failure));
  }

  private long recordOutcome(String id, Long value, Throwable failure) {
    return log.recordOutcome(
        id,
        () -> {
          if (failure != null) {
            throw (RuntimeException) failure;
          }
          return value;
        });
  }

  /// Rare requests are chosen by `requestIndex`, so that even the shortest run includes each.
  private WorkflowHandle<Long> runRequest(int requestIndex, Random random) {
    WorkflowOptions options = WorkflowOptions.id("request-" + requestIndex);
    // These two affect all other workflows, and so are the rarest.
    if (requestIndex % 400 == 100) {
      return adminWorkload.moveVersion(options);
    } else if (requestIndex % 800 == 150) {
      return adminWorkload.enqueueWhileRetired(options);
    }
    return switch (requestIndex % 200) {
      case 5, 105 -> transactionalWorkload.submit(requestIndex, TransactionalWorkload.Api.JAVA);
      case 10, 110 -> adminWorkload.failAndRetry(options);
      case 15, 115 -> retryingClient.enqueue(options, "unlimited", "retryAfterStepTimeout");
      case 20, 70, 120, 170 -> adminWorkload.purgeChild(options);
      case 25, 75, 125, 175 ->
          retryingClient.enqueue(
              options,
              "unlimited",
              "transferExternally",
              random.nextInt(ACCOUNT_COUNT),
              1 + random.nextInt(1000));
      case 30, 130 -> exceedKeyRate(options, "key-" + random.nextInt(8));
      case 35 -> adminWorkload.enqueueWhilePaused(options);
      case 40 -> adminWorkload.backfill(requestIndex / 200);
      case 45 -> adminWorkload.exportAndImport(options);
      case 55, 155 -> transactionalWorkload.submit(requestIndex, TransactionalWorkload.Api.SQL);
      // Two consecutive requests, so that one is enqueued while the other's child overtakes it.
      case 60, 61 -> retryingClient.enqueue(options, "single-slot", "delegateSlot");
      default -> runCommonRequest(requestIndex, options, random);
    };
  }

  private WorkflowHandle<Long> runCommonRequest(
      int requestIndex, WorkflowOptions options, Random random) {
    int choice = random.nextInt(100);
    if (choice < 40) {
      return transfer(options, random);
    } else if (choice < 41) {
      return adminWorkload.cancelAndResume(
          WorkflowOptions.id(AdminWorkload.RESUMED_PREFIX + requestIndex), random);
    } else if (choice < 42) {
      return adminWorkload.fork(options);
    } else if (choice < 43) {
      return adminWorkload.deleteAndEnqueue(options, random);
    } else if (choice < 65) {
      return retryingClient.enqueue(options, "unlimited", "fanOut");
    } else if (choice < 73) {
      return retryingClient.enqueue(options, "concurrency", "holdSlot");
    } else if (choice < 81) {
      return retryingClient.enqueue(
          options.key("account-" + random.nextInt(8)), "key-concurrency", "holdSlot");
    } else if (choice < 86) {
      return retryingClient.enqueue(options, "worker-concurrency", "holdSlot");
    } else if (choice < 90) {
      return retryingClient.enqueue(options, "rate", "runOneStep");
    } else if (choice < 92) {
      return retryingClient.enqueue(options, "unlimited", "outliveLease");
    } else if (choice < 93) {
      return retryingClient.enqueue(
          options.deduplicate("key", OnDuplicate.RETURN_EXISTING), "unlimited", "holdSlot");
    } else if (choice < 94) {
      var debounced = WorkflowOptions.defaults().debounce("key", ofMillis(50), ofMillis(500));
      return retryingClient.enqueue(debounced, "unlimited", "runOneStep");
    }
    return choice < 99
        ? retryingClient.approve(retryingClient.enqueue(options, "unlimited", "awaitApproval"))
        : exchangeMessages(options);
  }

  private WorkflowHandle<Long> transfer(WorkflowOptions baseOptions, Random random) {
    int choice = random.nextInt(20);
    WorkflowOptions options =
        switch (choice) {
          case 0 -> baseOptions.attribute("allowed-status", "CANCELLED");
          case 1 ->
              baseOptions
                  .attribute("allowed-status", "TIMED_OUT")
                  .timeout(ofMillis(1 + random.nextInt(30)));
          case 2 -> baseOptions.delay(ofMillis(random.nextInt(300)));
          case 3, 4 -> baseOptions.priority(random.nextInt(-2, 2));
          default -> baseOptions;
        };
    Object[] arguments = {
      random.nextInt(ACCOUNT_COUNT), random.nextInt(ACCOUNT_COUNT), 1 + random.nextInt(1000)
    };
    WorkflowHandle<Long> handle =
        retryingClient.enqueue(options, "unlimited", "transfer", arguments);
    if (choice == 0) {
      sleepMillis(random.nextInt(40));
      retryOnOutage(handle::cancel);
    } else if (choice == 5) {
      return retryingClient.enqueue(options, "unlimited", "transfer", arguments);
    }
    return handle;
  }

  /// Enqueues one workflow more than `keyRate` allows in one period.
  private WorkflowHandle<Long> exceedKeyRate(WorkflowOptions options, String key) {
    for (int i = 0; i < BankWorkflows.KEY_RATE_PER_SECOND; i++) {
      retryingClient.enqueue(WorkflowOptions.defaults().key(key), "key-rate", "runOneStep");
    }
    return retryingClient.enqueue(options.key(key), "key-rate", "runOneStep");
  }

  private WorkflowHandle<Long> exchangeMessages(WorkflowOptions options) {
    WorkflowOptions withMessage =
        options.message("from-client", 0, SendOptions.idempotencyKey("0"));
    WorkflowHandle<Long> receiver =
        retryingClient.enqueue(withMessage, "unlimited", "copyMessages", true);
    retryingClient.enqueue(
        WorkflowOptions.id(receiver.id() + "-sender"), "unlimited", "sendMessages", receiver.id());
    for (int message = 1; message < BankWorkflows.MESSAGE_COUNT; message++) {
      retryingClient.send(receiver, "from-client", message);
    }
    for (String topic : List.of("from-workflow", "from-client")) {
      var items = retryOnOutage(() -> client.readStream(receiver.id(), topic, Integer.class));
      log.add(Kind.READ_STREAM, receiver.id(), topic, items.toList());
    }
    return receiver;
  }

  @Override
  public void close() {
    client.close();
    threads.shutdownNow();
  }
}
