package org.dbos4j.chaos.support;

import static org.dbos4j.tests.support.Await.TIMEOUT;
import static org.dbos4j.tests.support.Await.waitUntil;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.dbos4j.Config;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.Commands;

/// A dedicated Postgres server with `fsync` on, which a test can crash and restart.
public final class PostgresCluster implements AutoCloseable {
  private static final Path TEMPLATE = Path.of("target", "chaos", "template").toAbsolutePath();
  private static Path binaries;

  private final Path directory = TempResources.createDirectory("postgres");
  private final Path data = directory.resolve("data");
  private final int port = TempResources.findFreePort();
  private volatile ChildProcess postmaster;

  private PostgresCluster(String... settings) throws Exception {
    initializeTemplate();
    Commands.runCommand("cp", "-Rp", TEMPLATE.toString(), data.toString());
    List<String> lines = new ArrayList<>();
    lines.add("port = " + port);
    lines.add("listen_addresses = '127.0.0.1'");
    lines.add("unix_socket_directories = ''");
    lines.add("max_connections = 300");
    lines.addAll(List.of(settings));
    Files.write(data.resolve("postgresql.conf"), lines, StandardOpenOption.APPEND);
  }

  /// Starts a server. Each of `settings` is a line of `postgresql.conf`.
  public static PostgresCluster start(String... settings) throws Exception {
    PostgresCluster cluster = new PostgresCluster(settings);
    cluster.restart();
    return cluster;
  }

  /// Both servers are copies of one template, so this one needs no base backup.
  public PostgresCluster startStandby() throws Exception {
    PostgresCluster standby =
        new PostgresCluster("primary_conninfo = 'host=127.0.0.1 port=" + port + " user=postgres'");
    Files.createFile(standby.data.resolve("standby.signal"));
    standby.restart();
    return standby;
  }

  private static synchronized void initializeTemplate() throws Exception {
    if (binaries == null) {
      Commands.runCommand("rm", "-rf", TEMPLATE.toString());
      try (EmbeddedPostgres embedded =
          EmbeddedPostgres.builder()
              .setDataDirectory(TEMPLATE)
              .setCleanDataDirectory(false)
              .setServerConfig("unix_socket_directories", "''")
              .setPGStartupWait(TIMEOUT)
              .start()) {
        String binDirectoryQuery = "SELECT setting FROM pg_config WHERE name = 'BINDIR'";
        binaries =
            Path.of(
                queryRows(embedded.getJdbcUrl("postgres", "postgres"), binDirectoryQuery)
                    .getFirst()
                    .getFirst());
      }
      waitUntil(
          "the template server has stopped",
          () -> !Files.exists(TEMPLATE.resolve("postmaster.pid")));
    }
  }

  /// Returns when the server accepts connections.
  public void restart() {
    List<String> command =
        Commands.buildUnprivilegedCommand(
            binaries.resolve("postgres").toString(), "-D", data.toString());
    waitUntil(
        "Postgres is up; see " + directory,
        () -> {
          // Postgres fails to start while a process of the crashed server is still exiting.
          if (postmaster == null || !postmaster.isAlive()) {
            postmaster = ChildProcess.start(command, directory.resolve("postgres.log"));
          }
          return acceptsConnections(url());
        });
  }

  static boolean acceptsConnections(String url) {
    try {
      return !queryRows(url, "SELECT 1").isEmpty();
    } catch (SQLException _) {
      return false;
    }
  }

  /// Kills every process of the server, which loses the WAL that is only in its buffers.
  public void crash() {
    if (postmaster.isAlive()) {
      postmaster.suspend();
      postmaster.close();
    }
  }

  public int port() {
    return port;
  }

  public String url() {
    return buildUrl(port);
  }

  static String buildUrl(int port) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres&sslmode=disable";
  }

  public static Config.Builder createConfig(String url) {
    return Config.builder("chaos").appVersion("1").databaseUrl(url);
  }

  /// Runs SQL, and returns the rows of its first statement as text.
  public List<List<String>> query(String sql) throws SQLException {
    return queryRows(url(), sql);
  }

  public List<String> queryColumn(String sql) throws SQLException {
    return query(sql).stream().map(row -> row.getFirst()).toList();
  }

  public long queryLong(String sql) throws SQLException {
    return Long.parseLong(queryColumn(sql).getFirst());
  }

  public static List<List<String>> queryRows(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      List<List<String>> rows = new ArrayList<>();
      for (ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
          result != null && result.next(); ) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  /// Stops the server and deletes its data directory, unless `-Dchaos.keep=true`.
  @Override
  public void close() {
    if (postmaster.isAlive()) {
      // Unlike SIGKILL, an immediate shutdown releases the shared memory.
      postmaster.sendSignal("QUIT");
      postmaster.shutDown();
    }
    if (!Boolean.getBoolean("chaos.keep")) {
      Commands.runCommand("rm", "-rf", data.toString());
    }
  }
}
