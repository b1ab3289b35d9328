package org.dbos4j.internal.jdbc;

import module java.base;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import org.dbos4j.DBOSException;
import org.dbos4j.SqlCall;
import org.dbos4j.internal.jdbc.connect.PoolerDetector;
import org.jspecify.annotations.Nullable;

/// A transaction that runs the user's SQL. Closing it rolls back what was not committed.
public final class UserTransaction implements AutoCloseable {
  private static final Set<String> RESERVED_METHODS = Set.of("commit", "rollback", "setAutoCommit");

  /// For the library's statements, which would otherwise hang on an unresponsive connection.
  private static final int REPLY_TIMEOUT_MILLIS = (int) TimeUnit.SECONDS.toMillis(60);

  private final Session session;
  private final Connection connection;
  private final boolean autoCommit;
  private final int userTimeoutMillis;

  /// @param isolation the isolation level in SQL syntax
  /// @param external whether the connection is not from the library's pool, and so has not been
  ///   checked for a pooler
  UserTransaction(Session session, String isolation, BoundStatement settings, boolean external)
      throws SQLException {
    this.session = session;
    connection = session.getConnection();
    autoCommit = connection.getAutoCommit();
    userTimeoutMillis = connection.getNetworkTimeout();
    try {
      connection.setNetworkTimeout(Runnable::run, REPLY_TIMEOUT_MILLIS);
      if (external) {
        PoolerDetector.detectAndAdapt(connection);
      }
      connection.setAutoCommit(false);
      session.execute("SET TRANSACTION ISOLATION LEVEL " + isolation);
      session.run(settings);
    } catch (SQLException e) {
      close();
      throw e;
    }
  }

  public Session getSession() {
    return session;
  }

  /// Runs `code` under the connection's original network timeout.
  public @Nullable Object call(SqlCall<?> code) throws SQLException {
    connection.setNetworkTimeout(Runnable::run, userTimeoutMillis);
    try {
      return code.call(createGuardedConnection());
    } finally {
      if (!connection.isClosed()) {
        connection.setNetworkTimeout(Runnable::run, REPLY_TIMEOUT_MILLIS);
      }
    }
  }

  /// A proxy of the connection that rejects calls that would end the transaction.
  private Connection createGuardedConnection() {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("close")) {
            return null;
          }
          boolean allowed = arguments != null && !Boolean.TRUE.equals(arguments[0]);
          if (RESERVED_METHODS.contains(method.getName()) && !allowed) {
            throw new DBOSException(
                "A transactional step must not call %s: it commits with its checkpoint when it returns."
                    .formatted(method.getName()));
          }
          try {
            return method.invoke(connection, arguments);
          } catch (InvocationTargetException e) {
            throw e.getTargetException();
          }
        };
    return (Connection)
        Proxy.newProxyInstance(
            UserTransaction.class.getClassLoader(), new Class<?>[] {Connection.class}, handler);
  }

  public void commit() throws SQLException {
    connection.commit();
  }

  /// Throws if the connection is lost.
  public void rollBack() throws SQLException {
    connection.rollback();
  }

  @Override
  public void close() {
    try {
      rollBack();
      connection.setAutoCommit(autoCommit);
      connection.setNetworkTimeout(Runnable::run, userTimeoutMillis);
    } catch (SQLException _) {
      // The connection is lost, so the server rolls back.
    }
  }
}
