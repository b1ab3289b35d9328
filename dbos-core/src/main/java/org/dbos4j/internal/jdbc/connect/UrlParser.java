package org.dbos4j.internal.jdbc.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.InvalidSettingException;

/// Splits a URL into its parameters. [java.net.URI] is unsuitable: it accepts neither several hosts
/// nor unescaped passwords, and it quotes its input in errors. Any part of a malformed URL may be a
/// password, so errors here quote no value.
final class UrlParser {
  private static final String ESCAPE_ADVICE =
      " If a name or password contains @ / ? or &, write them as %40 %2F %3F and %26.";

  // Providers offer the URL as a psql command or as a line of a .env file.
  private static final Pattern PREFIX = Pattern.compile("\\A(psql\\s+|(export\\s+)?\\w+=)");
  private static final Pattern QUOTED = Pattern.compile("(?s)([\"'])(.*)\\1");
  private static final Pattern SCHEME =
      Pattern.compile("(?i)(jdbc:)?(?:postgres(?:ql)?|postgis|pgsql|ecto)(?:\\+\\w+)?:(//)?");
  // A '?' inside a password reaches the '@' before any '='.
  private static final Pattern QUERY_START = Pattern.compile("\\?(?=[^@=]*+(=|\\z))");
  // Text before the last '@' that could also be "user:password@host/data" or "host:5432/data".
  private static final Pattern REACHES_DATABASE = Pattern.compile("@[^/@]*+/|:\\d++/");
  private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[^]]*]|[^:]*)(?::([^:]*))?");
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");
  private static final Pattern TLS_NAME = Pattern.compile("(?i)ssl|tls");
  private static final Pattern TLS_PLUGIN = Pattern.compile("(?i)(^|&)(ssl|socket)factory=");

  private final ConnectionProperties settings = new ConnectionProperties("databaseUrl");
  private final boolean jdbc;

  private UrlParser(boolean jdbc) {
    this.jdbc = jdbc;
  }

  static ConnectionProperties parse(String url) {
    String unprefixed = PREFIX.matcher(url.strip()).replaceFirst("");
    Matcher quoted = QUOTED.matcher(unprefixed);
    String text = quoted.matches() ? quoted.group(2).strip() : unprefixed;
    Matcher scheme = SCHEME.matcher(text);
    if (!scheme.lookingAt() || (scheme.group(1) == null && scheme.group(2) == null)) {
      throw createError(
          "must begin with postgresql://, postgres:// or jdbc:postgresql:, as in"
              + " postgresql://user:password@localhost:5432/database.");
    }
    UrlParser parser = new UrlParser(scheme.group(1) != null);
    String[] parts = QUERY_START.split(text.substring(scheme.end()), 2);
    if (parts.length > 1 && parts[1].contains("@") && parts[0].matches("[^/]*:[^/]*")) {
      // With no path before it, the query could be the rest of a password.
      throw createAmbiguityError();
    }
    if (scheme.group(2) != null) {
      parser.readLocation(parser.readCredentials(parts[0]));
    } else if (parts[0].matches("/|[^/@:]*")) {
      parser.readLocation("/" + parts[0].replace("/", "")); // jdbc:postgresql:database
    } else {
      throw createError("needs // between jdbc:postgresql: and the host.");
    }
    if (parts.length > 1) {
      parser.readQuery(parts[1]);
    }
    if (!parser.jdbc) {
      parser.settings.checkSslFlag(); // In a JDBC URL, the driver defines that sslmode wins.
    }
    parser.settings.resolveSslFlag(parser.jdbc ? "verify-full" : "require");
    return parser.settings;
  }

  /// Returns what follows the credentials.
  private String readCredentials(String text) {
    int at = text.lastIndexOf('@');
    if (at < 0) {
      return text;
    }
    String credentials = text.substring(0, at);
    String location = text.substring(at + 1);
    String[] userAndPassword = credentials.split(":", 2);
    if (userAndPassword[0].contains("/")
        || (!location.contains("/") && REACHES_DATABASE.matcher(credentials).find())) {
      throw createAmbiguityError();
    }
    settings.set("user", decode(userAndPassword[0]));
    if (userAndPassword.length > 1) {
      settings.set("password", decode(userAndPassword[1]));
    }
    return location;
  }

  private void readLocation(String text) {
    String[] hostsAndDatabase = text.split("/", 2);
    List<String> hosts = new ArrayList<>();
    List<String> ports = new ArrayList<>();
    for (String address : hostsAndDatabase[0].split(",", -1)) {
      Matcher matcher = HOST_AND_PORT.matcher(address);
      if (!matcher.matches()) {
        throw createError(
            "has a malformed host; an IPv6 address goes in [brackets]." + ESCAPE_ADVICE);
      }
      String port = matcher.group(2) == null ? "" : matcher.group(2);
      if (!port.matches("\\d*")) {
        throw createError("has a port that is not a number." + ESCAPE_ADVICE);
      }
      hosts.add(decode(matcher.group(1)));
      ports.add(port);
    }
    settings.set("host", String.join(",", hosts));
    if (!String.join("", ports).isEmpty()) {
      settings.set("port", String.join(",", ports));
    }
    if (hostsAndDatabase.length > 1) {
      settings.set("dbname", decodeAsDialect(hostsAndDatabase[1].replaceFirst("/\\z", "")));
    }
  }

  private void readQuery(String query) {
    // An unknown name may be the tail of a password that holds an unescaped '?' or '&'.
    boolean mayBeSecret = query.contains("@");
    String[] parameters = query.split("&", -1);
    for (int i = 0; i < parameters.length; i++) {
      if (parameters[i].isEmpty()) {
        continue;
      }
      String[] nameAndValue = parameters[i].split("=", 2);
      String name = decode(nameAndValue[0]).strip();
      String value = nameAndValue.length > 1 ? decodeAsDialect(nameAndValue[1]) : "";
      // The driver ignores unknown names, which would turn a misspelled sslmode into no TLS.
      boolean mayBeForPlugin =
          jdbc && (TLS_PLUGIN.matcher(query).find() || !TLS_NAME.matcher(name).find());
      if (ParameterTable.findParameter(name) != null) {
        settings.set(name, value.isEmpty() && name.equalsIgnoreCase("ssl") ? "true" : value);
      } else if (mayBeForPlugin && !parameters[i].contains("@")) {
        settings.setForPlugin(name, value);
      } else {
        String label = mayBeSecret || !name.matches("[\\w.-]+") ? "in position " + (i + 1) : name;
        throw createError(
            ("has an unknown parameter: " + label + ". Correct its spelling or remove it.")
                + " A server setting goes in options, as in options=-c%20work_mem%3D8MB."
                + (mayBeSecret ? ESCAPE_ADVICE : ""));
      }
      mayBeSecret |= ConnectionProperties.isSecret(name);
    }
  }

  /// The JDBC driver reads '+' as a space, and libpq does not.
  private String decodeAsDialect(String text) {
    return decode(jdbc ? text.replace('+', ' ') : text);
  }

  /// Decodes escapes. A '%' that begins none, as in the password "100%", stands for itself.
  private static String decode(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(run -> Matcher.quoteReplacement(decodeUtf8(run.group())));
  }

  private static String decodeUtf8(String escapes) {
    try {
      byte[] bytes = HexFormat.of().withPrefix("%").parseHex(escapes);
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException _) {
      return escapes;
    }
  }

  private static DBOSException createAmbiguityError() {
    return createError("has an @ that can be read in two ways." + ESCAPE_ADVICE);
  }

  private static DBOSException createError(String problem) {
    return new InvalidSettingException("databaseUrl", problem);
  }
}
