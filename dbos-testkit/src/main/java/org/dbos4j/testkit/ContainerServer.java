package org.dbos4j.testkit;

import java.util.ArrayList;
import java.util.List;
import org.testcontainers.postgresql.PostgreSQLContainer;

/// The only class that needs Testcontainers, which is an optional dependency.
final class ContainerServer {
  private ContainerServer() {}

  static PostgresServer start() {
    List<String> command = new ArrayList<>(List.of("postgres"));
    PostgresServer.DEFAULT_SETTINGS.forEach(
        (name, value) -> command.addAll(List.of("-c", name + "=" + value)));
    PostgreSQLContainer container = new PostgreSQLContainer("postgres:18");
    container
        .withCommand(command.toArray(String[]::new))
        .withUrlParam("user", container.getUsername())
        .withUrlParam("password", container.getPassword())
        .start();
    return new PostgresServer(container.getJdbcUrl(), container::stop);
  }
}
