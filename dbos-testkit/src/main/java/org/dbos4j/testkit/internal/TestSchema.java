package org.dbos4j.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import module java.base;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.DBOSException;
import org.dbos4j.testkit.TestDatabase;

/// A migrated schema with a controllable clock, and the test kit's connection to it.
public final class TestSchema {
  interface RowMapper<T> {
    T mapRow(ResultSet row) throws SQLException;
  }

  // The engine's NOTIFY payload: a type code followed by an ID, where 0 means all.
  private static final String POLL_QUEUES_NOTIFICATION = "v0";
  private static final String SCHEDULES_CHANGED_NOTIFICATION = "t0";

  private static final String CREATE_CLOCK_SQL = loadSql("create_test_clock");
  private static final String TABLE_NAMES_SQL = loadSql("select_table_names");
  private static final String OBJECT_COUNT_SQL = loadSql("count_schema_objects");

  public final TestDatabase database;
  private final Connection connection;
  private final String deleteAllSql;
  private final List<String> initialObjectCount;

  /// @param connection a session that this object owns from now on
  public TestSchema(TestDatabase database, Connection connection) {
    this.database = database;
    this.connection = connection;
    // With lock_timeout, a transaction that the test left open fails the test instead of hanging
    // it.
    execute(
        "SET search_path = %s; SET lock_timeout = '20s'; SET synchronous_commit = off; SET jit = off"
            .formatted(database.schema()));
    execute(CREATE_CLOCK_SQL.formatted(database.schema()));
    deleteAllSql =
        queryStrings(TABLE_NAMES_SQL).stream().map("DELETE FROM %s;"::formatted).collect(joining());
    initialObjectCount = queryStrings(OBJECT_COUNT_SQL);
  }

  static String loadSql(String name) {
    try (InputStream in = TestSchema.class.getResourceAsStream(name + ".sql")) {
      return new String(requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// The notifications make every instance reread the clock and its schedules.
  void advanceClock(Duration amount) {
    execute(
        "UPDATE skipped SET micros = micros + ?; SELECT pg_notify(current_schema(), ?)",
        TimeUnit.MICROSECONDS.convert(amount),
        POLL_QUEUES_NOTIFICATION + " " + SCHEDULES_CHANGED_NOTIFICATION);
  }

  /// Invalidates the fencing token, so the database rejects further writes of the current
  /// execution.
  void fenceWorkflow(String workflowId) {
    execute(
        "UPDATE task SET claim = -1 - claim WHERE id = (SELECT id FROM workflow WHERE workflow_id = ?)",
        workflowId);
  }

  /// Returns true if a test has created tables or functions in the schema.
  public boolean hasUserObjects() {
    return !queryStrings(OBJECT_COUNT_SQL).equals(initialObjectCount);
  }

  public void reset() {
    execute(deleteAllSql + "UPDATE skipped SET micros = 0");
  }

  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw wrapException("close", e);
    }
  }

  void execute(String sql, Object... parameters) {
    try (PreparedStatement statement = prepareStatement(sql, parameters)) {
      statement.execute();
    } catch (SQLException e) {
      throw wrapException("update", e);
    }
  }

  List<String> queryStrings(String sql, Object... parameters) {
    return query(sql, row -> row.getString(1), parameters);
  }

  <T> List<T> query(String sql, RowMapper<T> mapper, Object... parameters) {
    try (PreparedStatement statement = prepareStatement(sql, parameters);
        ResultSet rows = statement.executeQuery()) {
      List<T> results = new ArrayList<>();
      while (rows.next()) {
        results.add(mapper.mapRow(rows));
      }
      return results;
    } catch (SQLException e) {
      throw wrapException("read", e);
    }
  }

  private DBOSException wrapException(String verb, SQLException cause) {
    return new DBOSException(
        "Cannot " + verb + " schema " + database.schema() + ": " + cause.getMessage(), cause);
  }

  private PreparedStatement prepareStatement(String sql, Object... parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }
}
