package org.dbos4j.internal.db.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.Listing;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.BoundStatement.RowMapper;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.util.Preconditions;

/// Keyset paging: the size of a page, and the cursor of the next one.
public final class Cursors {
  static final int MAX_PAGE_SIZE = 10_000;

  /// An item with its sort key.
  private record Keyed<T>(T item, String key) {}

  private Cursors() {}

  /// One more than `limit`, because an extra row shows that another page follows.
  static int getFetchSize(int limit) {
    Preconditions.checkArgument(
        limit >= 1 && limit <= MAX_PAGE_SIZE, "limit", "between 1 and " + MAX_PAGE_SIZE, limit);
    return limit + 1;
  }

  /// Runs `query`, which must be limited to [#getFetchSize] rows.
  static <T> Listing<T> readPage(
      Database database,
      BoundStatement query,
      int limit,
      RowMapper<T> item,
      RowMapper<String> key) {
    List<Keyed<T>> rows = database.list(query, row -> new Keyed<>(item.map(row), key.map(row)));
    String next = rows.size() > limit ? encodeKey(rows.get(limit - 1).key) : null;
    return new Listing<>(rows.stream().limit(limit).map(Keyed::item).toList(), next);
  }

  private static String encodeKey(String key) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(key.getBytes(UTF_8));
  }

  /// Matches the sort key in `cursor` against `format`.
  static Matcher parseKey(String cursor, Pattern format) {
    String key;
    try {
      key = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
    } catch (IllegalArgumentException _) {
      key = "";
    }
    Matcher groups = format.matcher(key);
    if (!groups.matches()) {
      throw new DBOSException(
          "The cursor is not from this listing. Pass 'next' of the previous page, unchanged.");
    }
    return groups;
  }
}
