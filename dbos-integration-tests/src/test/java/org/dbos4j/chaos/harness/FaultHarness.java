package org.dbos4j.chaos.harness;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.dbos4j.DBOS;
import org.dbos4j.chaos.support.FaultInjectingProxy;
import org.dbos4j.chaos.support.PostgresCluster;
import org.dbos4j.chaos.support.TempResources;

/// Runs three workers and a client according to a [RunPlan], and then the [InvariantChecker].
public final class FaultHarness {
  private final RunPlan plan;
  private final Path directory = TempResources.createDirectory("harness");
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private final List<FaultInjectingProxy> proxies = new ArrayList<>();
  private final List<WorkerSupervisor> workers = new ArrayList<>();
  private PostgresCluster cluster;

  private FaultHarness(RunPlan plan) throws Exception {
    this.plan = plan;
  }

  public static RunReport run(RunPlan plan) throws Exception {
    FaultHarness harness = new FaultHarness(plan);
    System.out.printf("Seed %d, with logs in %s%n", plan.seed(), harness.directory);
    try {
      RunReport report = harness.execute();
      System.out.println(report);
      return report;
    } finally {
      for (AutoCloseable resource : harness.resources) {
        resource.close();
      }
    }
  }

  private RunReport execute() throws Exception {
    // With the default delay, the WAL writer would flush most asynchronous commits before a crash.
    cluster = closeOnExit(PostgresCluster.start("wal_writer_delay = 10s"));
    DBOS.migrate(PostgresCluster.createConfig(cluster.url()).build());
    HarnessSchema.create(cluster);
    for (int i = 0; i < 3; i++) {
      workers.add(
          closeOnExit(new WorkerSupervisor("worker" + i, 1 + i % 2, createProxy(), directory)));
    }
    HarnessSchema.createSecondDatabase(cluster);
    EffectLog log = closeOnExit(new EffectLog(directory));
    ClientWorkload workload =
        closeOnExit(new ClientWorkload(createProxy().url(), log, plan.progressTimeout()));
    FaultInjector injector = closeOnExit(new FaultInjector(cluster, workers, proxies, plan.seed()));
    for (WorkerSupervisor worker : workers) {
      worker.awaitReady();
    }
    // Otherwise a run with mutated SQL could lose the queues and the schedule, and never reach the
    // checker.
    cluster.query("CHECKPOINT");

    boolean isProgressing = submitRequests(workload, injector);
    injector.awaitAll();
    if (isProgressing && workload.awaitAll()) {
      awaitRemainingTasks();
    } else {
      log.add(
          EffectLog.Kind.CLIENT_ERROR,
          "No request finished within progressTimeout " + plan.progressTimeout());
    }
    proxies.forEach(proxy -> proxy.dropCommitReplies(_ -> false));
    for (WorkerSupervisor worker : workers) {
      worker.shutDown();
    }
    int lostReplyCount = proxies.stream().mapToInt(FaultInjectingProxy::getLostReplyCount).sum();
    return new InvariantChecker(cluster, directory).check(plan, lostReplyCount);
  }

  /// Faults are spaced by request count, so that on any machine they occur while workflows are
  /// running.
  private boolean submitRequests(ClientWorkload workload, FaultInjector injector) throws Exception {
    Random random = new Random(plan.seed());
    long intervalNanos = plan.minDuration().toNanos() / plan.requestCount();
    long dueNanos = System.nanoTime();
    int faultCount = plan.faults().size();
    int injectedCount = 0;
    for (int requestIndex = 0; requestIndex < plan.requestCount(); requestIndex++) {
      // Catches up after a delay, but by at most one second.
      dueNanos =
          Math.max(dueNanos + intervalNanos, System.nanoTime() - TimeUnit.SECONDS.toNanos(1));
      TimeUnit.NANOSECONDS.sleep(dueNanos - System.nanoTime());
      if (!workload.submit(requestIndex, random.nextLong())) {
        return false;
      }
      if (injectedCount < faultCount
          && requestIndex >= (injectedCount + 1L) * plan.requestCount() / (faultCount + 1)) {
        injector.inject(plan.faults().get(injectedCount++));
      }
    }
    return true;
  }

  /// Some workflows have no caller that awaits them. The checker reports those that never finish.
  private void awaitRemainingTasks() throws Exception {
    long start = System.nanoTime();
    while (cluster.queryLong("SELECT count(*) FROM dbos.task") > 0
        && System.nanoTime() - start < plan.progressTimeout().toNanos()) {
      Thread.sleep(100);
    }
  }

  private FaultInjectingProxy createProxy() throws Exception {
    FaultInjectingProxy proxy = closeOnExit(new FaultInjectingProxy(cluster, plan.sqlRewriter()));
    proxies.add(proxy);
    return proxy;
  }

  private <T extends AutoCloseable> T closeOnExit(T resource) {
    resources.push(resource);
    return resource;
  }
}
