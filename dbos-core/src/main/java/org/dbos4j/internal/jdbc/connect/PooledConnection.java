package org.dbos4j.internal.jdbc.connect;

import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/// A connection in autocommit mode. Closing it restores its settings and returns it to its pool.
public final class PooledConnection implements AutoCloseable {
  private final Connection connection;
  private final ConnectionPool pool;
  private boolean originalAutoCommit = true;
  private int originalNetworkTimeout;
  private volatile boolean aborted;

  PooledConnection(Connection connection, ConnectionPool pool) throws SQLException {
    this.connection = connection;
    this.pool = pool;
    try {
      originalAutoCommit = connection.getAutoCommit();
      originalNetworkTimeout = connection.getNetworkTimeout();
      connection.setAutoCommit(true);
      if (pool.isBehindPooler()) {
        connection.unwrap(PGConnection.class).setPrepareThreshold(0);
      }
    } catch (SQLException e) {
      close();
      throw e;
    }
  }

  public Connection getConnection() {
    return connection;
  }

  public void abort() {
    aborted = true;
    try {
      connection.abort(Runnable::run);
    } catch (SQLException _) {
      // The connection is already closed.
    }
  }

  /// Aborts this connection and evicts the idle ones. After a failover they are all broken or
  /// read-only, and the pool would keep the read-only ones.
  public void discard() {
    abort();
    pool.evictAll();
  }

  @Override
  public void close() {
    if (aborted && pool.tryEvictFromUserPool(connection)) {
      return;
    }
    try (connection) {
      if (!aborted) {
        connection.setAutoCommit(originalAutoCommit);
        connection.setNetworkTimeout(Runnable::run, originalNetworkTimeout);
      }
    } catch (SQLException _) {
      // The work is finished, and the pool drops a connection that fails here.
    }
  }
}
