package org.dbos4j.chaos.support;

import static org.dbos4j.tests.support.Await.waitUntil;

import java.nio.file.Files;
import java.nio.file.Path;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.Commands;

/// PgBouncer in transaction mode, which assigns its server connections round-robin.
public final class PgBouncer implements AutoCloseable {
  private final int port = TempResources.findFreePort();
  private final ChildProcess process;

  public PgBouncer(PostgresCluster cluster) throws Exception {
    String program = Commands.findProgramOrSkipTest("pgbouncer");
    Path directory = TempResources.createDirectory("pgbouncer");
    Path settings =
        Files.writeString(
            directory.resolve("pgbouncer.ini"),
            """
            [databases]
            * = host=127.0.0.1 port=%s user=postgres
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %s
            unix_socket_dir =
            auth_type = any
            pool_mode = transaction
            server_round_robin = 1
            max_client_conn = 300
            default_pool_size = 40
            ignore_startup_parameters = extra_float_digits
            """
                .formatted(cluster.port(), port));
    process =
        ChildProcess.start(
            Commands.buildUnprivilegedCommand(program, settings.toString()),
            directory.resolve("pgbouncer.log"));
    waitUntil("PgBouncer is up; see " + directory, () -> PostgresCluster.acceptsConnections(url()));
  }

  public String url() {
    return PostgresCluster.buildUrl(port);
  }

  @Override
  public void close() {
    process.close();
  }
}
