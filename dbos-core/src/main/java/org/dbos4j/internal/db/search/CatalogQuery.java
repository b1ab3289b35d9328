package org.dbos4j.internal.db.search;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import org.dbos4j.DBOSException;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.util.Preconditions;

/// Finds an existing queue or version by its name, within an [AppScope].
public record CatalogQuery(Database database) {
  /// A queue or a version of one application.
  public record Entry(int id, String app) {}

  private static final SqlFile SQL = SharedSql.load(CatalogQuery.class);
  private static final SqlTemplate FIND_QUEUE = SQL.getStatement("find", Set.of(), "queue");
  private static final SqlTemplate FIND_VERSION = SQL.getStatement("find", Set.of(), "version");

  public Entry getQueue(AppScope scope, String name) {
    return getUnique("queue", FIND_QUEUE, scope, name);
  }

  public Entry getVersion(AppScope scope, String name) {
    return getUnique("version", FIND_VERSION, scope, name);
  }

  private Entry getUnique(String kind, SqlTemplate template, AppScope scope, String name) {
    List<Entry> found =
        database.scan(
            scope.bind(template.bind()).with("name", Preconditions.checkName(kind, name)),
            row -> new Entry(row.getInt("id"), row.getString("app")));
    if (found.isEmpty()) {
      throw createUnknownNameError(kind, name, requireNonNullElse(scope.onlyApp(), scope.app()));
    }
    if (found.size() > 1) {
      throw new DBOSException(
          "The %s '%s' is ambiguous, because the applications %s each have one. Name the application."
              .formatted(kind, name, found.stream().map(Entry::app).collect(joining(", "))));
    }
    return found.getFirst();
  }

  public static DBOSException createUnknownNameError(String kind, String name, String app) {
    return new DBOSException(
        "There is no %s '%s'%s. A %1$s exists once a process has been launched with it."
            .formatted(kind, name, app.isEmpty() ? "" : " in the application '" + app + "'"));
  }
}
