package org.dbos4j.internal.jdbc.connect;

import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.DBOSException;
import org.postgresql.PGProperty;

/// Connection parameters from one source, validated and translated from libpq's names to pgjdbc's.
final class ConnectionProperties {
  private static final Set<String> SECONDS =
      Set.of("connectTimeout", "socketTimeout", "cancelSignalTimeout");
  private static final Pattern HOST =
      Pattern.compile(
          "[\\p{L}\\p{N}_.-]*|\\[?[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*(%[\\w.-]+)?]?");
  private static final Pattern MISPLACED_PARAMETER =
      Pattern.compile("(?i)[?&;,\\s](password|sslmode|sslrootcert)\\s*=");

  private final String source;
  private final Map<String, String> values = new HashMap<>();

  /// @param source names the origin of the parameters in error messages
  ConnectionProperties(String source) {
    this.source = source;
  }

  static boolean isSecret(String name) {
    return name.matches("(?is).*(password|secret|_key).*");
  }

  /// The settings, by the driver's names.
  Map<String, String> getValues() {
    return values;
  }

  /// Sets a parameter of [ParameterTable]. An empty value leaves it unset.
  void set(String name, String value) {
    if (value.isEmpty()) {
      return;
    }
    if (value.indexOf(0) >= 0) {
      throw createError(name, "contains a NUL");
    }
    if (!isSecret(name) && MISPLACED_PARAMETER.matcher(value).find()) {
      throw createError(
          name, "runs into another parameter; parameters begin with ? and are joined by &");
    }
    switch (requireNonNull(ParameterTable.findParameter(name))) {
      case Parameter.Supported(String key, Map<String, String> choices) -> {
        String storedValue =
            choices.isEmpty() ? validate(name, key, value) : selectChoice(name, value, choices);
        if (!storedValue.isEmpty()) {
          values.put(key, storedValue);
        }
      }
      case Parameter.Unsupported(String remedy, Set<String> allowedValues) -> {
        if (!allowedValues.contains(value)) {
          throw createError(name, "is not supported; " + remedy);
        }
      }
      case Parameter.Ignored _ -> {}
    }
  }

  /// Keeps a parameter that only a plugin of the driver, such as a socket factory, would know.
  void setForPlugin(String name, String value) {
    values.put(name, value);
  }

  /// Rejects an `sslmode` that would override a request for TLS in `ssl`.
  void checkSslFlag() {
    String flag = values.getOrDefault("ssl", "false");
    String mode = values.getOrDefault("sslmode", "");
    if (!flag.equals("false")
        && !TlsSettings.OPTIONAL_MODES.contains(flag)
        && TlsSettings.OPTIONAL_MODES.contains(mode)) {
      throw createError("ssl", "contradicts sslmode=" + mode + "; remove one of them");
    }
  }

  /// Turns `ssl` into `sslmode`, so that PGSSLMODE cannot weaken what this source asks for.
  ///
  /// @param mode the meaning of `ssl=true`
  void resolveSslFlag(String mode) {
    String flag = values.remove("ssl");
    if (flag != null && !flag.equals("false")) {
      values.putIfAbsent("sslmode", flag.equals("true") ? mode : flag);
    }
  }

  private String validate(String name, String key, String value) {
    switch (key) {
      case "PGHOST" -> List.of(value.split(",", -1)).forEach(this::checkHost);
      case "PGPORT" -> List.of(value.split(",", -1)).forEach(this::checkPort);
      case "hostaddr" -> List.of(value.split(",", -1)).forEach(this::checkAddress);
      case "targetServerType", "channelBinding", "gssEncMode", "sslNegotiation" -> {
        return selectChoice(name, value, getChoices(key));
      }
      default -> {
        if (SECONDS.contains(key) && !value.matches("\\d{1,6}")) {
          throw createError(name, "must be a whole number of seconds");
        }
      }
    }
    return value;
  }

  private void checkHost(String host) {
    if (host.startsWith("/") || host.startsWith("@")) {
      throw createError(
          "host",
          "is a Unix socket, which the JDBC driver cannot use; name a host, such as localhost");
    }
    if (!HOST.matcher(host).matches() || host.startsWith("[") != host.endsWith("]")) {
      throw createError("host", "is neither a host name nor an IP address");
    }
  }

  private void checkAddress(String address) {
    try {
      if (!address.isEmpty()) {
        var _ = InetAddress.ofLiteral(address);
      }
    } catch (IllegalArgumentException _) {
      throw createError("hostaddr", "must be an IP address; a name goes in host");
    }
  }

  private void checkPort(String port) {
    int number = port.matches("\\d{1,5}") ? Integer.parseInt(port) : 0;
    if (!port.isEmpty() && (number < 1 || number > 65_535)) {
      throw createError("port", "must be a number from 1 to 65535");
    }
  }

  private static Map<String, String> getChoices(String key) {
    PGProperty property = PGProperty.forName(key);
    Map<String, String> choices = new HashMap<>();
    for (String choice : requireNonNull(requireNonNull(property).getChoices())) {
      choices.put(choice, choice);
    }
    return choices;
  }

  private String selectChoice(String name, String value, Map<String, String> choices) {
    return choices.entrySet().stream()
        .filter(choice -> choice.getKey().equalsIgnoreCase(value))
        .map(Map.Entry::getValue)
        .findAny()
        .orElseThrow(() -> createError(name, "must be one of " + new TreeSet<>(choices.keySet())));
  }

  private DBOSException createError(String name, String problem) {
    return new DBOSException("The " + name + " in " + source + " " + problem + ".");
  }
}
