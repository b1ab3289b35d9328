package org.dbos4j.internal.jdbc.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import module java.base;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The parameters and variables are those that `PQconndefaults` returns in libpq 18.
class ParameterTableTest {
  @TempDir private Path home;

  private DatabaseUrl parse(String url) {
    return DatabaseUrl.parse(url, Map.of("HOME", home.toString()));
  }

  private DatabaseUrl parseWithVariable(String url, String variable, String value) {
    return DatabaseUrl.parse(url, Map.of("HOME", home.toString(), variable, value));
  }

  private static String describe(DatabaseUrl url) {
    return url + " " + new TreeMap<>(url.loadProperties());
  }

  /// `ClientFilesTest` covers `service` and `passfile`.
  @ParameterizedTest
  @CsvSource({
    "application_name, PGAPPNAME, a",
    "channel_binding, PGCHANNELBINDING, require",
    "connect_timeout, PGCONNECT_TIMEOUT, 3",
    "dbname, PGDATABASE, d",
    "gssencmode, PGGSSENCMODE, require",
    "gsslib, PGGSSLIB, gssapi",
    "host, PGHOST, h",
    "hostaddr, PGHOSTADDR, 127.0.0.2",
    "keepalives, , 0",
    "krbsrvname, PGKRBSRVNAME, k",
    "load_balance_hosts, PGLOADBALANCEHOSTS, random",
    "options, PGOPTIONS, -ca",
    "password, PGPASSWORD, p",
    "port, PGPORT, 1",
    "require_auth, PGREQUIREAUTH, md5",
    "requiressl, PGREQUIRESSL, 1",
    "ssl_max_protocol_version, PGSSLMAXPROTOCOLVERSION, TLSv1.2",
    "ssl_min_protocol_version, PGSSLMINPROTOCOLVERSION, TLSv1.3",
    "sslcertmode, PGSSLCERTMODE, disable",
    "sslkey, PGSSLKEY, k",
    "sslmode, PGSSLMODE, verify-full",
    "sslnegotiation, PGSSLNEGOTIATION, postgres",
    "sslpassword, , p",
    "sslrootcert, PGSSLROOTCERT, system",
    "sslsni, PGSSLSNI, 0",
    "target_session_attrs, PGTARGETSESSIONATTRS, standby",
    "user, PGUSER, u"
  })
  void supportedParameterHasTheSameEffectFromEverySource(
      String name, String variable, String value) {
    String expected = describe(parse("postgresql://?" + name + "=" + value));
    assertThat(expected).isNotEqualTo(describe(parse("postgresql://")));
    assertThat(describe(parse("jdbc:postgresql:/?" + name + "=" + value))).isEqualTo(expected);
    if (variable != null) {
      assertThat(describe(parseWithVariable("postgresql://", variable, value))).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "gssdelegation, PGGSSDELEGATION, 1",
    "min_protocol_version, PGMINPROTOCOLVERSION, 3.2",
    "oauth_client_id, , zq9",
    "oauth_client_secret, , zq9",
    "oauth_issuer, , zq9",
    "oauth_scope, , zq9",
    "replication, , database",
    "scram_client_key, , zq9",
    "scram_server_key, , zq9",
    "sslcertmode, PGSSLCERTMODE, require",
    "sslcrl, PGSSLCRL, zq9",
    "sslcrldir, PGSSLCRLDIR, zq9",
    "sslkeylogfile, , zq9"
  })
  void unsupportedParameterIsRejectedByName(String name, String variable, String value) {
    for (String url : new String[] {"postgresql://h/d?", "jdbc:postgresql://h/d?"}) {
      assertThatThrownBy(() -> parse(url + name + "=" + value))
          .hasMessageContaining("The " + name + " in databaseUrl")
          .hasMessageNotContaining("zq9");
    }
    if (variable != null) {
      assertThatThrownBy(() -> parseWithVariable("postgresql://h/d", variable, value))
          .hasMessageContaining(variable);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "client_encoding=utf8&fallback_application_name=a&max_protocol_version=latest",
    "keepalives_idle=1&keepalives_interval=1&keepalives_count=1&tcp_user_timeout=1",
    "sslcompression=1&requirepeer=postgres",
    "gssdelegation=0&min_protocol_version=3.0&replication=off"
  })
  void parameterWithoutEffectChangesNothing(String query) {
    assertThat(describe(parse("postgresql://?" + query)))
        .isEqualTo(describe(parse("postgresql://")));
  }

  @Test
  void sslmodeOverridesTheDeprecatedVariable() {
    Map<String, String> env = Map.of("PGREQUIRESSL", "1", "PGSSLMODE", "disable");
    assertThat(DatabaseUrl.parse("postgresql://u:p@h/d", env).loadProperties())
        .containsEntry("sslmode", "disable");
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "1, 1"})
  void sslsniControlsTheServerName(String sslsni, int expectedNameCount) throws Exception {
    Properties properties = parse("postgresql://u:p@h/d?sslsni=" + sslsni).loadProperties();
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var plainSocket = new Socket(server.getInetAddress(), server.getLocalPort())) {
      SSLSocket socket =
          (SSLSocket)
              new TlsSocketFactory(properties).createSocket(plainSocket, "db.test", 1, true);
      assertThat(socket.getSSLParameters().getServerNames()).hasSize(expectedNameCount);
    }
  }
}
