package org.dbos4j;

import java.sql.Connection;
import java.util.Map;
import org.dbos4j.internal.jdbc.connect.ConnectionFactory;
import org.jspecify.annotations.Nullable;

/// The settings of a client, which enqueues and observes workflows but runs none. [Builder]
/// documents each one. As with [Config], the constructor and record patterns are not stable API.

public record ClientConfig(@Nullable String appName, DatabaseSettings database)
    implements DatabaseAccessors {
  public ClientConfig {
    if (appName != null) {
      Settings.checkAppName(appName);
    }
  }

  /// Starts from the defaults.
  public static Builder builder() {
    return new Builder(
        DatabaseSettings.createDefaults(/* maxConnections= */ 5, /* useListenNotify= */ false));
  }

  /// The defaults, on the database at a URL.
  public static ClientConfig of(String databaseUrl) {
    return builder().databaseUrl(Settings.checkNotNull("databaseUrl", databaseUrl)).build();
  }

  /// The defaults, on the database at `DBOS_SYSTEM_DATABASE_URL`. If that is unset, creating the
  /// client fails.
  public static ClientConfig fromEnv() {
    return fromEnv(System.getenv());
  }

  static ClientConfig fromEnv(Map<String, String> env) {
    return builder().databaseUrl(Settings.getVariable(env, "DBOS_SYSTEM_DATABASE_URL")).build();
  }

  /// A builder that starts from these settings.
  public Builder toBuilder() {
    return new Builder(database).appName(appName);
  }

  /// Opens a connection to this database, for your own SQL. The caller closes it.
  ///
  /// @throws DBOSException naming the cause, if the connection fails
  public Connection connect() {
    return ConnectionFactory.of(databaseUrl(), dataSource()).open();
  }

  /// Collects settings, which [#build] validates. It is not thread-safe.
  public static final class Builder extends SettingsBuilder<Builder> {
    private @Nullable String appName;

    private Builder(DatabaseSettings initial) {
      super(initial);
    }

    @Override
    Builder self() {
      return this;
    }

    /// The application whose rows this client writes and searches. Without one (the default) it
    /// writes unassigned workflows, which any application may run, and reads across all
    /// applications.
    public Builder appName(@Nullable String appName) {
      this.appName = appName;
      return this;
    }

    /// Validates the settings.
    ///
    /// @throws InvalidSettingException for the first invalid one
    public ClientConfig build() {
      return new ClientConfig(appName, buildDatabaseSettings());
    }
  }
}
