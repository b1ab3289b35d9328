package org.dbos4j.tests.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSException;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Tag("slow")
@Isolated("Sixteen JVMs would starve the heartbeats of other tests")
class ColdStartTest extends TestCluster {
  /// Launches when it reads a line from its parent.
  public static final class Main {
    public static void main(String[] args) {
      DBOS dbos =
          new DBOS(
              Config.builder("cold")
                  .databaseUrl(args[0])
                  .appVersion("1")
                  .maxConnections(2)
                  .build());
      dbos.queue("work").register();
      ChildProcess.readParentInput(_ -> {
        try {
          dbos.launch();
          System.out.println("launch succeeded");
        } catch (DBOSException e) {
          System.out.println("launch failed: " + e);
        }
      });
      System.out.println("ready");
    }

    private Main() {}
  }

  @Test
  void sixteenProcessesLaunchConcurrentlyOnMissingDatabase() {
    String url = database.url().replaceFirst("/[^/?]+(\\?|$)", "/" + database.schema() + "$1");
    closeAfterTest(
        () -> sql.execute("DROP DATABASE IF EXISTS " + database.schema() + " WITH (FORCE)"));
    List<ChildProcess> children =
        range(16).stream()
            .map(n -> closeAfterTest(ChildProcess.startJvm(Main.class, List.of(url))))
            .toList();
    children.forEach(child -> child.output().waitForEvent("ready"));
    children.forEach(child -> child.sendLine("go"));

    for (ChildProcess child : children) {
      child.output().waitForEvent("launch");
      assertThat(child.output().getEvents()).containsExactly("ready", "launch succeeded");
    }
    assertThat(sql.queryStrings("SELECT datname FROM pg_database")).contains(database.schema());
  }
}
