package org.dbos4j.internal.jdbc.connect;

import module java.base;

import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/// The decision for every connection parameter of libpq 18, of pgjdbc, and of the URLs that hosting
/// providers and ORMs print. A parameter that affects security is never [Parameter.Ignored].
final class ParameterTable {
  private static final Map<String, Parameter> PARAMETERS =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private static final Map<String, String> VARIABLES = new LinkedHashMap<>();
  private static final Parameter IGNORED = new Parameter.Ignored();

  static {
    for (PGProperty property : PGProperty.values()) {
      add(property.getName(), mapTo(property.getName()));
    }

    // libpq: addresses and sessions.
    add("service", "PGSERVICE", mapTo("service"));
    add("host", "PGHOST", mapTo("PGHOST"));
    add("hostaddr", "PGHOSTADDR", mapTo("hostaddr"));
    add("port", "PGPORT", mapTo("PGPORT"));
    add("dbname", "PGDATABASE", mapTo("PGDBNAME"));
    add("options", "PGOPTIONS", mapTo("options"));
    add("application_name", "PGAPPNAME", mapTo("ApplicationName"));
    add("connect_timeout", "PGCONNECT_TIMEOUT", mapTo("connectTimeout"));
    add("keepalives", mapTo("tcpKeepAlive", "0=false 1=true"));
    add(
        "load_balance_hosts",
        "PGLOADBALANCEHOSTS",
        mapTo("loadBalanceHosts", "disable=false random=true"));
    add(
        "target_session_attrs",
        "PGTARGETSESSIONATTRS",
        mapTo(
            "targetServerType",
            "any primary read-write=primary read-only=secondary standby=secondary"
                + " prefer-standby=preferSecondary"));
    add("replication", reject("use an ordinary connection", "0", "false", "no", "off"));
    add(
        "min_protocol_version",
        "PGMINPROTOCOLVERSION",
        reject("the driver uses protocol 3.0, so remove it", "3.0"));
    add("max_protocol_version client_encoding fallback_application_name", IGNORED);
    add("keepalives_idle keepalives_interval keepalives_count tcp_user_timeout", IGNORED);

    // libpq: authentication.
    add("user", "PGUSER", mapTo("user"));
    add("password", "PGPASSWORD", mapTo("password"));
    add("passfile", "PGPASSFILE", mapTo("passfile"));
    add("require_auth", "PGREQUIREAUTH", mapTo("requireAuth"));
    add("channel_binding", "PGCHANNELBINDING", mapTo("channelBinding"));
    add("gssencmode", "PGGSSENCMODE", mapTo("gssEncMode"));
    add("gsslib", "PGGSSLIB", mapTo("gsslib"));
    add("krbsrvname", "PGKRBSRVNAME", mapTo("kerberosServerName"));
    add("gssdelegation", "PGGSSDELEGATION", reject("remove it", "0"));
    add("scram_client_key scram_server_key", reject("give the password instead"));
    add(
        "oauth_issuer oauth_client_id oauth_client_secret oauth_scope",
        reject("use a password or a client certificate instead of OAuth"));
    add("requirepeer", IGNORED); // libpq checks it only on Unix sockets.

    // libpq: TLS. TlsSettings applies those that the driver lacks. no-verify is from node-postgres.
    String modes = "disable allow prefer require verify-ca verify-full no-verify=require";
    String versions = "TLSv1 TLSv1.1 TLSv1.2 TLSv1.3";
    Parameter revocationList = reject("the driver reads no revocation list, so remove it");
    add("sslmode", "PGSSLMODE", mapTo("sslmode", modes));
    add("requiressl", "PGREQUIRESSL", mapTo("sslmode", "0= 1=require"));
    add("ssl", mapTo("ssl", "true 1=true false 0=false " + modes));
    add("sslnegotiation", "PGSSLNEGOTIATION", mapTo("sslNegotiation"));
    add("sslrootcert", "PGSSLROOTCERT", mapTo("sslrootcert"));
    add("sslcert", "PGSSLCERT", mapTo("sslcert"));
    add("sslkey", "PGSSLKEY", mapTo("sslkey"));
    add("sslpassword", mapTo("sslpassword"));
    add("sslcertmode", "PGSSLCERTMODE", mapTo("sslcertmode", "disable allow"));
    add("sslsni", "PGSSLSNI", mapTo(TlsSocketFactory.SNI, "0 1"));
    add(
        "ssl_min_protocol_version",
        "PGSSLMINPROTOCOLVERSION",
        mapTo(TlsSocketFactory.MIN_VERSION, versions));
    add(
        "ssl_max_protocol_version",
        "PGSSLMAXPROTOCOLVERSION",
        mapTo(TlsSocketFactory.MAX_VERSION, versions));
    add("sslcrl", "PGSSLCRL", revocationList);
    add("sslcrldir", "PGSSLCRLDIR", revocationList);
    add("sslkeylogfile", reject("remove it"));
    add("sslcompression", IGNORED); // Postgres 14 and later never compress.

    // Prisma.
    add("pgbouncer", mapTo("prepareThreshold", "true=0 false="));
    add("schema", mapTo("schema"));
    add("sslaccept", mapTo("sslaccept", "strict accept_invalid_certs="));
    add("sslidentity", mapTo("sslkey"));
    add("connection_limit pool_timeout socket_timeout statement_cache_size", IGNORED);
    add("max_connection_lifetime max_idle_connection_lifetime", IGNORED);
    // Supabase on Vercel, node-postgres, SQLAlchemy, Django, Doctrine and Ecto.
    add("supa workaround uselibpqcompat prepared_statement_cache_size conn_max_age", IGNORED);
    add("serverVersion charset pool_size", IGNORED);
    // Rails.
    add("prepared_statements", mapTo("prepareThreshold", "false=0 true="));
    add("pool encoding reconnect timeout checkout_timeout", IGNORED);
    // pgx.
    add("search_path", mapTo("currentSchema"));
    add("pool_max_conns pool_min_conns pool_max_conn_lifetime pool_max_conn_idle_time", IGNORED);
    add("pool_health_check_period default_query_exec_mode statement_cache_capacity", IGNORED);
    // MySQL's driver, whose parameters are often copied into JDBC URLs.
    add("useSSL", mapTo("ssl", "true=require false="));
  }

  private ParameterTable() {}

  /// Finds a parameter by its name, in any case.
  static @Nullable Parameter findParameter(String name) {
    return PARAMETERS.get(name);
  }

  /// Maps each environment variable to its parameter's name, in order of precedence.
  static Map<String, String> getVariables() {
    return Collections.unmodifiableMap(VARIABLES);
  }

  private static void add(String name, String variable, Parameter parameter) {
    VARIABLES.put(variable, name);
    add(name, parameter);
  }

  /// @param names separated by spaces
  private static void add(String names, Parameter parameter) {
    List.of(names.split(" ")).forEach(name -> PARAMETERS.put(name, parameter));
  }

  private static Parameter mapTo(String key) {
    return new Parameter.Supported(key, Map.of());
  }

  /// @param choices `value` or `value=storedValue`, separated by spaces
  private static Parameter mapTo(String key, String choices) {
    return new Parameter.Supported(
        key,
        Stream.of(choices.split(" "))
            .map(choice -> List.of(choice.split("=", -1)))
            .collect(Collectors.toUnmodifiableMap(List::getFirst, List::getLast)));
  }

  private static Parameter reject(String remedy, String... allowedValues) {
    return new Parameter.Unsupported(remedy, Set.of(allowedValues));
  }
}
