package org.dbos4j.tests.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import module java.base;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.DBOSException;
import org.dbos4j.internal.jdbc.connect.ConnectionFactory;
import org.dbos4j.internal.jdbc.connect.DatabaseUrl;
import org.dbos4j.testkit.PostgresServer;
import org.dbos4j.tests.support.Commands;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Logs in to a loopback server with TLS, whose self-signed certificate names only `localhost`.
class SecureConnectionTest {
  private static final String PASSWORD = "zq9";

  @TempDir private static Path directory;
  private static PostgresServer server;
  private static int port;

  private final Map<String, String> env = new HashMap<>();
  @TempDir private Path home;

  @BeforeAll
  static void startServer() throws Exception {
    createCertificate("server", "localhost");
    createCertificate("client", "holder");
    Path hbaFile =
        Files.writeString(
            directory.resolve("pg_hba.conf"),
            """
            host all postgres all trust
            host all app all scram-sha-256
            hostssl all holder all cert
            """);
    server =
        PostgresServer.embedded(
            Map.of(
                "fsync",
                "off",
                "hba_file",
                hbaFile.toString(),
                "ssl",
                "on",
                "ssl_cert_file",
                directory + "/server.crt",
                "ssl_key_file",
                directory + "/server.key",
                "ssl_ca_file",
                directory + "/client.crt"));
    port = URI.create(server.url().substring("jdbc:".length())).getPort();
    try (Connection connection = ConnectionFactory.of(server.url(), null).open()) {
      connection
          .createStatement()
          .execute("CREATE ROLE app LOGIN PASSWORD '" + PASSWORD + "'; CREATE ROLE holder LOGIN");
    }
  }

