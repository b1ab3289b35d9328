package org.dbos4j.internal.jdbc;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.internal.jdbc.error.SqlErrorCategory;
import org.jspecify.annotations.Nullable;

/// Builds the statement with which each transaction applies the settings that it relies on.
final class TransactionSettings {
  private record Mode(Duration lockTimeout, boolean pinnedPlans, boolean durable) {}

  /// Raises `synchronous_commit` only from `off`, so a stricter setting, such as waiting for a
  /// standby, stays in force.
  private static final String DURABLE =
      "CASE WHEN current_setting('synchronous_commit') = 'off' THEN %s END"
          .formatted(formatSetConfig("synchronous_commit", "on"));

  /// A role's timeout would fail a large batch on every attempt. The setting exists since Postgres
  /// 17.
  private static final String NO_TRANSACTION_TIMEOUT =
      "CASE WHEN current_setting('transaction_timeout', true) <> '0' THEN %s END"
          .formatted(formatSetConfig("transaction_timeout", "0"));

  private final List<String> commonSettings = new ArrayList<>();
  private final Map<Mode, SqlTemplate> statements = new ConcurrentHashMap<>();
  private final SqlTemplate userSqlSettings;

  TransactionSettings(@Nullable Duration idleTimeout) {
    if (idleTimeout != null) {
      commonSettings.add(
          formatSetConfig("idle_in_transaction_session_timeout", idleTimeout.toMillis() + "ms"));
    }
    userSqlSettings =
        new SqlTemplate(
            buildSelect(new ArrayList<>(List.of(DURABLE)))
                + ", current_setting('transaction_read_only')::boolean AS read_only");
  }

  /// Fails if the server is read-only, so that any later error of that kind is the user's own.
  BoundStatement getForUserSql() {
    return userSqlSettings
        .bind()
        .onRow(row -> {
          if (row.getBoolean("read_only")) {
            throw new SQLException(
                "The server accepts only read-only transactions",
                SqlErrorCategory.READ_ONLY_TRANSACTION);
          }
        });
  }

  BoundStatement getFor(StatementBatch batch) {
    Mode mode = new Mode(batch.lockTimeout, batch.pinnedPlans, batch.durable);
    return statements.computeIfAbsent(mode, this::buildStatement).bind();
  }

  private SqlTemplate buildStatement(Mode mode) {
    List<String> settings = new ArrayList<>();
    settings.add(mode.durable ? DURABLE : formatSetConfig("synchronous_commit", "off"));
    settings.add(formatSetConfig("lock_timeout", mode.lockTimeout.toMillis() + "ms"));
    settings.add(formatSetConfig("statement_timeout", "0"));
    settings.add(NO_TRANSACTION_TIMEOUT);
    settings.add(formatSetConfig("jit", "off"));
    if (mode.pinnedPlans) {
      // The hot tables are often empty when analyzed, so their statistics mislead the planner.
      settings.add(formatSetConfig("plan_cache_mode", "force_generic_plan"));
      settings.add(formatSetConfig("enable_seqscan", "off"));
      settings.add(formatSetConfig("enable_bitmapscan", "off"));
      settings.add(formatSetConfig("enable_sort", "off"));
    } else {
      settings.add(formatSetConfig("plan_cache_mode", "force_custom_plan"));
    }
    return new SqlTemplate(buildSelect(settings));
  }

  /// Selects one column, because each column costs time on the server and in the driver.
  private String buildSelect(List<String> settings) {
    settings.addAll(commonSettings);
    return "SELECT num_nulls(" + String.join(", ", settings) + ")";
  }

  private static String formatSetConfig(String name, String value) {
    return "set_config('%s', '%s', true)".formatted(name, value);
  }
}
