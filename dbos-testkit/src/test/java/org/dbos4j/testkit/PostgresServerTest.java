package org.dbos4j.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.dbos4j.ClientConfig;
import org.junit.jupiter.api.Test;

class PostgresServerTest {
  @Test
  void embeddedServerIsDurableAppliesSettingsAndCleansUp() throws Exception {
    String prefix = "it's $HOME \\ ";
    Path dataDirectory;
    ProcessHandle postmaster;
    try (var server =
        PostgresServer.embedded(Map.of("log_line_prefix", prefix, "Max_Connections", "50"))) {
      assertThat(querySetting(server, "fsync")).isEqualTo("on");
      assertThat(querySetting(server, "synchronous_commit")).isEqualTo("on");
      assertThat(querySetting(server, "max_connections")).isEqualTo("50");
      assertThat(querySetting(server, "log_line_prefix")).isEqualTo(prefix);
      dataDirectory = Path.of(querySetting(server, "data_directory"));
      postmaster = ProcessHandle.of(readPostmasterPid(dataDirectory)).orElseThrow();

      PostgresServer.fromSetting(server.url()).close();
      assertThat(querySetting(server, "fsync")).isEqualTo("on");
    }
    assertThat(dataDirectory).doesNotExist();
    postmaster.onExit().get();
  }

  @Test
  void unclosedServerStopsWhenJvmExits() throws Exception {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                UnclosedServerMain.class.getName())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    List<String> lines = child.inputReader(UTF_8).lines().toList();
    assertThat(child.waitFor()).isZero();
    assertThat(Path.of(lines.getFirst())).doesNotExist();
    ProcessHandle.of(Long.parseLong(lines.get(1)))
        .ifPresent(postmaster -> postmaster.onExit().join());
  }

  static final class UnclosedServerMain {
    public static void main(String[] args) throws Exception {
      Path dataDirectory = Path.of(querySetting(PostgresServer.embedded(), "data_directory"));
      System.out.println(dataDirectory);
      System.out.println(readPostmasterPid(dataDirectory));
    }

    private UnclosedServerMain() {}
  }

  @Test
  void invalidSettingsAreRejected() {
    assertThatThrownBy(() -> PostgresServer.fromSetting("docker"))
        .hasMessageContaining("embedded, container or a URL");
    assertThatThrownBy(() -> PostgresServer.embedded(Map.of("fsync", "on off")))
        .hasMessageContaining("fsync");
  }

  private static long readPostmasterPid(Path dataDirectory) throws Exception {
    return Long.parseLong(Files.readAllLines(dataDirectory.resolve("postmaster.pid")).getFirst());
  }

  private static String querySetting(PostgresServer server, String setting) throws SQLException {
    try (Connection connection = ClientConfig.of(server.url()).connect();
        ResultSet row = connection.createStatement().executeQuery("SHOW " + setting)) {
      row.next();
      return row.getString(1);
    }
  }
}