  private static void createCertificate(String name, String commonName) {
    Commands.runCommand(
        Commands.findProgramOrSkipTest("openssl"),
        "req",
        "-x509",
        "-nodes",
        "-newkey",
        "rsa:2048",
        "-subj",
        "/CN=" + commonName,
        "-keyout",
        directory + "/" + name + ".key",
        "-out",
        directory + "/" + name + ".crt");
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "sslmode=disable, none",
    "sslmode=require, TLSv1.3",
    "sslmode=require&sslrootcert=DIR/server.crt, TLSv1.3",
    "sslmode=verify-full&sslrootcert=DIR/server.crt, TLSv1.3",
    "sslrootcert=DIR/server.crt, TLSv1.3",
    "ssl_max_protocol_version=TLSv1.2, TLSv1.2",
    "ssl_min_protocol_version=TLSv1.3&sslsni=0, TLSv1.3",
    "channel_binding=require&require_auth=scram-sha-256, TLSv1.3",
    "hostaddr=127.0.0.1&host=db.invalid&sslmode=verify-ca&sslrootcert=DIR/server.crt, TLSv1.3"
  })
  void negotiatesTheRequestedProtocol(String query, String expectedVersion) throws SQLException {
    assertThat(queryTlsVersion(buildUrl(query))).isEqualTo(expectedVersion);
  }

  @ParameterizedTest
  @CsvSource({
    "sslmode=require&sslrootcert=DIR/client.crt, TLS could not",
    "ssl=true&sslrootcert=DIR/client.crt, TLS could not",
    "sslrootcert=DIR/client.crt, TLS could not",
    "sslmode=require&sslrootcert=DIR/client.crt&sslsni=0, TLS could not",
    "sslmode=require&sslrootcert=DIR/missing.crt, missing.crt",
    "sslmode=verify-full&sslrootcert=DIR/server.crt&host=127.0.0.1, could not be verified",
    "sslmode=verify-full&sslrootcert=DIR/server.crt&host=127.0.0.1&sslsni=0, could not be verified",
    "sslrootcert=system, TLS could not",
    "sslrootcert=system&ssl_min_protocol_version=TLSv1.3, TLS could not",
    "sslaccept=strict, TLS could not",
    "ssl_min_protocol_version=TLSv1.3&ssl_max_protocol_version=TLSv1.2, TLS could not",
    "channel_binding=require&sslmode=disable, Channel Binding",
    "channel_binding=require&user=postgres, binding",
    "require_auth=scram-sha-256&user=postgres, requireAuth",
    "require_auth=md5, requireAuth"
  })
  void rejectsAServerThatFailsARequestedCheck(String query, String expectedMessagePart) {
    assertLoginFails(buildUrl(query), expectedMessagePart);
    assertLoginFails("jdbc:" + buildUrl(query), expectedMessagePart);
  }

  @Test
  void verifiesAgainstTheVariableAndTheDefaultRootCertificate() throws Exception {
    copyToHome("client.crt", "root.crt");
    assertLoginFails(buildUrl("sslmode=require"), "TLS could not");
    env.put("PGSSLROOTCERT", directory + "/server.crt");
    assertThat(queryTlsVersion(buildUrl("sslmode=require"))).isEqualTo("TLSv1.3");
  }

  @Test
  void sendsTheDefaultClientCertificateUnlessDisabled() throws Exception {
    assertLoginFails(buildUrl("user=holder&sslmode=require"), "client certificate");
    env.putAll(
        Map.of("PGSSLCERT", directory + "/client.crt", "PGSSLKEY", directory + "/client.key"));
    assertThat(queryTlsVersion(buildUrl("user=holder"))).isEqualTo("TLSv1.3");
    env.clear();
    copyToHome("client.crt", "postgresql.crt");
    copyToHome("client.key", "postgresql.key");
    assertThat(queryTlsVersion(buildUrl("user=holder"))).isEqualTo("TLSv1.3");
    assertLoginFails(
        buildUrl("user=holder&sslmode=require&sslcertmode=disable"), "client certificate");
  }

  /// As Prisma, Supabase, Neon, Doctrine, Rails, SQLAlchemy, pgx and node-postgres print them.
  @ParameterizedTest
  @ValueSource(
      strings = {
        "DATABASE_URL=\"postgresql://%s?pgbouncer=true&connection_limit=1\"",
        "postgresql://%s?schema=public&pool_timeout=0&sslaccept=accept_invalid_certs",
        "postgres://%s?sslmode=require&supa=base-pooler.x",
        "psql 'postgresql://%s?sslmode=require&channel_binding=require'",
        "pgsql://%s?serverVersion=18&charset=utf8",
        "postgres://%s?pool=5&encoding=unicode&prepared_statements=false",
        "postgresql+asyncpg://%s?ssl=require&prepared_statement_cache_size=0",
        "postgres://%s?pool_max_conns=10&search_path=public",
        "postgres://%s?sslmode=no-verify&uselibpqcompat=true"
      })
  void connectsWithUrlsFromProvidersAndOrms(String template) throws SQLException {
    String location = "app:" + PASSWORD + "@localhost:" + port + "/postgres";
    assertThat(queryTlsVersion(template.replace("%s", location))).isEqualTo("TLSv1.3");
  }

  @Test
  void failsOverWithThePasswordFileAndHostaddr() throws Exception {
    try (Socket boundButNotListening = new Socket()) {
      boundButNotListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String url =
          "postgresql://app@a.invalid:%s,b.invalid:%s/postgres"
              .formatted(boundButNotListening.getLocalPort(), port);
      env.put("PGHOSTADDR", "127.0.0.1,127.0.0.1");
      Path passwordFile = home.resolve(".pgpass");
      Files.writeString(passwordFile, "a.invalid:*:*:app:zq9\nb.invalid:*:*:app:zq9\n");
      assertThat(queryTlsVersion(url)).isEqualTo("TLSv1.3");
      Files.writeString(passwordFile, "a.invalid:*:*:app:zq9\n");
      assertLoginFails(url, "same password for every host");
    }
  }

  private void copyToHome(String source, String target) throws IOException {
    Path tlsDirectory = Files.createDirectories(home.resolve(".postgresql"));
    Files.copy(
        directory.resolve(source),
        tlsDirectory.resolve(target),
        StandardCopyOption.COPY_ATTRIBUTES);
  }

  private static String buildUrl(String query) {
    return "postgresql://app:%s@localhost:%s/postgres?%s"
        .formatted(PASSWORD, port, query.replace("DIR", directory.toString()));
  }

  private String queryTlsVersion(String url) throws SQLException {
    env.put("HOME", home.toString());
    String query = "SELECT coalesce(version, 'none') FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
    try (Connection connection = ConnectionFactory.of(DatabaseUrl.parse(url, env)).open();
        ResultSet row = connection.createStatement().executeQuery(query)) {
      row.next();
      return row.getString(1);
    }
  }

  private void assertLoginFails(String url, String expectedMessagePart) {
    Throwable failure = catchThrowable(() -> queryTlsVersion(url));
    assertThat(failure)
        .isInstanceOf(DBOSException.class)
        .hasMessageStartingWith("Cannot connect")
        .hasMessageContaining(expectedMessagePart);
    StringWriter stackTrace = new StringWriter();
    failure.printStackTrace(new PrintWriter(stackTrace));
    assertThat(stackTrace.toString()).doesNotContain(PASSWORD);
  }
}
