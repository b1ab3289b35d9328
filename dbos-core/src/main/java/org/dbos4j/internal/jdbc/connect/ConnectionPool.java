package org.dbos4j.internal.jdbc.connect;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import javax.sql.DataSource;
import org.dbos4j.internal.jdbc.error.SqlErrorCategory;
import org.dbos4j.internal.util.Backoff;
import org.dbos4j.internal.util.Threads;
import org.jspecify.annotations.Nullable;

/// Provides connections in autocommit mode, from the library's own pool or from the user's.
public final class ConnectionPool implements AutoCloseable {
  private final DataSource dataSource;
  private final @Nullable HikariPool ownPool;
  private final boolean behindPooler;
  private volatile boolean closed;

  public ConnectionPool(ConnectionFactory connections, int size) throws SQLException {
    dataSource = connections.getDataSource();
    try (Connection connection = dataSource.getConnection()) {
      behindPooler = PoolerDetector.detectAndAdapt(connection);
    }
    if (connections.isPooledByUser()) {
      ownPool = null;
    } else {
      HikariConfig config = new HikariConfig();
      config.setDataSource(createRetryingDataSource());
      config.setMaximumPoolSize(size);
      config.setMinimumIdle(1);
      config.setConnectionTimeout(5_000);
      config.setValidationTimeout(1_000);
      config.setInitializationFailTimeout(-1);
      config.setThreadFactory(task -> Threads.newDaemon("pool", task));
      config.validate();
      // HikariDataSource only wraps this class, and logs four lines at INFO.
      ownPool = new HikariPool(config);
    }
  }

  /// Whether a proxy such as PgBouncer may give each transaction a different server session.
  public boolean isBehindPooler() {
    return behindPooler;
  }

  public PooledConnection acquire() throws SQLException {
    if (ownPool == null) {
      return acquireFrom(dataSource::getConnection);
    }
    if (closed) {
      throw new SQLException("The pool is closed");
    }
    return acquireFrom(ownPool::getConnection);
  }

  /// A connection that does not count against `maxConnections`.
  public PooledConnection openDedicated() throws SQLException {
    return acquireFrom(() ->
        dataSource instanceof UrlDataSource url
            ? url.getListeningConnection()
            : dataSource.getConnection());
  }

  private interface Source {
    Connection getConnection() throws SQLException;
  }

  private PooledConnection acquireFrom(Source source) throws SQLException {
    Connection connection;
    try {
      connection = source.getConnection();
    } catch (RuntimeException e) {
      throw new SQLTransientConnectionException(
          "The dataSource threw " + e.getClass().getName(), e);
    }
    return new PooledConnection(connection, this);
  }

  void evictAll() {
    if (ownPool != null) {
      ownPool.softEvictConnections();
    }
  }

  /// Returning an aborted connection would make the user's pool log a warning and a stack trace at
  /// every shutdown.
  boolean tryEvictFromUserPool(Connection connection) {
    if (ownPool == null && dataSource instanceof HikariDataSource userPool) {
      userPool.evictConnection(connection);
      return true;
    }
    return false;
  }

  /// HikariCP backs off for up to five seconds between failed connects, so this data source retries
  /// during an outage instead.
  private DataSource createRetryingDataSource() {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          for (Backoff backoff = new Backoff(); ; backoff.sleep()) {
            try {
              return method.invoke(dataSource, arguments);
            } catch (InvocationTargetException e) {
              if (closed
                  || SqlErrorCategory.of(e.getTargetException()) != SqlErrorCategory.OUTAGE) {
                throw e.getTargetException();
              }
            }
          }
        };
    return (DataSource)
        Proxy.newProxyInstance(
            ConnectionPool.class.getClassLoader(), new Class<?>[] {DataSource.class}, handler);
  }

  @Override
  public void close() {
    closed = true;
    if (ownPool != null) {
      try {
        ownPool.shutdown();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
