package org.dbos4j.tests.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.util.List;
import java.util.Set;
import org.dbos4j.DBOSClient;
import org.dbos4j.DBOSException;
import org.dbos4j.Durable;
import org.dbos4j.StepOptions;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It counts threads")
class ThreadLeakTest extends TestCluster {
  static class Flows {
    private final EventLog eventLog;

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Workflow
    void runJob(String name) {
      Durable.step(
          "job", StepOptions.defaults().timeout(LONG_DURATION), () -> eventLog.record(name));
    }
  }

  @Test
  void closeAndFailedLaunchLeakNoThread() {
    Set<Thread> initialThreads = Thread.getAllStackTraces().keySet();
    assertThatThrownBy(() -> launch(Flows.class, newConfig().listenQueues(List.of("unknown"))))
        .isInstanceOf(DBOSException.class);
    eventLog.blockAt("blocked");
    var node = launch(Flows.class);
    DBOSClient client = openClient();
    client.enqueue("work", "Flows.runJob", Void.class, "quick").resultAsync().join();
    node.dbos().start(() -> node.flows().runJob("blocked"));
    eventLog.waitForEvent("blocked");
    List<Thread> libraryThreads = findLibraryThreadsNotIn(initialThreads);
    assertThat(libraryThreads)
        .as("a non-daemon thread keeps the JVM alive")
        .anyMatch(thread -> !thread.isDaemon());

    client.close();
    node.stop();
    // An idle worker would end by itself after 30 seconds.
    assertThat(libraryThreads)
        .allSatisfy(thread -> {
          thread.join(20_000);
          assertThat(thread.isAlive()).isFalse();
        });
    waitUntil(
        "all library threads have terminated",
        () -> findLibraryThreadsNotIn(initialThreads).isEmpty());
  }

  private static List<Thread> findLibraryThreadsNotIn(Set<Thread> initialThreads) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread ->
            !initialThreads.contains(thread) && thread.getName().matches("(dbos|Hikari).*"))
        .toList();
  }
}
