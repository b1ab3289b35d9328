package org.dbos4j.internal.jdbc;

import module java.base;

import java.sql.SQLException;
import java.sql.Statement;
import org.dbos4j.internal.jdbc.connect.PooledConnection;
import org.dbos4j.internal.jdbc.error.SqlErrorCategory;
import org.dbos4j.internal.util.Backoff;
import org.dbos4j.internal.util.Threads;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The one connection outside the pool. It sends a heartbeat at an interval, and listens for
/// notifications in between. It has a platform thread, so neither a busy pool nor busy workflows
/// can delay it.
public final class HeartbeatConnection implements AutoCloseable {
  /// Supplies the heartbeat.
  public interface Heartbeat {
    /// The statements of the next heartbeat.
    StatementBatch createHeartbeat();

    /// Called when a heartbeat or the connection has failed.
    default void onHeartbeatFailure() {}
  }

  private static final Logger log = LoggerFactory.getLogger(HeartbeatConnection.class);
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(3);

  private final Database database;
  private final Duration interval;
  private final Heartbeat heartbeat;
  private final @Nullable Consumer<String> receiver;
  private final Runnable onConnect;
  private final Thread thread;
  private volatile @Nullable PooledConnection current;
  private volatile boolean listening;
  private volatile boolean closed;

  /// @param receiver receives the payloads of notifications; null disables LISTEN
  /// @param onConnect compensates for the notifications that were missed while disconnected
  public HeartbeatConnection(
      Database database,
      Duration interval,
      Heartbeat heartbeat,
      @Nullable Consumer<String> receiver,
      Runnable onConnect) {
    this.database = database;
    this.interval = interval;
    this.heartbeat = heartbeat;
    this.receiver = receiver;
    this.onConnect = onConnect;
    thread = Threads.newService("heartbeat", this::run);
  }

  public void start(boolean keepJvmAlive) {
    thread.setDaemon(!keepJvmAlive);
    thread.start();
  }

  public boolean isListening() {
    return listening;
  }

  private void run() {
    Backoff backoff = new Backoff();
    boolean failing = false;
    while (!closed) {
      try (PooledConnection pooled = database.pool.openDedicated()) {
        current = pooled;
        try {
          listening = tryListen(pooled);
          sendHeartbeat(pooled);
          backoff = new Backoff();
          failing = false;
          onConnect.run();
          while (!closed) {
            receiveNotifications(pooled);
            sendHeartbeat(pooled);
          }
        } finally {
          // Abort it, because a user's pool must not get back a connection that still listens.
          listening = false;
          pooled.abort();
        }
      } catch (SQLException | RuntimeException | Error e) {
        heartbeat.onHeartbeatFailure();
        if (e instanceof SQLException error
            && SqlErrorCategory.of(error) == SqlErrorCategory.OUTAGE) {
          if (!closed) {
            database.recordFailure(error);
          }
        } else if (!failing && !closed) {
          log.warn("The heartbeat failed and will be retried", e);
        }
        failing = true;
        backoff.sleep();
      }
    }
  }

  private boolean tryListen(PooledConnection pooled) throws SQLException {
    if (receiver == null || database.pool.isBehindPooler()) {
      return false;
    }
    pooled.getConnection().setNetworkTimeout(Runnable::run, (int) REPLY_TIMEOUT.toMillis());
    try (Statement statement = pooled.getConnection().createStatement()) {
      statement.execute("LISTEN " + database.getSchema().getIdentifier());
      return true;
    } catch (SQLException e) {
      if (SqlErrorCategory.of(e) == SqlErrorCategory.OUTAGE) {
        throw e;
      }
      log.debug("The server rejects LISTEN, so this process polls", e);
      return false;
    }
  }

  private void sendHeartbeat(PooledConnection pooled) throws SQLException {
    StatementBatch batch = heartbeat.createHeartbeat();
    batch.replyTimeout = REPLY_TIMEOUT;
    database.commit(batch, pooled);
    database.markAvailable();
  }

  /// Blocks for `interval`, also without LISTEN. It returns early if the connection fails.
  private void receiveNotifications(PooledConnection pooled) throws SQLException {
    PGConnection connection = pooled.getConnection().unwrap(PGConnection.class);
    long endNanos = System.nanoTime() + interval.toNanos();
    for (long remainingMillis = interval.toMillis();
        remainingMillis > 0 && !closed;
        remainingMillis = TimeUnit.NANOSECONDS.toMillis(endNanos - System.nanoTime())) {
      for (PGNotification notification : connection.getNotifications((int) remainingMillis)) {
        if (receiver != null) {
          receiver.accept(notification.getParameter());
        }
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    PooledConnection pooled = current;
    if (pooled != null) {
      pooled.abort();
    }
    thread.interrupt();
    Threads.join(thread, Duration.ofSeconds(2));
  }
}
