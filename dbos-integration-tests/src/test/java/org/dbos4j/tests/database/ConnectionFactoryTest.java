package org.dbos4j.tests.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import javax.sql.DataSource;
import org.dbos4j.ClientConfig;
import org.dbos4j.DBOSException;
import org.dbos4j.internal.jdbc.connect.ConnectionFactory;
import org.dbos4j.testkit.PostgresServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

/// Runs on a server of its own, since it needs passwords, roles and databases.
class ConnectionFactoryTest {
  private static final String PASSWORD = "zq9@/#%é";

  private static PostgresServer server;
  private static String address;

  @BeforeAll
  static void startServer(@TempDir Path directory) throws Exception {
    Path hbaFile =
        Files.writeString(
            directory.resolve("pg_hba.conf"),
            "host all postgres all trust\nhost all owner,guest all scram-sha-256\n");
    server = PostgresServer.embedded(Map.of("hba_file", hbaFile.toString(), "fsync", "off"));
    address = "127.0.0.1:" + queryString(ConnectionFactory.of(server.url(), null), "SHOW port");
    executeSql("CREATE ROLE owner LOGIN CREATEDB PASSWORD '" + PASSWORD + "'");
    executeSql("CREATE ROLE guest LOGIN PASSWORD '" + PASSWORD + "'");
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @Test
  void logsInWithUnescapedPasswordAndAppliesParameters() throws SQLException {
    ConnectionFactory connector = createConnector("guest", "postgres?options=-c%20work_mem%3D7MB");
    connector.checkDatabase(false);
    assertThat(connector.isPooledByUser()).isFalse();
    assertThat(queryString(connector, "SHOW work_mem")).isEqualTo("7MB");
    assertThat(queryString(connector, "SHOW application_name")).isEqualTo("dbos4j");
    try (Connection connection = connector.open()) {
      assertThat(connection.getNetworkTimeout()).as("the login timeout is cleared").isZero();
    }
  }

  @Test
  void sixteenConcurrentCallersCreateOneDatabase() throws Exception {
    String name = "it's \"a\"; {fn x} ?/é";
    CyclicBarrier barrier = new CyclicBarrier(16);
    Callable<String> start =
        () -> {
          ConnectionFactory connector =
              createConnector("owner", URLEncoder.encode(name, UTF_8).replace("+", "%20"));
          barrier.await();
          connector.checkDatabase(true);
          return queryString(connector, "SELECT current_database()");
        };
    ExecutorService threads = Executors.newFixedThreadPool(16);
    try {
      for (Future<String> database : threads.invokeAll(Collections.nCopies(16, start))) {
        assertThat(database.get()).isEqualTo(name);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void serverRejectionsReportTheirCause() {
    assertCheckFails(
        ConnectionFactory.of("postgres://guest:zq9@" + address + "/postgres", null),
        "password is wrong");
    assertCheckFails(
        ConnectionFactory.of("postgres://guest@" + address + "/postgres", null),
        "requires a password");
    assertCheckFails(createConnector("unlisted", "postgres"), "pg_hba.conf");
    assertCheckFails(createConnector("guest", "postgres?sslmode=require"), "TLS");
    assertCheckFails(
        createConnector("guest", "missing"),
        "Cannot create the missing database",
        "lacks a privilege");
    assertThatThrownBy(() -> createConnector("owner", "missing").checkDatabase(false))
        .hasMessageContaining("the database does not exist; create it");
  }

  @Test
  void unreachableHostIsReportedOrSkipped() throws Exception {
    try (Socket boundButNotListening = new Socket()) {
      boundButNotListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String unreachableUrl =
          "postgres://guest:" + PASSWORD + "@127.0.0.1:" + boundButNotListening.getLocalPort();
      assertCheckFails(ConnectionFactory.of(unreachableUrl + "/postgres", null), "unreachable");
      assertThat(
              queryString(
                  ConnectionFactory.of(unreachableUrl + "," + address + "/postgres", null),
                  "SELECT user"))
          .isEqualTo("guest");
    }
  }

  @Test
  void unresponsiveServerTimesOut() throws Exception {
    try (ServerSocket unresponsiveServer =
        new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String url =
          "postgres://guest:zq9@127.0.0.1:%s/d?sslmode=disable&connect_timeout=1"
              .formatted(unresponsiveServer.getLocalPort());
      assertCheckFails(ConnectionFactory.of(url, null), "did not answer in time");
    }
  }

  @Test
  void encodingOtherThanUtf8IsRejected() throws SQLException {
    executeSql("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'");
    assertCheckFails(createConnector("guest", "latin"), "LATIN1", "UTF8");
  }

  @Test
  void unsupportedServerVersionIsRejected() {
    DatabaseMetaData oldServerMetadata =
        createProxy(
            DatabaseMetaData.class,
            (_, method, _) ->
                method.getName().equals("getDatabaseMajorVersion") ? (Object) 13 : "PostgreSQL");
    Connection connection = createProxy(Connection.class, (_, _, _) -> oldServerMetadata);
    assertCheckFails(
        ConnectionFactory.of(null, createProxy(DataSource.class, (_, _, _) -> connection)),
        "PostgreSQL 13",
        "14 or later");
  }

  @Test
  void userDataSourceIsUsedUnchanged() {
    PGSimpleDataSource userDataSource = new PGSimpleDataSource();
    userDataSource.setUrl(server.url());
    ConnectionFactory connector = ConnectionFactory.of(null, userDataSource);
    connector.checkDatabase(true);
    assertThat(connector.getDataSource()).isSameAs(userDataSource);
    assertThat(connector.isPooledByUser()).isTrue();
    userDataSource.setDatabaseName("missing");
    assertCheckFails(connector, "the database does not exist");
  }

  @Test
  void dataSourceExceptionIsTranslatedAndRedacted() {
    Exception thrown =
        new IllegalStateException(
            "No driver for jdbc:x://u:zq9@h",
            new SQLException("password=zq9", new UnknownHostException("h")));
    assertCheckFails(
        ConnectionFactory.of(
            null,
            createProxy(
                DataSource.class,
                (_, _, _) -> {
                  throw thrown;
                })),
        "host is unknown");
  }

  @Test
  void missingDatabaseSettingIsReported() {
    // A method reference from another package must link, though the builder's base is not public.
    Function<String, ClientConfig.Builder> schema = ClientConfig.builder()::schema;
    assertThatThrownBy(schema.apply("s").build()::connect)
        .hasMessageContainingAll("databaseUrl", "dataSource", "DBOS_SYSTEM_DATABASE_URL");
  }

  private static void assertCheckFails(
      ConnectionFactory connector, String... expectedMessageParts) {
    Throwable failure = catchThrowable(() -> connector.checkDatabase(true));
    assertThat(failure)
        .isInstanceOf(DBOSException.class)
        .hasMessageContainingAll(expectedMessageParts);
    StringWriter stackTrace = new StringWriter();
    failure.printStackTrace(new PrintWriter(stackTrace));
    assertThat(stackTrace.toString()).doesNotContain("zq9");
  }

  private static ConnectionFactory createConnector(String user, String database) {
    return ConnectionFactory.of(
        "postgresql://" + user + ":" + PASSWORD + "@" + address + "/" + database, null);
  }

  private static <T> T createProxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            ConnectionFactoryTest.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static void executeSql(String sql) throws SQLException {
    try (Connection connection = ConnectionFactory.of(server.url(), null).open()) {
      connection.createStatement().execute(sql);
    }
  }

  private static String queryString(ConnectionFactory connector, String sql) throws SQLException {
    try (Connection connection = connector.getDataSource().getConnection();
        ResultSet row = connection.createStatement().executeQuery(sql)) {
      row.next();
      return row.getString(1);
    }
  }
}
