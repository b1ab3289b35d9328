package org.dbos4j.chaos.harness;

import static org.dbos4j.chaos.harness.HarnessSchema.execute;
import static org.dbos4j.chaos.harness.RetryingClient.sleepMillis;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.dbos4j.DBOSClient;
import org.dbos4j.DatabaseException;
import org.dbos4j.SendOptions;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.chaos.harness.EffectLog.Kind;
import org.dbos4j.internal.jdbc.error.SqlErrorCategory;

/// Requests that enqueue and send in the caller's own transaction, together with a row in
/// `caller_row`.
final class TransactionalWorkload {
  static final String ID_PREFIX = "transactional-";
  static final String ROLLED_BACK_SUFFIX = "-rolled-back";

  /// The API through which the caller enqueues and sends.
  enum Api {
    JAVA,
    SQL
  }

  private interface TransactionBody {
    void run(Connection connection, int attempt) throws SQLException;
  }

  private final String url;
  private final DBOSClient client;
  private final RetryingClient retryingClient;
  private final EffectLog log;

  TransactionalWorkload(
      String url, DBOSClient client, RetryingClient retryingClient, EffectLog log) {
    this.url = url;
    this.client = client;
    this.retryingClient = retryingClient;
    this.log = log;
  }

  /// Enqueues a workflow and approves it, each first in a transaction that rolls back and then in
  /// one that commits. The workflow fails if the rolled-back approval arrives, and never finishes
  /// if that approval consumes the idempotency key.
  WorkflowHandle<Long> submit(int requestIndex, Api api) {
    String prefix = ID_PREFIX + api + "-" + requestIndex;
    commitWithRetry((connection, attempt) -> {
      enqueue(api, connection, prefix + ROLLED_BACK_SUFFIX, "BankWorkflows.runOneStep");
      rollBack(connection);
      // One ID per attempt, so that an in-doubt commit must keep both rows or neither.
      enqueue(api, connection, prefix + "-attempt-" + attempt, "BankWorkflows.runOneStep");
      enqueue(api, connection, prefix, "BankWorkflows.awaitApproval");
    });
    WorkflowHandle<Long> handle = retryingClient.recordAcknowledged(prefix);
    long offer = retryingClient.awaitOffer(handle);
    commitWithRetry((connection, _) -> {
      approve(api, connection, handle.id(), -offer);
      rollBack(connection);
      approve(api, connection, handle.id(), offer);
    });
    return handle;
  }

  private void enqueue(Api api, Connection connection, String id, String name) throws SQLException {
    execute(connection, "INSERT INTO caller_row VALUES (?) ON CONFLICT DO NOTHING", id);
    if (api == Api.SQL) {
      execute(connection, "SELECT dbos.enqueue('unlimited', ?, id => ?, app => 'chaos')", name, id);
    } else {
      client.enqueue(WorkflowOptions.id(id).connection(connection), "unlimited", name, Long.class);
    }
  }

  private void approve(Api api, Connection connection, String id, long offer) throws SQLException {
    if (api == Api.SQL) {
      execute(connection, "SELECT dbos.send(?, 'approval', to_jsonb(?), 'once')", id, offer);
    } else {
      client.send(id, "approval", offer, SendOptions.idempotencyKey("once").connection(connection));
    }
  }

  /// Rolls back after 20 ms, in which a worker would act on any write that had leaked.
  private void rollBack(Connection connection) throws SQLException {
    sleepMillis(20);
    connection.rollback();
    log.add(Kind.ROLLED_BACK);
  }

  /// Commits `body`, and retries it after an outage.
  private void commitWithRetry(TransactionBody body) {
    for (int attempt = 1; ; attempt++) {
      try (Connection connection = DriverManager.getConnection(url)) {
        connection.setAutoCommit(false);
        body.run(connection, attempt);
        connection.commit();
        return;
      } catch (SQLException | DatabaseException e) {
        if (!isOutage(e) || Thread.currentThread().isInterrupted()) {
          throw new IllegalStateException(e);
        }
        sleepMillis(100);
      }
    }
  }

  /// A connection failure, or a server that is shutting down or starting.
  private static boolean isOutage(Exception failure) {
    return switch (failure) {
      case SQLException e -> SqlErrorCategory.of(e) == SqlErrorCategory.OUTAGE;
      case DatabaseException e -> e.isOutage();
      default -> false;
    };
  }
}
