package org.dbos4j.chaos.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.dbos4j.chaos.support.FaultInjectingProxy;
import org.dbos4j.chaos.support.PostgresCluster;

/// Injects faults. They may overlap, except that each process has at most one at a time.
final class FaultInjector implements AutoCloseable {
  private interface FaultAction {
    void run() throws Exception;
  }

  private static final Pattern WRITE = Pattern.compile("INSERT INTO|DELETE FROM|UPDATE \\S+task");

  private final PostgresCluster cluster;
  private final List<WorkerSupervisor> workers;
  private final List<FaultInjectingProxy> proxies;
  private final Random random;
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Map<Object, Future<?>> inProgress = new HashMap<>();

  FaultInjector(
      PostgresCluster cluster,
      List<WorkerSupervisor> workers,
      List<FaultInjectingProxy> proxies,
      long seed) {
    this.cluster = cluster;
    this.workers = workers;
    this.proxies = proxies;
    random = new Random(seed);
  }

  void inject(Fault fault) throws Exception {
    WorkerSupervisor worker = workers.get(random.nextInt(workers.size()));
    FaultInjectingProxy proxy = proxies.get(random.nextInt(proxies.size()));
    Duration freezeDuration = Duration.ofMillis(random.nextInt(1500, 2500));
    // Ranges from less than the lease to more than the heartbeat timeout, and occasionally exceeds
    // the write timeout.
    Duration stallDuration =
        Duration.ofMillis(random.nextInt(20) == 0 ? 11_000 : random.nextInt(300, 3500));
    switch (fault) {
      case KILL -> startFault(worker, worker::kill);
      case FREEZE -> startFault(worker, () -> worker.freeze(freezeDuration));
      case RESTART -> startFault(worker, worker::restart);
      // The other two workers keep one version each running, for the workflows pinned to it.
      case VERSION_CHANGE -> startFault(workers.get(2), workers.get(2)::changeVersion);
      case POSTGRES_CRASH -> startFault(cluster, this::crashPostgres);
      case TERMINATED_BACKENDS -> startFault(cluster, this::terminateBackends);
      case CLOSED_CONNECTIONS -> proxy.closeConnections();
      case LOST_COMMIT_REPLIES -> dropCommitReplies(proxy);
      case STALL -> proxy.stall(stallDuration);
    }
  }

  private void crashPostgres() throws Exception {
    cluster.crash();
    cluster.restart();
  }

  private void terminateBackends() throws Exception {
    cluster.query(
        """
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()
          AND (state <> 'idle' OR pid % 2 = 0)
        """);
  }

  private static void dropCommitReplies(FaultInjectingProxy proxy) {
    AtomicInteger remainingCount = new AtomicInteger(4);
    proxy.dropCommitReplies(statements ->
        remainingCount.get() > 0
            && statements.stream().anyMatch(WRITE.asPredicate())
            && remainingCount.getAndDecrement() > 0);
  }

  private void startFault(Object target, FaultAction action) throws Exception {
    Future<?> previous = inProgress.get(target);
    if (previous != null) {
      previous.get();
    }
    inProgress.put(
        target,
        threads.submit(() -> {
          action.run();
          return null;
        }));
  }

  void awaitAll() throws Exception {
    for (Future<?> action : new ArrayList<>(inProgress.values())) {
      action.get();
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
