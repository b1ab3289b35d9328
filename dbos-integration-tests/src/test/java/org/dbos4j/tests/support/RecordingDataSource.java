package org.dbos4j.tests.support;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;

/// Records each round trip that is made through a data source.
public final class RecordingDataSource {
  /// The statements of one round trip, and the values of all their parameters.
  public record RoundTrip(String sql, List<Object> values) {}

  private interface Observer {
    Object afterCall(Method method, Object[] arguments, Object result);
  }

  private final List<RoundTrip> roundTrips = new CopyOnWriteArrayList<>();
  private final DataSource recording;

  public RecordingDataSource(DataSource delegate) {
    recording =
        createProxy(
            DataSource.class,
            delegate,
            (method, arguments, result) ->
                result instanceof Connection c ? createProxy(c) : result);
  }

  public DataSource dataSource() {
    return recording;
  }

  /// Returns the recorded round trips, and clears the list.
  public List<RoundTrip> drainRoundTrips() {
    List<RoundTrip> drained = List.copyOf(roundTrips);
    roundTrips.clear();
    return drained;
  }

  private Connection createProxy(Connection connection) {
    return createProxy(
        Connection.class,
        connection,
        (method, arguments, result) ->
            result instanceof PreparedStatement s ? createProxy(s, (String) arguments[0]) : result);
  }

  private PreparedStatement createProxy(PreparedStatement statement, String sql) {
    List<Object> values = new ArrayList<>();
    return createProxy(
        PreparedStatement.class,
        statement,
        (method, arguments, result) -> {
          if (method.getName().equals("setObject") || method.getName().equals("setString")) {
            values.add(arguments[1]);
          } else if (method.getName().equals("execute")) {
            roundTrips.add(new RoundTrip(sql, values));
          }
          return result;
        });
  }

  private static <T> T createProxy(Class<T> type, T delegate, Observer observer) {
    return type.cast(
        Proxy.newProxyInstance(
            RecordingDataSource.class.getClassLoader(),
            new Class<?>[] {type},
            (_, method, arguments) -> {
              try {
                return observer.afterCall(method, arguments, method.invoke(delegate, arguments));
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
