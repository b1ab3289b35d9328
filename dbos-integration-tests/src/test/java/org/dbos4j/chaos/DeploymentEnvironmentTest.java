package org.dbos4j.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dbos4j.DBOS;
import org.dbos4j.chaos.support.PgBouncer;
import org.dbos4j.chaos.support.PostgresCluster;
import org.dbos4j.chaos.support.PostgresClusterExtension;
import org.dbos4j.chaos.support.TempResources;
import org.dbos4j.tests.support.Commands;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Deployments with a connection pooler, a restricted role or TLS.
@ExtendWith(PostgresClusterExtension.class)
class DeploymentEnvironmentTest {
  private final PostgresCluster cluster;

  DeploymentEnvironmentTest(PostgresCluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void noLockRemainsBehindPgBouncerInTransactionMode() throws Exception {
    try (PgBouncer pooler = new PgBouncer(cluster)) {
      WriteScenario.run(PostgresCluster.createConfig(pooler.url()).schema("pooled"));

      String sessions =
          "pg_stat_activity WHERE datname = 'postgres' AND backend_type = 'client backend' AND pid <> pg_backend_pid()";
      waitUntil(
          "all sessions are idle",
          () -> cluster.query("SELECT FROM " + sessions + " AND state <> 'idle'").isEmpty());
      assertThat(cluster.query("SELECT pid FROM " + sessions)).isNotEmpty();
      assertThat(
              cluster.query(
                  "SELECT * FROM pg_locks WHERE pid IN (SELECT pid FROM " + sessions + ")"))
          .isEmpty();
    }
  }

  @Test
  void roleWithoutDdlPrivilegesRunsAfterMigration() throws Exception {
    cluster.query("CREATE ROLE app LOGIN; REVOKE ALL ON DATABASE postgres FROM PUBLIC");
    cluster.query("GRANT CONNECT ON DATABASE postgres TO app");
    String url = cluster.url().replace("user=postgres", "user=app");
    assertThatThrownBy(() -> WriteScenario.run(PostgresCluster.createConfig(url).migrate(false)))
        .hasMessageContaining("DBOS.migrate");

    DBOS.migrate(PostgresCluster.createConfig(cluster.url()).build());
    cluster.query(
        """
        GRANT USAGE ON SCHEMA dbos TO app;
        GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA dbos TO app;
        GRANT USAGE, SELECT ON ALL SEQUENCES IN SCHEMA dbos TO app;
        """);
    WriteScenario.run(PostgresCluster.createConfig(url).migrate(false));
  }

  @Test
  @Tag("slow")
  void tlsAcceptsOnlyTrustedCertificate() throws Exception {
    Path directory = TempResources.createDirectory("tls");
    Path trusted = createCertificate(directory, "server");
    Path untrusted = createCertificate(directory, "untrusted");
    try (PostgresCluster server = PostgresCluster.start()) {
      server.query("ALTER SYSTEM SET ssl = on");
      server.query("ALTER SYSTEM SET ssl_cert_file = '" + trusted + "'");
      server.query("ALTER SYSTEM SET ssl_key_file = '" + trusted + ".key'");
      server.crash();
      server.restart();
      String url = server.url().replace("disable", "verify-full&sslrootcert=");

      WriteScenario.run(PostgresCluster.createConfig(url + trusted));
      assertThatThrownBy(() -> WriteScenario.run(PostgresCluster.createConfig(url + untrusted)))
          .hasMessageContaining("TLS could not be set up");
    }
  }

  private static Path createCertificate(Path directory, String name) throws Exception {
    String path = directory.resolve(name).toString();
    List<String> command =
        new ArrayList<>(List.of(Commands.findProgramOrSkipTest("openssl"), "req", "-x509"));
    command.addAll(List.of("-newkey", "rsa:2048", "-nodes", "-subj", "/CN=" + name));
    command.addAll(List.of("-addext", "subjectAltName=IP:127.0.0.1"));
    command.addAll(List.of("-out", path, "-keyout", path + ".key"));
    Commands.runCommand(command.toArray(String[]::new));
    return Path.of(path);
  }
}
