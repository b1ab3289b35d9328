package org.dbos4j.testkit;

import java.util.Locale;
import java.util.Map;
import org.dbos4j.ClientConfig;
import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;

/// A running Postgres server, for tests, examples and benchmarks. It needs no JUnit.
public final class PostgresServer implements AutoCloseable {
  /// Commits are flushed to disk, as in production.
  static final Map<String, String> DEFAULT_SETTINGS =
      Map.of("fsync", "on", "synchronous_commit", "on", "max_connections", "300");

  private static @Nullable PostgresServer shared;

  private final String url;
  private final Runnable stopAction;

  PostgresServer(String url, Runnable stopAction) {
    this.url = url;
    this.stopAction = stopAction;
  }

  /// Starts a server as a child of this process, on a free loopback port, with `fsync` and
  /// `synchronous_commit` on and `max_connections` 300. It stops, and its data is deleted, on
  /// [#close] or when the JVM exits.
  public static PostgresServer embedded() {
    return embedded(Map.of());
  }

  /// As [#embedded()], with server settings that add to the defaults or replace them.
  public static PostgresServer embedded(Map<String, String> settings) {
    return EmbeddedServer.start(settings);
  }

  /// Starts a server in a container, with the defaults of [#embedded()]. It needs Docker and
  /// `org.testcontainers:testcontainers-postgresql`.
  public static PostgresServer container() {
    try {
      return ContainerServer.start();
    } catch (NoClassDefFoundError e) {
      throw new DBOSException(
          "Postgres in a container needs the dependency org.testcontainers:testcontainers-postgresql.",
          e);
    }
  }

  /// A server that is already running, which [#close] does not stop.
  public static PostgresServer at(String url) {
    ClientConfig.of(url); // Rejects a malformed URL.
    return new PostgresServer(url, () -> {});
  }

  /// The shared server of this JVM, started on first use; [#close] leaves it running. The system
  /// property `dbos.test.postgres`, or else the variable `DBOS_TEST_POSTGRES`, selects it:
  /// `embedded` (the default), `container` or a URL.
  public static synchronized PostgresServer shared() {
    if (shared == null) {
      String setting = System.getProperty("dbos.test.postgres", "");
      if (setting.isBlank()) {
        setting = System.getenv().getOrDefault("DBOS_TEST_POSTGRES", "");
      }
      shared = at(fromSetting(setting).url());
    }
    return shared;
  }

  static PostgresServer fromSetting(String setting) {
    if (setting.contains(":")) {
      return at(setting);
    }
    return switch (setting.strip().toLowerCase(Locale.ROOT)) {
      case "", "embedded" -> embedded();
      case "container" -> container();
      default ->
          throw new DBOSException(
              "dbos.test.postgres or DBOS_TEST_POSTGRES must be embedded, container or a URL.");
    };
  }

  /// The URL of a database on this server, credentials included. For an embedded server or a
  /// container it is a JDBC URL.
  public String url() {
    return url;
  }

  /// Stops the server, if this object started it. Further calls do nothing.
  @Override
  public void close() {
    stopAction.run();
  }
}
