package org.dbos4j.internal.jdbc.connect;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.dbos4j.DBOSException;
import org.dbos4j.internal.jdbc.error.ConnectionErrorTranslator;
import org.jspecify.annotations.Nullable;

/// Opens connections to the configured database. Its errors name their cause and contain no secret.
public final class ConnectionFactory {
  private static final int MIN_SERVER_VERSION = 14;

  private final @Nullable DatabaseUrl url;
  private final DataSource dataSource;

  private ConnectionFactory(@Nullable DatabaseUrl url, DataSource dataSource) {
    this.url = url;
    this.dataSource = dataSource;
  }

  /// Does not connect.
  public static ConnectionFactory of(@Nullable String url, @Nullable DataSource dataSource) {
    if (dataSource != null) {
      return new ConnectionFactory(null, dataSource);
    }
    if (url == null) {
      throw new DBOSException(
          "No database is configured. Set databaseUrl or dataSource, or set the variable"
              + " DBOS_SYSTEM_DATABASE_URL and use fromEnv.");
    }
    return of(DatabaseUrl.parse(url, System.getenv()));
  }

  /// Does not connect.
  public static ConnectionFactory of(DatabaseUrl url) {
    return new ConnectionFactory(url, new UrlDataSource(url));
  }

  /// The user's own data source, or an unpooled one for the URL.
  public DataSource getDataSource() {
    return dataSource;
  }

  /// Whether [#getDataSource] is the user's, and so needs no pool around it.
  public boolean isPooledByUser() {
    return url == null;
  }

  /// Opens a connection, which the caller closes.
  public Connection open() {
    return open(false);
  }

  /// Checks that the database is reachable and has a supported version and encoding.
  ///
  /// @param createDatabase whether to create a missing database, which requires a URL
  public void checkDatabase(boolean createDatabase) {
    try (Connection connection = open(createDatabase)) {
      checkServer(connection);
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    } catch (SQLException e) {
      throw new ConnectionErrorTranslator(e).translate("query " + this);
    }
  }

  private Connection open(boolean createDatabase) {
    try {
      return dataSource.getConnection();
    } catch (SQLException
        | RuntimeException e) { // A lazily started pool throws unchecked exceptions.
      ConnectionErrorTranslator failure = new ConnectionErrorTranslator(e);
      if (!failure.isMissingDatabase()) {
        throw failure.translate("connect to " + this);
      }
      if (createDatabase && url != null) {
        return createAndOpen(url);
      }
      throw failure.translate(
          "connect to " + this,
          "the database does not exist; create it, or launch with a databaseUrl and migrate on");
    }
  }

  private Connection createAndOpen(DatabaseUrl missing) {
    // Unlike template1, template0 takes any encoding and never has a session that blocks a copy.
    String quoted = '"' + missing.getDatabase().replace("\"", "\"\"") + '"';
    try (Connection connection = openMaintenanceDatabase(missing);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + quoted + " TEMPLATE template0 ENCODING 'UTF8'");
    } catch (SQLException createFailure) {
      try {
        return dataSource.getConnection(); // Another process may have won the race.
      } catch (SQLException retryFailure) {
        if (new ConnectionErrorTranslator(retryFailure).isMissingDatabase()) {
          throw new ConnectionErrorTranslator(createFailure)
              .translate("create the missing database " + this);
        }
      }
    }
    return open();
  }

  private static Connection openMaintenanceDatabase(DatabaseUrl server) throws SQLException {
    try {
      return new UrlDataSource(server.withDatabase("postgres")).getConnection();
    } catch (SQLException _) {
      return new UrlDataSource(server.withDatabase("template1")).getConnection();
    }
  }

  private void checkServer(Connection connection) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    int version = connection.getMetaData().getDatabaseMajorVersion();
    if (!product.equals("PostgreSQL") || version < MIN_SERVER_VERSION) {
      throw new DBOSException(
          "Cannot use %s: the server is %s %s, and PostgreSQL %s or later is required."
              .formatted(this, product, version, MIN_SERVER_VERSION));
    }
    PoolerDetector.detectAndAdapt(connection);
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SHOW server_encoding")) {
      row.next();
      String encoding = row.getString(1);
      if (!"UTF8".equals(encoding)) {
        throw new DBOSException(
            "Cannot use %s: its encoding is %s. Use a database created with ENCODING 'UTF8'."
                .formatted(this, encoding));
      }
    }
  }

  /// Names the database, with no secret.
  @Override
  public String toString() {
    return url == null ? "the database of dataSource" : url.toString();
  }
}
