package org.dbos4j.internal.db.search;

import static java.util.Objects.requireNonNull;

import module java.base;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.Listing;
import org.dbos4j.MessageInfo;
import org.dbos4j.StepInfo;
import org.dbos4j.StoredValue;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.BoundStatement.RowMapper;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// Reads one workflow's history, messages and events for display, with values truncated to
/// `maxChars`.
public record HistoryQuery(Database database, long rowId, int maxChars) {
  private static final Pattern STEP_KEY = Pattern.compile("s(-?\\d{1,9}) (-?\\d{1,9})");
  private static final Pattern MESSAGE_KEY = Pattern.compile("m(\\d{1,18})");
  private static final SqlFile SQL = SharedSql.load(HistoryQuery.class);

  public Listing<StepInfo> listSteps(int limit, @Nullable String after) {
    Matcher key = after == null ? null : Cursors.parseKey(after, STEP_KEY);
    int position = key == null ? 0 : Integer.parseInt(key.group(1));
    BoundStatement query =
        bind("list_steps")
            .with("limit", Cursors.getFetchSize(limit))
            .with("position", position)
            .with("compensationPosition", position < 0 ? position : Integer.MIN_VALUE)
            .with("attempt", key == null ? Integer.MIN_VALUE : Integer.parseInt(key.group(2)));
    RowMapper<String> sortKey = row -> "s" + row.getInt("position") + " " + row.getInt("attempt");
    return Cursors.readPage(database, query, limit, HistoryQuery::readStep, sortKey);
  }

  /// The last entry that a replay would reach.
  public Optional<StepInfo> findLastStep() {
    return database.findFirst(bind("find_last_step"), HistoryQuery::readStep);
  }

  private static StepInfo readStep(ResultSet row) throws SQLException {
    int attempt = row.getInt("attempt");
    return new StepInfo(
        row.getInt("position"),
        Math.max(0, attempt),
        attempt < 0,
        row.getString("kind"),
        row.getString("name"),
        row.getString("mark"),
        Micros.toInstant(row.getLong("started_at")),
        Micros.toInstant(row.getLong("finished_at")),
        ResultSets.getInstant(row, "wake_at"),
        ResultSets.getStoredValue(row, "value"),
        ResultSets.getReason(row, "error"),
        ResultSets.getTexts(row, "children"));
  }

  public Listing<MessageInfo> listMessages(int limit, @Nullable String after) {
    long afterNumber =
        after == null ? 0 : Long.parseLong(Cursors.parseKey(after, MESSAGE_KEY).group(1));
    BoundStatement query =
        bind("list_messages")
            .with("limit", Cursors.getFetchSize(limit))
            .with("number", afterNumber);
    RowMapper<String> sortKey = row -> "m" + row.getLong("number");
    return Cursors.readPage(database, query, limit, HistoryQuery::readMessage, sortKey);
  }

  private static MessageInfo readMessage(ResultSet row) throws SQLException {
    String state = row.getString("state");
    return new MessageInfo(
        row.getString("topic"),
        state.equals("SUCCESS") ? MessageInfo.State.RECEIVED : MessageInfo.State.valueOf(state),
        Micros.toInstant(row.getLong("sent_at")),
        requireNonNull(ResultSets.getStoredValue(row, "value")));
  }

  public Map<String, StoredValue> readEvents() {
    Map<String, StoredValue> events = new TreeMap<>();
    database.execute(
        bind("read_events")
            .onRow(row ->
                events.put(
                    row.getString("key"),
                    requireNonNull(ResultSets.getStoredValue(row, "value")))));
    return Collections.unmodifiableMap(events);
  }

  private BoundStatement bind(String statement) {
    return SQL.bind(statement).with("id", rowId).with("chars", maxChars);
  }
}
