package org.dbos4j.internal.jdbc.connect;

import module java.base;

import org.dbos4j.DBOSException;

/// A file in the format of `.pgpass`. The driver's own lookup matches a list of hosts as one name.
record PasswordFile(Path path) {
  /// Returns `""` if no entry matches.
  ///
  /// @throws DBOSException if the servers have different passwords, because the driver sends one
  ///   password to all of them
  String findPassword(List<Server> servers, String database, String user) {
    List<String> lines = ClientFiles.readLines(path);
    Server first = servers.getFirst();
    String password = findPassword(lines, first, database, user);
    for (Server other : servers) {
      if (!findPassword(lines, other, database, user).equals(password)) {
        throw new DBOSException(
            ("The password file %s must have the same password for every host, but %s:%s and %s:%s"
                    + " differ or one has no entry.")
                .formatted(path, first.host(), first.port(), other.host(), other.port()));
      }
    }
    return password;
  }

  private static String findPassword(
      List<String> lines, Server server, String database, String user) {
    Pattern entry =
        Pattern.compile(
            Stream.of(server.host(), server.port(), database, user)
                .map(PasswordFile::toFieldPattern)
                .collect(Collectors.joining(":", "", ":((?:[^:\\\\]|\\\\.?)*+)")));
    return lines.stream()
        .map(entry::matcher)
        .filter(Matcher::lookingAt)
        .map(match -> match.group(1).replaceAll("\\\\([:\\\\])", "$1"))
        .findFirst()
        .orElse("");
  }

  /// Matches `*`, or `value` with an optional backslash before each character. Lines are not split
  /// at colons, because libpq accepts an IPv6 address without escapes.
  private static String toFieldPattern(String value) {
    return value
        .codePoints()
        .mapToObj(codePoint -> "\\\\?" + Pattern.quote(Character.toString(codePoint)))
        .collect(Collectors.joining("", "(?:\\*|", ")"));
  }
}
