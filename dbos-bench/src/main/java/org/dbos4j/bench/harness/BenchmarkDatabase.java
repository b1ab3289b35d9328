package org.dbos4j.bench.harness;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The coordinator's connection to one schema, for setting up rounds and verifying their results.
public final class BenchmarkDatabase implements AutoCloseable {
  public static final String SCHEMA = "dbos4j_bench";

  private final String url;
  private final String schema;
  private final Connection connection;

  public BenchmarkDatabase(String url, String schema) throws SQLException {
    this.url = url;
    this.schema = schema;
    connection = DriverManager.getConnection(url);
    connection.setSchema(schema);
    for (String setting : List.of("fsync", "synchronous_commit")) {
      Checks.checkEqual(setting, "on", queryString("SHOW " + setting));
    }
  }

  public String url() {
    return url;
  }

  public String schema() {
    return schema;
  }

  /// Drops the schema, and flushes the dirty buffers of earlier rounds.
  public void reset() throws SQLException {
    execute("DROP SCHEMA IF EXISTS " + schema + " CASCADE");
    execute("CHECKPOINT");
  }

  /// Opens a snapshot that keeps vacuum from removing dead rows until the returned connection is
  /// closed.
  public BenchmarkDatabase holdSnapshot() throws SQLException {
    BenchmarkDatabase holder = new BenchmarkDatabase(url, schema);
    holder.execute("BEGIN ISOLATION LEVEL REPEATABLE READ");
    holder.execute("SELECT count(*) FROM pg_class");
    return holder;
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  public PreparedStatement prepare(String sql) throws SQLException {
    return connection.prepareStatement(sql);
  }

  public String queryString(String query) throws SQLException {
    return Objects.requireNonNull(queryFirstValue(query), query);
  }

  public long queryLong(String query) throws SQLException {
    return Long.parseLong(queryString(query));
  }

  /// Counts `rows`, which is a table name with an optional `WHERE` clause.
  public long countRows(String rows) throws SQLException {
    return queryLong("SELECT count(*) FROM " + rows);
  }

  public void checkRowCount(long expectedCount, String rows) throws SQLException {
    Checks.checkEqual("row count of " + rows, expectedCount, countRows(rows));
  }

  /// Waits until there are no `rows`, and returns the [System#nanoTime] at which the last query
  /// started. This excludes the time that the query spends on dead rows.
  public long awaitNoRows(String rows) throws SQLException, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      long queryStartNanos = System.nanoTime();
      if (queryFirstValue("SELECT 1 FROM " + rows + " LIMIT 1") == null) {
        return queryStartNanos;
      }
      double elapsedSeconds = Stopwatch.secondsSince(start);
      Checks.checkState(
          elapsedSeconds < 300, "Timed out after 300 s waiting for no rows in " + rows);
      // The polling interval grows to reduce server load, but stays within 1% of the elapsed time.
      Thread.sleep(1 + (long) (elapsedSeconds * 10));
    }
  }

  private @Nullable String queryFirstValue(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      return rows.next() ? rows.getString(1) : null;
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
