package org.dbos4j.spring;

import module java.base;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.dbos4j.ClientConfig;
import org.dbos4j.Config;

/// Finds out which database a connection of the application is on, and caches the answer.
final class DatabaseInspector {
  /// @param canRecordSteps whether the connection's role can store the outcome of a step
  record Target(boolean isPostgres, boolean isSystemDatabase, boolean canRecordSteps) {}

  private record Key(String url, String user) {}

  private record CachedTarget(Target target, long inspectedAtNanos) {}

  /// A failover or a grant can change any answer other than a usable system database.
  private static final long EXPIRY_NANOS = TimeUnit.MINUTES.toNanos(1);

  // Different URLs can name one database, and a restored copy has the same system identifier.
  private static final String IDENTITY_SQL =
      "SELECT extract(epoch FROM pg_postmaster_start_time()) || ' ' || current_database()";

  /// Whether the role can insert into a table, or else create it.
  private static final String PRIVILEGE_SQL =
      """
      SELECT coalesce(
        (SELECT has_schema_privilege(n.oid, 'USAGE') AND coalesce(
           (SELECT has_table_privilege(oid, 'INSERT') FROM pg_class
            WHERE relnamespace = n.oid AND relname = ?),
           has_schema_privilege(n.oid, 'CREATE'))
         FROM pg_namespace n WHERE nspname = ?),
        has_database_privilege(current_database(), 'CREATE'))
      """;

  private final Config config;
  private final Map<Key, CachedTarget> cache = new ConcurrentHashMap<>();

  DatabaseInspector(Config config) {
    this.config = config;
  }

  /// @param source the `DataSource` of `connection`
  @SuppressWarnings("ReferenceEquality") // A shared pool may have no second connection to compare.
  Target inspect(Object source, Connection connection) throws SQLException {
    DatabaseMetaData metadata = connection.getMetaData();
    if (!metadata.getDatabaseProductName().equals("PostgreSQL")) {
      return new Target(false, false, false);
    }
    Key key = new Key(metadata.getURL(), metadata.getUserName());
    CachedTarget cached = cache.get(key);
    if (cached != null
        && ((cached.target.isSystemDatabase && cached.target.canRecordSteps)
            || System.nanoTime() - cached.inspectedAtNanos < EXPIRY_NANOS)) {
      return cached.target;
    }
    boolean system = source == config.dataSource() || isSystemDatabase(connection);
    Target target =
        new Target(true, system, canInsert(connection, system ? "step" : "transaction_result"));
    cache.put(key, new CachedTarget(target, System.nanoTime()));
    return target;
  }

  /// A migration changes the answers that were given before the launch.
  void clearCache() {
    cache.clear();
  }

  private boolean isSystemDatabase(Connection connection) throws SQLException {
    ClientConfig systemConfig =
        ClientConfig.builder()
            .databaseUrl(config.databaseUrl())
            .dataSource(config.dataSource())
            .build();
    try (Connection systemConnection = systemConfig.connect()) {
      return queryIdentity(systemConnection).equals(queryIdentity(connection));
    }
  }

  private static String queryIdentity(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(IDENTITY_SQL)) {
      row.next();
      return row.getString(1);
    }
  }

  private boolean canInsert(Connection connection, String table) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(PRIVILEGE_SQL)) {
      statement.setString(1, table);
      statement.setString(2, config.schema());
      try (ResultSet row = statement.executeQuery()) {
        row.next();
        return row.getBoolean(1);
      }
    }
  }
}
