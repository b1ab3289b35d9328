package org.dbos4j.tests.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.Await;
import org.dbos4j.tests.support.BaseFlows;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.Commands;
import org.dbos4j.tests.support.TestCluster;
import org.dbos4j.tests.support.WorkerMain;
import org.junit.jupiter.api.Test;

class HeapExhaustionTest extends TestCluster {
  static class Flows extends BaseFlows {
    private static volatile Object[] retained;

    /// Returns the names of the library's platform threads.
    @Workflow
    String listThreads() {
      return Durable.step(
          "list",
          String.class,
          () ->
              Thread.getAllStackTraces().keySet().stream()
                  .map(Thread::getName)
                  .filter(name -> name.startsWith("dbos-") && !name.equals("dbos-pool"))
                  .sorted()
                  .toList()
                  .toString());
    }

    @Workflow
    void fillHeap() {
      Durable.step("fill", Flows::keepHeapFull);
    }

    /// Takes each byte that is freed, for long enough that every periodic task runs.
    private static void keepHeapFull() {
      long endNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(3);
      for (int size = 1 << 20; System.nanoTime() - endNanos < 0; ) {
        try {
          Object[] next = new Object[size];
          next[0] = retained;
          retained = next;
        } catch (OutOfMemoryError _) {
          size = Math.max(1, size / 16);
        }
      }
      retained = null;
    }
  }

  @Test
  void backgroundThreadsSurviveFullHeap() {
    DBOSClient client = openClient();
    closeAfterTest(
        ChildProcess.start(
            Commands.buildJavaCommand(
                List.of("-Xmx48m"),
                WorkerMain.class,
                database.url(),
                database.schema(),
                Flows.class.getName(),
                "child",
                LONG_DURATION,
                "null")));
    String threadsBefore =
        client.enqueue("work", "Flows.listThreads", String.class).result(Await.TIMEOUT);
    assertThat(threadsBefore).contains("dbos-heartbeat");

    client.enqueue("work", "Flows.fillHeap", Void.class).result(Await.TIMEOUT);

    assertThat(client.enqueue("work", "Flows.listThreads", String.class).result(Await.TIMEOUT))
        .isEqualTo(threadsBefore);
  }
}
