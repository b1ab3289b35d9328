package org.dbos4j.tests.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

/// Memory use is bounded, regardless of the number of enqueued workflows.
class BacklogTest extends TestCluster {
  static class Flows {
    private final EventLog eventLog;

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Workflow
    String runJob(String name) {
      Durable.step("job", () -> eventLog.record(name));
      return name;
    }
  }

  @Test
  void largeQueueNeitherExhaustsSmallHeapNorDelaysOtherQueue() {
    var producer = launch(Flows.class, newConfig().listenQueues(List.of()));
    ChildProcess child = startWorker(Flows.class, "bulk");
    for (int batch = 0; batch < 20; batch++) {
      producer.workQueue().enqueueAll(range(5_000), n -> producer.flows().runJob("bulk"));
    }
    child.output().waitForEvents("bulk", 50);

    assertThat(producer.otherQueue().enqueue(() -> producer.flows().runJob("urgent")).result())
        .isEqualTo("urgent");
    assertThat(producer.workQueue().depth())
        .as("at most 100 are loaded")
        .isBetween(99_900L, 99_950L);
  }

  @Test
  void producerFasterThanDatabaseGetsBackpressure() throws InterruptedException {
    var node = launch(Flows.class, newConfig().listenQueues(List.of()));
    List<CompletableFuture<?>> enqueueFutures = Collections.synchronizedList(new ArrayList<>());
    Thread producer =
        new Thread(() ->
            range(25_000)
                .forEach(n ->
                    enqueueFutures.add(
                        node.workQueue().enqueueAsync(() -> node.flows().runJob("x")))));
    assertThat(node.flows().runJob("warm")).isEqualTo("warm");
    sql.execute("BEGIN; LOCK workflow IN SHARE MODE");
    producer.start();
    waitUntil("the enqueue buffer is full", () -> enqueueFutures.size() > 10_000);
    producer.join(300);

    assertThat(enqueueFutures.size()).isLessThan(25_000);
    sql.execute("COMMIT");
    producer.join();
    enqueueFutures.forEach(CompletableFuture::join);
    assertThat(node.workQueue().depth()).isEqualTo(25_000);
  }
}
