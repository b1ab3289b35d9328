package org.dbos4j.internal.jdbc.connect;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.util.PSQLState;

/// Opens a new connection each time. The driver's own data source drops the parameters of plugins,
/// and HikariCP's changes the login timeout of the whole JVM.
final class UrlDataSource implements DataSource {
  private final Driver driver = new Driver();
  private final DatabaseUrl url;

  UrlDataSource(DatabaseUrl url) {
    this.url = url;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return connect(loadProperties());
  }

  Connection getListeningConnection() throws SQLException {
    Properties properties = loadProperties();
    // A driver that a container shares among applications cannot load the library's classes.
    if (Objects.equals(
        Driver.class.getClassLoader(), NotificationSocketFactory.class.getClassLoader())) {
      properties.putIfAbsent("socketFactory", NotificationSocketFactory.class.getName());
    }
    return connect(properties);
  }

  private Properties loadProperties() throws SQLException {
    try {
      return url.loadProperties();
    } catch (DBOSException e) {
      // A pool retries this state, so a password file can be corrected without a restart.
      throw new SQLException(e.getMessage(), PSQLState.CONNECTION_UNABLE_TO_CONNECT.getState());
    }
  }

  private Connection connect(Properties properties) throws SQLException {
    // The driver's connectTimeout ends at the TCP handshake. Extend it over the login, as libpq
    // does, so that a server that accepts and never responds cannot block the caller.
    boolean onlyForLogin =
        properties.putIfAbsent("socketTimeout", properties.getProperty("connectTimeout")) == null;
    Connection connection = requireNonNull(driver.connect(url.getJdbcUrl(), properties));
    if (onlyForLogin) {
      connection.setNetworkTimeout(Runnable::run, 0);
    }
    return connection;
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException("The user comes from databaseUrl");
  }

  /// How long HikariCP waits at shutdown for a connect that is in progress.
  @Override
  public int getLoginTimeout() {
    return 1;
  }

  @Override
  public void setLoginTimeout(int seconds) {
    // The URL's connect timeout applies instead.
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    // The driver logs through java.util.logging.
  }

  @Override
  public Logger getParentLogger() {
    return driver.getParentLogger();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException("Not a wrapper for " + type.getName());
    }
    return type.cast(this);
  }

  @Override
  public String toString() {
    return url.toString();
  }
}
