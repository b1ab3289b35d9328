package org.dbos4j.internal.db.migration;

import module java.base;

import java.sql.SQLException;
import java.sql.Statement;
import org.dbos4j.DBOSException;
import org.dbos4j.SchemaException;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Schema;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.error.SqlErrorCategory;
import org.dbos4j.internal.util.Backoff;
import org.dbos4j.internal.util.Resources;

/// Applies migrations, and rejects a schema that this library cannot use.
public final class Migrations {
  /// @param oldestReader the oldest schema version whose library still works after this migration
  private record Migration(int version, int oldestReader) {}

  private static final List<Migration> ALL = List.of(new Migration(1, 1), new Migration(2, 1));
  private static final int LATEST = ALL.size();

  /// The SQLSTATEs of a process whose peer has just created the schema or its first table.
  private static final Set<String> CONCURRENT_MIGRATION_STATES =
      Set.of("23505", "42P06", "42P07", "42710");

  private static final SqlFile SQL = SqlFile.load(Migrations.class);

  private Migrations() {}

  public static void apply(Database database) {
    for (Backoff backoff = new Backoff(); readVersion(database) < LATEST; backoff.sleep()) {
      try {
        database.withConnection(Duration.ZERO, s -> migrate(s, database.getSchema()));
      } catch (SQLException e) {
        if (SqlErrorCategory.of(e) != SqlErrorCategory.CONTENTION
            && !isConcurrentMigration(e, database)) {
          throw new DBOSException(
              "The schema %s could not be migrated: %s"
                  .formatted(database.getSchema().getIdentifier(), e.getMessage()),
              e);
        }
      }
    }
  }

  public static void check(Database database) {
    int version = readVersion(database);
    if (version < LATEST) {
      throw new SchemaException(
          ("The schema %s is %s, and this library requires version %s. Run DBOS.migrate(config), or"
                  + " launch an application whose migrate setting is on.")
              .formatted(
                  database.getSchema().getIdentifier(),
                  version == 0 ? "not set up" : "at version " + version,
                  LATEST));
    }
  }

  /// The statements that take a schema from `version` (0: none) to the latest.
  public static String getScript(Schema schema, int version) {
    StringBuilder sql =
        new StringBuilder(
            version == 0 ? SQL.render("create_migration_table", Set.of()) + ";\n" : "");
    for (Migration migration : ALL.subList(Math.min(version, LATEST), LATEST)) {
      // Insert this first, so that a concurrent process blocks here and then fails without having
      // changed anything.
      sql.append(
          "INSERT INTO dbos.dbos4j_migration (version, oldest_reader) VALUES (%s, %s);\n"
              .formatted(migration.version, migration.oldestReader));
      String fileName = String.format(Locale.ROOT, "%03d.sql", migration.version);
      sql.append(Resources.readText(Migrations.class, fileName));
    }
    return schema.expand(sql.toString());
  }

  private static int migrate(Session session, Schema schema) throws SQLException {
    try (Statement statement = session.getConnection().createStatement()) {
      statement.setEscapeProcessing(false);
      // The timeout is shorter than `deadlock_timeout`, so in a deadlock the migration retries and
      // running workflows continue.
      statement.execute("BEGIN; SET LOCAL lock_timeout = '500ms'; SET LOCAL statement_timeout = 0");
      // CREATE SCHEMA requires the privilege to create schemas even with IF NOT EXISTS.
      if (findKnownTables(session).isEmpty()) {
        statement.execute("CREATE SCHEMA " + schema.getIdentifier());
      }
      statement.execute(getScript(schema, readVersion(session, schema)) + "COMMIT");
      return LATEST;
    }
  }

  /// A conflicting table of the user's causes the same errors, but then the schema stays outdated.
  private static boolean isConcurrentMigration(SQLException error, Database database) {
    return CONCURRENT_MIGRATION_STATES.contains(error.getSQLState())
        && readVersion(database) >= LATEST;
  }

  private static int readVersion(Database database) {
    return database.runScanTransaction(session -> readVersion(session, database.getSchema()));
  }

  private static int readVersion(Session session, Schema schema) throws SQLException {
    List<String> tables = findKnownTables(session);
    if (!tables.contains("dbos4j_migration")) {
      if (tables.stream().anyMatch(table -> !table.isEmpty())) {
        throw new SchemaException(
            ("The schema %s contains another product's tables (%s). Give this library a schema of"
                    + " its own with the schema setting.")
                .formatted(schema.getIdentifier(), String.join(", ", tables)));
      }
      return 0;
    }
    Migration last =
        session
            .list(
                SQL.bind("read_version"),
                row -> new Migration(row.getInt("version"), row.getInt("oldest_reader")))
            .get(0);
    if (last.oldestReader > LATEST) {
      throw new SchemaException(
          "The schema %s is at version %s, too new for this library (version %s). Upgrade dbos4j."
              .formatted(schema.getIdentifier(), last.version, LATEST));
    }
    return last.version;
  }

  /// Empty if the schema is missing, and one empty name if it has none of the known tables.
  private static List<String> findKnownTables(Session session) throws SQLException {
    return session.list(
        SQL.bind("find_known_tables"), row -> Objects.requireNonNullElse(row.getString(1), ""));
  }
}
