package org.dbos4j.testkit;

import static java.nio.file.StandardOpenOption.APPEND;

import module java.base;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import org.dbos4j.DBOSException;

/// Runs the Postgres binaries that are on the class path.
final class EmbeddedServer {
  /// The launcher passes these on the command line, which overrides postgresql.conf.
  private static final Set<String> COMMAND_LINE_SETTINGS =
      Set.of("fsync", "synchronous_commit", "max_connections", "timezone");

  private EmbeddedServer() {}

  static PostgresServer start(Map<String, String> overrides) {
    Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    settings.putAll(PostgresServer.DEFAULT_SETTINGS);
    settings.put("unix_socket_directories", "");
    settings.putAll(overrides);
    List<String> lines = settings.entrySet().stream().map(EmbeddedServer::formatSetting).toList();

    EmbeddedPostgres.Builder builder =
        EmbeddedPostgres.builder()
            .setPGStartupWait(Duration.ofSeconds(30))
            .setDataDirectoryCustomizer(directory -> appendToConf(directory, lines));
    for (String name : COMMAND_LINE_SETTINGS) {
      String value = settings.get(name);
      if (value != null) {
        // The command line goes through a shell.
        checkSetting(value.matches("[\\w/+:-]+"), name);
        builder.setServerConfig(name, value);
      }
    }
    try {
      EmbeddedPostgres postgres = builder.start();
      return new PostgresServer(
          postgres.getJdbcUrl("postgres", "postgres"), () -> stopServer(postgres));
    } catch (IOException | IllegalStateException e) {
      throw new DBOSException(
          "Embedded Postgres did not start with the settings %s; the logger io.zonky.test logs its output at level INFO."
              .formatted(settings.keySet()),
          e);
    }
  }

  private static String formatSetting(Map.Entry<String, String> setting) {
    checkSetting(setting.getKey().matches("[\\w.]+"), setting.getKey());
    String value = setting.getValue().replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n");
    return setting.getKey() + " = '" + value + "'";
  }

  private static void checkSetting(boolean wellFormed, String name) {
    if (!wellFormed) {
      throw new DBOSException("The server setting \"" + name + "\" has a malformed name or value.");
    }
  }

  private static void appendToConf(File dataDirectory, List<String> lines) {
    try {
      Files.write(dataDirectory.toPath().resolve("postgresql.conf"), lines, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void stopServer(EmbeddedPostgres postgres) {
    try {
      postgres.close();
    } catch (IOException e) {
      throw new DBOSException("Embedded Postgres did not stop cleanly.", e);
    }
  }
}
