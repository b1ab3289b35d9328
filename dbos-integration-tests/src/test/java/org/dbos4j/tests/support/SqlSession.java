package org.dbos4j.tests.support;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.dbos4j.testkit.TestDatabase;
import org.jspecify.annotations.Nullable;

/// Runs SQL in a test's schema. All calls share one connection, so a transaction can span them.
public final class SqlSession {
  private final TestDatabase database;
  private @Nullable Connection connection;

  public SqlSession(TestDatabase database) {
    this.database = database;
  }

  public void execute(String sql, String... parameters) {
    queryStrings(sql, parameters);
  }

  /// Returns the first column of the first statement's rows, which is empty if it has no result.
  public List<String> queryStrings(String sql, String... parameters) {
    if (!Thread.currentThread().isVirtual()) {
      return runQuery(sql, parameters);
    }
    // An interrupt of a step's virtual thread would close the socket.
    return CompletableFuture.supplyAsync(
            () -> runQuery(sql, parameters), Thread.ofPlatform()::start)
        .join();
  }

  /// Returns the first column of the first row, or null if there is no row.
  public @Nullable String queryString(String sql, String... parameters) {
    List<String> values = queryStrings(sql, parameters);
    return values.isEmpty() ? null : values.getFirst();
  }

  public long queryLong(String sql, String... parameters) {
    return Long.parseLong(queryStrings(sql, parameters).getFirst());
  }

  private synchronized List<String> runQuery(String sql, String... parameters) {
    if (connection == null) {
      connection = database.connect();
    }
    // A plain statement leaves the jsonb operator "?" alone.
    try (Statement statement =
        parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql)) {
      boolean hasRows;
      if (statement instanceof PreparedStatement prepared) {
        for (int i = 0; i < parameters.length; i++) {
          prepared.setString(i + 1, parameters[i]);
        }
        hasRows = prepared.execute();
      } else {
        hasRows = statement.execute(sql);
      }
      List<String> values = new ArrayList<>();
      if (hasRows) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          values.add(rows.getString(1));
        }
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
