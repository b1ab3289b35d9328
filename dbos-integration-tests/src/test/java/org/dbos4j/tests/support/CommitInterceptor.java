package org.dbos4j.tests.support;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.dbos4j.internal.jdbc.connect.ConnectionFactory;

/// Creates data sources whose connections call a [Hook] instead of `commit`.
public final class CommitInterceptor {
  public interface Hook {
    void replaceCommit(Connection connection) throws SQLException;
  }

  private CommitInterceptor() {}

  public static DataSource createDataSource(String url, Hook hook) {
    DataSource source = ConnectionFactory.of(url, null).getDataSource();
    return createProxy(
        DataSource.class,
        (_, method, arguments) ->
            method.getName().equals("getConnection")
                ? wrapConnection(source.getConnection(), hook)
                : method.invoke(source, arguments));
  }

  private static Connection wrapConnection(Connection connection, Hook hook) {
    return createProxy(
        Connection.class,
        (_, method, arguments) -> {
          if (method.getName().equals("commit")) {
            hook.replaceCommit(connection);
            return null;
          }
          try {
            return method.invoke(connection, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  /// Closes the socket, then commits, so that the driver throws its own connection error.
  public static void abortConnection(Connection connection) throws SQLException {
    connection.abort(Runnable::run);
    connection.commit();
  }

  private static <T> T createProxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            CommitInterceptor.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
