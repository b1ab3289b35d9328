package org.dbos4j.internal.jdbc.connect;

import module java.base;

import org.dbos4j.DBOSException;
import org.postgresql.util.OSUtil;

/// Locates and reads the files that libpq reads on the client.
record ClientFiles(Map<String, String> env) {
  Optional<Path> findTlsFile(String name) {
    return Optional.of(getUserFile(".postgresql/" + name, name)).filter(Files::exists);
  }

  Path getDefaultPasswordFile() {
    return findOverride("org.postgresql.pgpassfile", "PGPASSFILE")
        .orElseGet(() -> getUserFile(".pgpass", "pgpass.conf"));
  }

  /// The user's service file, and then the system's.
  List<Path> getServiceFiles() {
    Path userFile =
        findOverride("org.postgresql.pgservicefile", "PGSERVICEFILE")
            .orElseGet(() -> getUserFile(".pg_service.conf", ".pg_service.conf"));
    return findVariable("PGSYSCONFDIR")
        .map(directory -> List.of(userFile, directory.resolve("pg_service.conf")))
        .orElse(List.of(userFile));
  }

  /// Returns no lines if `file` is missing or inaccessible, which is no error in libpq.
  static List<String> readLines(Path file) {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      return List.of();
    }
    try {
      return Files.readString(file).replace("\uFEFF", "").lines().toList();
    } catch (CharacterCodingException e) {
      throw new DBOSException("The file " + file + " is not UTF-8 text; save it as UTF-8.", e);
    } catch (IOException e) {
      throw new DBOSException("Cannot read the file " + file + ": " + e, e);
    }
  }

  private Path getUserFile(String unixName, String windowsName) {
    Path home = Path.of(System.getProperty("user.home", ""));
    return OSUtil.isWindows()
        ? findVariable("APPDATA").orElse(home).resolve("postgresql", windowsName)
        : findVariable("HOME").orElse(home).resolve(unixName);
  }

  /// As in the driver, its system property takes precedence over libpq's variable.
  private Optional<Path> findOverride(String systemProperty, String variable) {
    return toPath(System.getProperty(systemProperty, "")).or(() -> findVariable(variable));
  }

  private Optional<Path> findVariable(String name) {
    return toPath(env.getOrDefault(name, ""));
  }

  private static Optional<Path> toPath(String text) {
    return text.isBlank() ? Optional.empty() : Optional.of(Path.of(text.strip()));
  }
}
