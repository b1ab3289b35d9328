package org.dbos4j.internal.db.task;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.WaitCondition;

/// Checks many wait conditions in one statement.
public final class WaitConditionQuery {
  public static final SqlFile SQL = SqlFile.load(WaitConditionQuery.class);
  private static final SqlTemplate CHECK_ANY = SQL.getStatement("check");
  private static final SqlTemplate CHECK_MESSAGES = SQL.getStatement("check", "only_messages");

  private final Database database;

  public WaitConditionQuery(Database database) {
    this.database = database;
  }

  /// The conditions that hold, each with its match. It counts against `pollingConcurrency`.
  public List<Map.Entry<WaitCondition, WaitCondition.Match>> check(List<WaitCondition> conditions) {
    SqlTemplate template =
        conditions.stream().allMatch(WaitCondition::isMessage) ? CHECK_MESSAGES : CHECK_ANY;
    BoundStatement query =
        bindConditions(template.with("count", conditions.size()), conditions)
            .withTexts("workflowIds", conditions, WaitCondition::targetId)
            .withInts("maxBytes", conditions, WaitCondition::maxValueBytes);
    return database.withPollingPermit(() ->
        database.list(query, row -> Map.entry(conditions.get(row.getInt("n")), readMatch(row))));
  }

  /// Binds the parameters of the fragment `condition_columns`.
  public static BoundStatement bindConditions(
      BoundStatement statement, List<WaitCondition> conditions) {
    return statement
        .withLongs("targets", conditions, WaitCondition::targetRowId)
        .withTexts("subjects", conditions, WaitCondition::subject)
        .withLongs("numbers", conditions, WaitCondition::firstItem);
  }

  private static WaitCondition.Match readMatch(ResultSet row) throws SQLException {
    return new WaitCondition.Match(
        new CallResult(CallStatus.valueOf(row.getString("status")), row.getString("value")),
        row.getLong("number"),
        row.getBoolean("omitted"));
  }
}
