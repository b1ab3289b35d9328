package org.dbos4j.testkit;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.dbos4j.ClientConfig;
import org.dbos4j.Config;
import org.dbos4j.DBOSException;

/// The schema of one test. It starts empty and is dropped afterwards. See [WithPostgres].
public final class TestDatabase {
  private final String url;
  private final String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
  private final Queue<Connection> connections = new ConcurrentLinkedQueue<>();

  private TestDatabase(String url) {
    this.url = url;
  }

  static TestDatabase create(PostgresServer server) {
    TestDatabase database = new TestDatabase(server.url());
    database.executeInTransaction("create", "CREATE SCHEMA " + database.schema);
    return database;
  }

  /// The URL of the database, which other tests share.
  public String url() {
    return url;
  }

  /// The name of the schema. It needs no quoting in SQL.
  public String schema() {
    return schema;
  }

  /// Settings for this schema, with the `appVersion` `test`.
  public Config.Builder config(String appName) {
    return Config.builder(appName).databaseUrl(url).schema(schema).appVersion("test");
  }

  /// Settings for an unscoped client of this schema.
  public ClientConfig clientConfig() {
    return ClientConfig.builder().databaseUrl(url).schema(schema).build();
  }

  /// Opens a connection whose search path is this schema. It is closed after the test, if it is
  /// still open. A search path needs a session, so if [#url] points to a pooler in transaction
  /// mode, set a direct URL in the system property `dbos.test.postgres.direct`.
  public Connection connect() {
    Connection connection = openSession();
    connections.add(connection);
    try {
      connection.setSchema(schema);
    } catch (SQLException e) {
      throw wrapException("use", e);
    }
    return connection;
  }

  Connection openSession() {
    return ClientConfig.of(System.getProperty("dbos.test.postgres.direct", url)).connect();
  }

  void closeConnections() {
    try {
      for (Connection open = connections.poll(); open != null; open = connections.poll()) {
        open.close();
      }
    } catch (SQLException e) {
      throw wrapException("close", e);
    }
  }

  void drop() {
    closeConnections();
    // With lock_timeout, a transaction that the test left open fails the test instead of hanging
    // it.
    executeInTransaction(
        "drop", "SET LOCAL lock_timeout = '20s'; DROP SCHEMA IF EXISTS " + schema + " CASCADE");
  }

  private void executeInTransaction(String verb, String sql) {
    try (Connection connection = openSession();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(sql);
      connection.commit();
    } catch (SQLException e) {
      throw wrapException(verb, e);
    }
  }

  private DBOSException wrapException(String verb, SQLException cause) {
    return new DBOSException(
        "Cannot " + verb + " the test schema " + schema + ": " + cause.getMessage(), cause);
  }
}
