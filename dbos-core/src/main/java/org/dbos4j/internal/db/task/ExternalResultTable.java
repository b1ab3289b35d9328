package org.dbos4j.internal.db.task;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Schema;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.model.CallResult;
import org.jspecify.annotations.Nullable;

/// The table in which a transactional step on another database records its result.
public final class ExternalResultTable {
  /// A step's idempotency key, and the location of its checkpoint.
  public record Row(String key, long rowId, int generation, int position) {}

  private static final SqlFile SQL = SqlFile.load(ExternalResultTable.class);

  private ExternalResultTable() {}

  /// Requires the privilege to create schemas only if the schema is missing.
  public static void create(Session session, Schema schema) throws SQLException {
    session.run(SQL.bind("lock_for_create"));
    if (session.findFirst(SQL.bind("find_schema"), _ -> true).isEmpty()) {
      session.execute("CREATE SCHEMA " + schema.getIdentifier());
    }
    session.run(SQL.bind("create_table"));
  }

  /// Reserves the step's key, or returns the result that an earlier attempt saved under it.
  public static Optional<CallResult> reserve(Session session, String origin, Row step)
      throws SQLException {
    if (session.findFirst(bindReserve(origin, step), _ -> true).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        session
            .list(
                SQL.bind("find").with("key", step.key), row -> CallResult.success(row.getString(1)))
            .getFirst());
  }

  public static void save(Session session, String key, @Nullable String value) throws SQLException {
    session.run(SQL.bind("save").with("key", key).with("value", value));
  }

  /// Like [#reserve], but a commit before [#insert] stores nothing. A concurrent reservation still
  /// waits for this transaction, which has inserted the key and deleted it.
  public static Optional<CallResult> lock(Session session, String origin, Row step)
      throws SQLException {
    Optional<CallResult> stored = reserve(session, origin, step);
    if (stored.isEmpty()) {
      session.run(SQL.bind("release").with("key", step.key));
    }
    return stored;
  }

  /// Stores a result under the key that [#lock] has locked.
  public static void insert(Session session, String origin, Row step, @Nullable String value)
      throws SQLException {
    session.run(
        bindReserve(origin, step), SQL.bind("save").with("key", step.key).with("value", value));
  }

  private static BoundStatement bindReserve(String origin, Row step) {
    return SQL.bind("reserve")
        .with("key", step.key)
        .with("origin", origin)
        .with("workflow", step.rowId)
        .with("generation", step.generation)
        .with("position", step.position);
  }

  public static List<Row> findDue(Session session, String origin, int limit) throws SQLException {
    return session.list(
        SQL.bind("find_due").with("origin", origin).with("limit", limit),
        row ->
            new Row(
                row.getString("key"),
                row.getLong("workflow"),
                row.getInt("generation"),
                row.getInt("position")));
  }

  /// Deletes the `due` rows, except those of `neededKeys`, whose review is postponed.
  public static void prune(Session session, List<Row> due, List<String> neededKeys)
      throws SQLException {
    session.run(
        SQL.bind("prune")
            .withTexts("keys", due, Row::key)
            .withTexts("needed", neededKeys, key -> key));
  }
}
