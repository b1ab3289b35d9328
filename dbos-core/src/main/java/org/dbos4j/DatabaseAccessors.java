package org.dbos4j;

import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/// Gives [Config] and [ClientConfig] an accessor for each of their [DatabaseSettings].

public sealed interface DatabaseAccessors permits Config, ClientConfig {
  DatabaseSettings database();

  default @Nullable String databaseUrl() {
    return database().databaseUrl();
  }

  default @Nullable DataSource dataSource() {
    return database().dataSource();
  }

  default int maxConnections() {
    return database().maxConnections();
  }

  default String schema() {
    return database().schema();
  }

  default Serializer serializer() {
    return database().serializer();
  }

  default boolean useListenNotify() {
    return database().useListenNotify();
  }

  default Config.PollingConcurrency pollingConcurrency() {
    return database().pollingConcurrency();
  }

  default Duration outcomePollInterval() {
    return database().outcomePollInterval();
  }

  default Duration notificationCoalesce() {
    return database().notificationCoalesce();
  }

  default @Nullable Duration idleTransactionTimeout() {
    return database().idleTransactionTimeout();
  }

  default int maxValueBytes() {
    return database().maxValueBytes();
  }
}
