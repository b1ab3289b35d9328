package org.dbos4j;

import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/// The settings that [Config.Builder] and [ClientConfig.Builder] have in common.
///
/// @param <B> the builder itself. It has no bound, so that no public signature names this class.
abstract class SettingsBuilder<B> {
  private @Nullable String databaseUrl;
  private @Nullable DataSource dataSource;
  private int maxConnections;
  private String schema;
  private Serializer serializer;
  private boolean useListenNotify;
  private Config.PollingConcurrency pollingConcurrency;
  private Duration outcomePollInterval;
  private Duration notificationCoalesce;
  private @Nullable Duration idleTransactionTimeout;
  private int maxValueBytes;

  SettingsBuilder(DatabaseSettings initial) {
    databaseUrl = initial.databaseUrl();
    dataSource = initial.dataSource();
    maxConnections = initial.maxConnections();
    schema = initial.schema();
    serializer = initial.serializer();
    useListenNotify = initial.useListenNotify();
    pollingConcurrency = initial.pollingConcurrency();
    outcomePollInterval = initial.outcomePollInterval();
    notificationCoalesce = initial.notificationCoalesce();
    idleTransactionTimeout = initial.idleTransactionTimeout();
    maxValueBytes = initial.maxValueBytes();
  }

  final DatabaseSettings buildDatabaseSettings() {
    return new DatabaseSettings(
        databaseUrl,
        dataSource,
        maxConnections,
        schema,
        serializer,
        useListenNotify,
        pollingConcurrency,
        outcomePollInterval,
        notificationCoalesce,
        idleTransactionTimeout,
        maxValueBytes);
  }

  abstract B self();

  /// A `postgresql://`, `postgres://` or `jdbc:postgresql:` URL. The libpq variables, such as
  /// `PGPASSWORD`, fill in what it omits.
  public B databaseUrl(@Nullable String databaseUrl) {
    this.databaseUrl = databaseUrl;
    return self();
  }

  /// Your own source of connections, instead of a URL. The library never closes it. It must not
  /// return a connection that is bound to the calling thread's transaction.
  public B dataSource(@Nullable DataSource dataSource) {
    this.dataSource = dataSource;
    return self();
  }

  /// The size of the connection pool. Default: 10, or 5 for a client.
  public B maxConnections(int maxConnections) {
    this.maxConnections = maxConnections;
    return self();
  }

  /// The schema that holds the library's tables, taken literally. Default: `dbos`.
  public B schema(String schema) {
    this.schema = schema;
    return self();
  }

  /// What writes and reads stored values. Default: [Serializer#json()].
  public B serializer(Serializer serializer) {
    this.serializer = serializer;
    return self();
  }

  /// Whether LISTEN/NOTIFY wakes waiters at once. Polling always runs underneath. Default: on, or
  /// off for a client.
  public B useListenNotify(boolean useListenNotify) {
    this.useListenNotify = useListenNotify;
    return self();
  }

  /// The limit on concurrent polling reads. Default: half the pool.
  public B pollingConcurrency(Config.PollingConcurrency pollingConcurrency) {
    this.pollingConcurrency = pollingConcurrency;
    return self();
  }

  /// How often a wait for another process's workflow polls. Default: 1 s.
  public B outcomePollInterval(Duration outcomePollInterval) {
    this.outcomePollInterval = outcomePollInterval;
    return self();
  }

  /// The longest that a notification is delayed so that it can be combined with others; zero turns
  /// coalescing off. Default: 10 ms.
  public B notificationCoalesce(Duration notificationCoalesce) {
    this.notificationCoalesce = notificationCoalesce;
    return self();
  }

  /// How long Postgres lets a connection idle in a transaction; null keeps the server's setting.
  /// Default: 60 s.
  public B idleTransactionTimeout(@Nullable Duration idleTransactionTimeout) {
    this.idleTransactionTimeout = idleTransactionTimeout;
    return self();
  }

  /// The size above which a serialized value is rejected. Default: 64 MiB.
  public B maxValueBytes(int maxValueBytes) {
    this.maxValueBytes = maxValueBytes;
    return self();
  }
}
