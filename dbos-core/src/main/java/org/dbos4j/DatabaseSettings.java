package org.dbos4j;

import java.time.Duration;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.dbos4j.internal.jdbc.connect.DatabaseUrl;
import org.jspecify.annotations.Nullable;

/// The settings that [Config] and [ClientConfig] share. Their builders document each one.
/// Components will be added, so the constructor and record patterns are not stable API.
public record DatabaseSettings(
    @Nullable String databaseUrl,
    @Nullable DataSource dataSource,
    int maxConnections,
    String schema,
    Serializer serializer,
    boolean useListenNotify,
    Config.PollingConcurrency pollingConcurrency,
    Duration outcomePollInterval,
    Duration notificationCoalesce,
    @Nullable Duration idleTransactionTimeout,
    int maxValueBytes) {
  // Postgres stores its timeouts in 32 bits.
  private static final Duration MAX_SERVER_TIMEOUT = Duration.ofMillis(Integer.MAX_VALUE);
  // A Postgres message holds less than 1 GiB, and a value is never its only content.
  private static final int MAX_VALUE_BYTES = 512 << 20;
  private static final Pattern SERIALIZER_NAME = Pattern.compile("[a-z0-9_-]{1,32}");

  public DatabaseSettings {
    Settings.check(
        databaseUrl == null || dataSource == null,
        "databaseUrl",
        "and dataSource are both set; set only one of them");
    if (databaseUrl != null) {
      DatabaseUrl.parse(databaseUrl, System.getenv());
    }
    Settings.checkAtLeastOne("maxConnections", maxConnections);
    Settings.checkIdentifier("schema", schema);
    Settings.check(
        !schema.startsWith("pg_"), "schema", "must not begin with pg_, which Postgres reserves");
    String name = Settings.checkNotNull("serializer", serializer).name();
    Settings.check(
        name != null && SERIALIZER_NAME.matcher(name).matches(),
        "serializer",
        "must have a name() of 1 to 32 characters from a-z, 0-9, '-' and '_', but it was " + name);
    Settings.check(
        maxValueBytes >= 1 && maxValueBytes <= MAX_VALUE_BYTES,
        "maxValueBytes",
        "must be between 1 and " + MAX_VALUE_BYTES + ", but was " + maxValueBytes);
    Settings.checkNotNull("pollingConcurrency", pollingConcurrency);
    Settings.checkDuration("outcomePollInterval", outcomePollInterval, Settings.MILLISECOND);
    Settings.checkDuration("notificationCoalesce", notificationCoalesce, Duration.ZERO);
    if (idleTransactionTimeout != null) {
      Settings.checkDuration(
          "idleTransactionTimeout",
          idleTransactionTimeout,
          Settings.MILLISECOND,
          MAX_SERVER_TIMEOUT);
    }
  }

  static DatabaseSettings createDefaults(int maxConnections, boolean useListenNotify) {
    return new DatabaseSettings(
        null,
        null,
        maxConnections,
        "dbos",
        Serializer.json(),
        useListenNotify,
        Config.PollingConcurrency.halfThePool(),
        Duration.ofSeconds(1),
        Duration.ofMillis(10),
        Duration.ofSeconds(60),
        64 << 20);
  }

  /// Shows every setting, and no password. A data source's own text may contain one.
  @Override
  public String toString() {
    String source =
        dataSource != null
            ? "dataSource=" + dataSource.getClass().getName()
            : "databaseUrl="
                + (databaseUrl == null ? null : DatabaseUrl.parse(databaseUrl, System.getenv()));
    return ("DatabaseSettings[" + source)
        + (", maxConnections=" + maxConnections)
        + (", schema=" + schema)
        + (", serializer=" + serializer.name())
        + (", useListenNotify=" + useListenNotify)
        + (", pollingConcurrency=" + pollingConcurrency)
        + (", outcomePollInterval=" + outcomePollInterval)
        + (", notificationCoalesce=" + notificationCoalesce)
        + (", idleTransactionTimeout=" + idleTransactionTimeout)
        + (", maxValueBytes=" + maxValueBytes + "]");
  }
}
