package org.dbos4j.examples.demo;

import java.io.PrintStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.dbos4j.ClientConfig;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.testkit.PostgresServer;

/// A temporary schema, so that workflows of an earlier run cannot hold concurrency slots.
record DemoDatabase(PostgresServer server, Config config) implements AutoCloseable {
  static DemoDatabase open(Config baseConfig, PrintStream out) {
    String url = baseConfig.databaseUrl();
    String schema = "dbos4j_demo_" + UUID.randomUUID().toString().substring(0, 8);
    out.println(
        url == null
            ? "Starting embedded Postgres, with fsync on."
            : "Using DBOS_SYSTEM_DATABASE_URL, in the temporary schema " + schema + ".");
    PostgresServer server = url == null ? PostgresServer.embedded() : PostgresServer.at(url);
    Config config =
        baseConfig.toBuilder().databaseUrl(server.url()).schema(schema).appVersion("demo").build();
    DBOS.migrate(config);
    return new DemoDatabase(server, config);
  }

  @Override
  public void close() throws SQLException {
    try (server;
        Connection connection = ClientConfig.of(server.url()).connect();
        Statement statement = connection.createStatement()) {
      statement.execute("DROP SCHEMA " + config.schema() + " CASCADE");
    }
  }
}
