package org.dbos4j.internal.jdbc.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import module java.base;

import org.dbos4j.DBOSException;

/// The address and credentials of a database. As in libpq, the URL takes precedence, then the
/// service file, then the environment, then the defaults.
public final class DatabaseUrl {
  private final List<Server> servers;
  private final String database;
  private final Map<String, String> properties;
  private final PasswordFile passwordFile;

  private DatabaseUrl(
      List<Server> servers,
      String database,
      Map<String, String> properties,
      PasswordFile passwordFile) {
    this.servers = servers;
    this.database = database;
    this.properties = Map.copyOf(properties);
    this.passwordFile = passwordFile;
  }

  /// Reads a libpq or JDBC URL.
  ///
  /// @throws DBOSException saying what is wrong, with no secret
  public static DatabaseUrl parse(String url, Map<String, String> env) {
    ClientFiles files = new ClientFiles(env);
    Map<String, String> settings = new HashMap<>(UrlParser.parse(url).getValues());
    String service = settings.getOrDefault("service", env.getOrDefault("PGSERVICE", "").strip());
    if (!service.isEmpty()) {
      ServiceFile.readService(files.getServiceFiles(), service).forEach(settings::putIfAbsent);
    }
    settings.putIfAbsent("passfile", files.getDefaultPasswordFile().toString());
    fillFromVariables(settings, env);
    settings.remove("service"); // Otherwise the driver would read the service file again.
    TlsSettings.resolve(settings, files);
    resolveSchema(settings);

    List<Server> servers = removeServers(settings);
    String user = settings.computeIfAbsent("user", _ -> System.getProperty("user.name", ""));
    String database = removeSetting(settings, "PGDBNAME", user);
    if (database.getBytes(UTF_8).length > 63) {
      throw new DBOSException("The database name in databaseUrl must be at most 63 bytes.");
    }
    if (servers.size() > 1) {
      settings.putIfAbsent("targetServerType", "primary");
    }
    settings.putIfAbsent("tcpKeepAlive", "true");
    settings.putIfAbsent("connectTimeout", "10");
    settings.putIfAbsent("ApplicationName", "dbos4j");
    PasswordFile passwordFile = new PasswordFile(Path.of(removeSetting(settings, "passfile", "")));
    return new DatabaseUrl(servers, database, settings, passwordFile);
  }

  private static void fillFromVariables(Map<String, String> settings, Map<String, String> env) {
    ParameterTable.getVariables()
        .forEach((variable, name) -> {
          String value = env.get(variable);
          // An unused variable is not validated: PGHOST often names a Unix socket for psql.
          boolean isOverridden =
              ParameterTable.findParameter(name) instanceof Parameter.Supported parameter
                  && settings.containsKey(parameter.key());
          if (value != null && !isOverridden) {
            ConnectionProperties entry = new ConnectionProperties(variable);
            entry.set(name, ConnectionProperties.isSecret(name) ? value : value.strip());
            settings.putAll(entry.getValues());
          }
        });
  }

  /// Prisma's `schema` is the search path. Its usual value, `public`, is already on the server's
  /// default path, and is not sent because PgBouncer rejects a search path at login.
  private static void resolveSchema(Map<String, String> settings) {
    String schema = removeSetting(settings, "schema", "public");
    if (!schema.equals("public")) {
      settings.putIfAbsent("currentSchema", '"' + schema.replace("\"", "\"\"") + '"');
    }
  }

  private static List<Server> removeServers(Map<String, String> settings) {
    List<Server> servers =
        Server.parseList(
            removeSetting(settings, "PGHOST", ""),
            removeSetting(settings, "hostaddr", ""),
            removeSetting(settings, "PGPORT", ""));
    if ("verify-full".equals(settings.get("sslmode"))
        && servers.stream().anyMatch(server -> !server.host().equals(server.address()))) {
      throw new DBOSException(
          "sslmode=verify-full cannot check the host of databaseUrl if hostaddr or PGHOSTADDR is"
              + " set, because the driver checks the address that it connects to; remove hostaddr.");
    }
    return servers;
  }

  private static String removeSetting(
      Map<String, String> settings, String key, String defaultValue) {
    String value = settings.remove(key);
    return value == null ? defaultValue : value;
  }

  String getDatabase() {
    return database;
  }

  /// Another database of the same server.
  DatabaseUrl withDatabase(String other) {
    return new DatabaseUrl(servers, other, properties, passwordFile);
  }

  /// The URL for the driver. It has no parameters, because the driver quotes it in errors and logs.
  String getJdbcUrl() {
    return "jdbc:postgresql://" + joinServers() + "/" + URLEncoder.encode(database, UTF_8);
  }

  /// The driver's properties, secrets included. Each call reads the password file again, so that a
  /// rotated password takes effect. The password is always set, which disables the driver's lookup.
  Properties loadProperties() {
    Properties copy = new Properties();
    copy.putAll(properties);
    copy.computeIfAbsent("password", _ -> passwordFile.findPassword(servers, database, getUser()));
    return copy;
  }

  private String getUser() {
    return requireNonNull(properties.get("user"));
  }

  private String joinServers() {
    return servers.stream().map(Server::toString).collect(Collectors.joining(","));
  }

  /// The user, hosts and database, with no secret.
  @Override
  public String toString() {
    return "postgresql://" + getUser() + "@" + joinServers() + "/" + database;
  }
}
