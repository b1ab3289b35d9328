package org.dbos4j.internal.jdbc.connect;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;

/// Detects proxies such as PgBouncer, which may give each transaction a different server session.
public final class PoolerDetector {
  private PoolerDetector() {}

  /// Returns whether `connection` leads to a pooler, and if so disables server-side prepared
  /// statements on it. A pooler reports a made-up backend process ID at login.
  public static boolean detectAndAdapt(Connection connection) throws SQLException {
    if (!connection.isWrapperFor(PGConnection.class)) {
      return false;
    }
    PGConnection driver = connection.unwrap(PGConnection.class);
    // Outside a transaction, since the driver prepares even BEGIN and ROLLBACK.
    boolean autoCommit = connection.getAutoCommit();
    connection.setAutoCommit(true);
    boolean pooled;
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
      pooled = row.next() && row.getInt(1) != driver.getBackendPID();
    }
    if (pooled) {
      driver.setPrepareThreshold(0);
    }
    connection.setAutoCommit(autoCommit);
    return pooled;
  }
}
