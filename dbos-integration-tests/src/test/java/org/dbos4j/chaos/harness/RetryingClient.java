package org.dbos4j.chaos.harness;

import static java.time.Duration.ofHours;

import java.util.function.Supplier;
import org.dbos4j.DBOSClient;
import org.dbos4j.DatabaseException;
import org.dbos4j.SendOptions;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.chaos.harness.EffectLog.Kind;

/// Client calls that are retried through outages, and logged when acknowledged.
final class RetryingClient {
  private final DBOSClient client;
  private final EffectLog log;

  RetryingClient(DBOSClient client, EffectLog log) {
    this.client = client;
    this.log = log;
  }

  WorkflowHandle<Long> approve(WorkflowHandle<Long> handle) {
    send(handle, "approval", awaitOffer(handle));
    return handle;
  }

  long awaitOffer(WorkflowHandle<Long> handle) {
    return retryOnOutage(() -> client.getEvent(handle.id(), "offer", Long.class, ofHours(1)))
        .orElseThrow();
  }

  /// Logs that the library has acknowledged workflow `id`, and returns its handle.
  WorkflowHandle<Long> recordAcknowledged(String id) {
    log.add(Kind.ACKNOWLEDGED, id);
    return retryOnOutage(() -> client.handle(id, Long.class));
  }

  WorkflowHandle<Long> enqueue(
      WorkflowOptions options, String queue, String method, Object... arguments) {
    WorkflowHandle<Long> handle =
        retryOnOutage(
            () -> client.enqueue(options, queue, "BankWorkflows." + method, Long.class, arguments));
    log.add(Kind.ACKNOWLEDGED, handle.id());
    return handle;
  }

  void send(WorkflowHandle<Long> receiver, String topic, Object message) {
    SendOptions options = SendOptions.idempotencyKey(message.toString());
    retryOnOutage(() -> client.send(receiver.id(), topic, message, options));
  }

  static void waitForStatus(WorkflowHandle<Long> handle, WorkflowStatus status) {
    pollUntil(() -> handle.status() == status);
  }

  static void pollUntil(Supplier<Boolean> condition) {
    while (!retryOnOutage(condition)) {
      sleepMillis(100);
    }
  }

  /// Some calls throw after 10 s of outage, and are documented as safe to retry.
  static <T> T retryOnOutage(Supplier<T> call) {
    while (true) {
      try {
        return call.get();
      } catch (DatabaseException e) {
        if (!e.isOutage()) {
          throw e;
        }
      }
    }
  }

  static void retryOnOutage(Runnable call) {
    var _ =
        retryOnOutage(() -> {
          call.run();
          return true;
        });
  }

  static void sleepMillis(int millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
