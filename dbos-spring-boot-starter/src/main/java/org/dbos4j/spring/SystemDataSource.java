package org.dbos4j.spring;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.dbos4j.ClientConfig;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.slf4j.LoggerFactory;

/// Derives the engine's connection pool from the application's `DataSource`. With a shared pool,
/// threads that hold its connections while they call DBOS would deadlock the engine. The pool is
/// not a bean, because a second `DataSource` bean would make injection ambiguous.
final class SystemDataSource implements AutoCloseable {
  private @Nullable DataSource origin;
  private @Nullable HikariDataSource pool;

  /// The application's data source from which the engine's was derived, if it was.
  @Nullable DataSource getOrigin() {
    return origin;
  }

  /// Returns the data source for the engine.
  DataSource deriveFrom(DataSource application, int maxConnections) {
    origin = application;
    HikariDataSource derived;
    HikariDataSource original = findHikariPool(application);
    if (original != null) {
      derived = copyPool(original);
    } else if (isUnpooled(application)) {
      derived = new HikariDataSource();
      derived.setDataSource(application);
    } else {
      LoggerFactory.getLogger(SystemDataSource.class)
          .warn(
              "DBOS shares the application's connection pool, because it cannot copy a {}. Callers"
                  + " that exhaust the pool can deadlock it. Set dbos.database-url, or use HikariCP.",
              application.getClass().getName());
      return application;
    }
    derived.setPoolName("dbos");
    derived.setMaximumPoolSize(maxConnections + 1); // The heartbeat holds one connection.
    derived.setMinimumIdle(0);
    pool = derived;
    return derived;
  }

  private static @Nullable HikariDataSource findHikariPool(DataSource dataSource) {
    try {
      return dataSource.isWrapperFor(HikariDataSource.class)
          ? dataSource.unwrap(HikariDataSource.class)
          : null;
    } catch (SQLException | RuntimeException _) {
      return null; // Many custom data sources do not implement java.sql.Wrapper.
    }
  }

  private static HikariDataSource copyPool(HikariDataSource original) {
    HikariDataSource copy =
        new HikariDataSource() {
          // The application may rotate the password, or compute a token in an override.
          @Override
          public Credentials getCredentials() {
            return original.getCredentials();
          }

          @Override
          public @Nullable String getPassword() {
            return original.getPassword();
          }
        };
    original.copyStateTo(copy);
    copy.setLeakDetectionThreshold(0);
    copy.setRegisterMbeans(false);
    return copy;
  }

  /// Whether closing a connection of `dataSource` closes the physical connection.
  private static boolean isUnpooled(DataSource dataSource) {
    try {
      Connection physical;
      try (Connection connection =
          ClientConfig.builder().dataSource(dataSource).build().connect()) {
        physical = (Connection) connection.unwrap(PGConnection.class);
      }
      return physical.isClosed();
    } catch (SQLException _) {
      return false; // The driver is not pgjdbc, which the launch reports.
    }
  }

  /// Frees the server's connections while DBOS is stopped.
  void evictConnections() {
    if (pool != null && pool.isRunning()) {
      pool.getHikariPoolMXBean().softEvictConnections();
    }
  }

  @Override
  public void close() {
    if (pool != null) {
      pool.close();
    }
  }
}
