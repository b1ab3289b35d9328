package org.dbos4j.bench.targets;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;

/// The connection pool of a Java peer: one connection for each of 24 workers, and one for polling.
final class PeerPool {
  static final int WORKER_COUNT = 24;

  private PeerPool() {}

  static HikariDataSource open(String url) throws SQLException {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(WORKER_COUNT + 1);
    config.addDataSourceProperty("reWriteBatchedInserts", "true");
    HikariDataSource pool = new HikariDataSource(config);
    prefill(pool, WORKER_COUNT + 1);
    return pool;
  }

  /// Opens all connections in advance, so that no measurement includes connecting.
  private static void prefill(HikariDataSource pool, int connectionCount) throws SQLException {
    if (connectionCount > 0) {
      try (Connection _ = pool.getConnection()) {
        prefill(pool, connectionCount - 1);
      }
    }
  }
}
