package org.dbos4j.internal.db.task;

import module java.base;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.model.HistoryEntry;
import org.jspecify.annotations.Nullable;

/// Reads histories and streams in pages that are bounded in rows and in bytes.
public final class HistoryRepository {
  /// A row of an event or a stream. A null `value` closes a stream.
  public record OutputItem(long number, @Nullable String value) {}

  private static final int PAGE_ROWS = 1000;
  private static final SqlFile SQL = SharedSql.load(HistoryRepository.class);
  private static final SqlTemplate READ_ENTRIES =
      SQL.getStatement("read_entries", Set.of(), String.valueOf(PAGE_ROWS));
  private static final SqlTemplate READ_ITEMS =
      SQL.getStatement("read_items", Set.of(), String.valueOf(PAGE_ROWS));

  private final Database database;

  public HistoryRepository(Database database) {
    this.database = database;
  }

  /// The entries that replay reads, after the given position and attempt.
  public HistoryEntry.Page readEntries(long rowId, int afterPosition, int afterAttempt) {
    AtomicInteger total = new AtomicInteger();
    List<HistoryEntry> entries =
        database.list(
            READ_ENTRIES
                .with("id", rowId)
                .with("position", afterPosition)
                .with("attempt", afterAttempt),
            row -> {
              total.set(row.getInt("total"));
              return ResultSets.getHistoryEntry(row);
            });
    return new HistoryEntry.Page(
        entries, entries.size() == total.get() && entries.size() < PAGE_ROWS);
  }

  public List<OutputItem> readItems(long rowId, String subject, long firstNumber) {
    return database.list(
        READ_ITEMS.with("id", rowId).with("subject", subject).with("number", firstNumber),
        HistoryRepository::readItem);
  }

  /// The newest row of an event or a stream, with a non-null value replaced by an empty string.
  public Optional<OutputItem> findLastItem(long rowId, String subject) {
    return database.findFirst(
        SQL.bind("read_last_item").with("id", rowId).with("subject", subject),
        HistoryRepository::readItem);
  }

  private static OutputItem readItem(ResultSet row) throws SQLException {
    return new OutputItem(row.getLong("number"), row.getString("value"));
  }
}
