package org.dbos4j.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.chaos.support.PostgresCluster;

/// Callers that continuously enqueue and await workflows, and record the results that they receive.
final class LoadGenerator implements AutoCloseable {
  private final Map<String, String> results = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final List<Future<Boolean>> callers;
  private volatile boolean stopped;

  LoadGenerator(JobApplication jobs) {
    callers =
        Stream.generate(() -> threads.submit(() -> enqueueUntilStopped(jobs))).limit(4).toList();
  }

  private boolean enqueueUntilStopped(JobApplication jobs) {
    while (!stopped) {
      WorkflowHandle<Long> handle = jobs.queue.enqueue(jobs::drawRandom);
      results.put(handle.id(), handle.result().toString());
    }
    return true;
  }

  void awaitMoreResults(int count) {
    int expectedCount = results.size() + count;
    waitUntil(
        count + " more workflows finish",
        () -> results.size() >= expectedCount || callers.stream().anyMatch(Future::isDone));
  }

  /// Asserts that workflows still finish, that no call has failed, and that `cluster` has stored
  /// every result.
  void assertNothingLost(PostgresCluster cluster) throws Exception {
    awaitMoreResults(20);
    stopped = true;
    for (Future<Boolean> caller : callers) {
      caller.get();
    }
    assertThat(readStoredResults(cluster)).containsAllEntriesOf(results);
  }

  private static Map<String, String> readStoredResults(PostgresCluster cluster)
      throws SQLException {
    Map<String, String> stored = new HashMap<>();
    cluster
        .query("SELECT workflow_id, value FROM dbos.workflow JOIN dbos.outcome USING (id)")
        .forEach(row -> stored.put(row.get(0), row.get(1)));
    return stored;
  }

  @Override
  public void close() {
    stopped = true;
    threads.shutdownNow();
  }
}
