package org.dbos4j.internal.jdbc.connect;

import module java.base;

import org.dbos4j.DBOSException;

/// Reads `pg_service.conf`. The driver's own parser rejects the libpq names that differ from its
/// own, such as `connect_timeout`.
final class ServiceFile {
  private ServiceFile() {}

  /// Returns the settings of the section `service` in the first of `files` that has it.
  static Map<String, String> readService(List<Path> files, String service) {
    for (Path file : files) {
      List<String> lines = ClientFiles.readLines(file).stream().map(String::strip).toList();
      int headerIndex = lines.indexOf("[" + service + "]");
      if (headerIndex >= 0) {
        return readSection(file, lines, headerIndex + 1);
      }
    }
    throw new DBOSException(
        "The service that databaseUrl or PGSERVICE names is in no service file of " + files + ".");
  }

  private static Map<String, String> readSection(Path file, List<String> lines, int startIndex) {
    Map<String, String> settings = new HashMap<>();
    for (int i = startIndex; i < lines.size() && !lines.get(i).startsWith("["); i++) {
      if (lines.get(i).isEmpty() || lines.get(i).startsWith("#")) {
        continue;
      }
      String source = "line " + (i + 1) + " of " + file;
      String[] nameAndValue = lines.get(i).split("=", 2);
      String name = nameAndValue[0];
      if (nameAndValue.length < 2
          || ParameterTable.findParameter(name) == null
          || name.equalsIgnoreCase("service")) {
        // The line may contain a password, so the message does not quote it.
        throw new DBOSException(
            "The text in " + source + " must be name=value, with a known parameter and no spaces.");
      }
      ConnectionProperties entry = new ConnectionProperties(source);
      entry.set(name, nameAndValue[1]);
      entry.resolveSslFlag("verify-full");
      entry.getValues().forEach(settings::putIfAbsent);
    }
    return settings;
  }
}
