package org.dbos4j.bench.targets;

import java.util.Objects;
import org.dbos4j.ClientConfig;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSClient;
import org.dbos4j.Queue;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.bench.harness.AsyncCalls;
import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.jspecify.annotations.Nullable;

/// dbos4j with default settings. The queue is paused until [#startWorkers].
public final class Dbos4jTarget implements BenchmarkTarget {
  public static final String QUEUE = "work";

  public static final String APP = "bench";

  private final ClientConfig clientConfig;
  private final JobCounters counters;
  private final DBOS dbos;
  private final ComparisonWorkflows comparisonWorkflows;
  private @Nullable Queue queue;
  private @Nullable DBOSClient client;

  Dbos4jTarget(String url, String schema, JobCounters counters) {
    this.counters = counters;
    clientConfig = createClientConfig(url, schema);
    dbos = new DBOS(createConfig(url, schema).build());
    comparisonWorkflows = dbos.register(ComparisonWorkflows.class, counters);
  }

  public static Config.Builder createConfig(String url, String schema) {
    return Config.builder(APP).appVersion("1").databaseUrl(url).schema(schema);
  }

  public static DBOSClient connectClient(BenchmarkDatabase database) {
    return new DBOSClient(createClientConfig(database.url(), database.schema()));
  }

  private static ClientConfig createClientConfig(String url, String schema) {
    return ClientConfig.builder().appName(APP).databaseUrl(url).schema(schema).build();
  }

  @Override
  public void open(int concurrency) {
    Queue.Builder builder = dbos.queue(QUEUE);
    queue = (concurrency == 0 ? builder : builder.concurrency(concurrency)).register();
    dbos.launch();
    queue().pause();
  }

  @Override
  public void connect() {
    client = new DBOSClient(clientConfig);
  }

  @Override
  public void store(int count) {
    AsyncCalls.submitAll(count, _ -> queue().enqueueAsync(comparisonWorkflows::doNothing));
  }

  @Override
  public void startWorkers() {
    counters.startClockIfNoneUntimed();
    queue().resume();
  }

  @Override
  public void ping(long nanoTime) {
    if (client == null) {
      queue().enqueue(() -> comparisonWorkflows.ping(nanoTime));
    } else {
      client.enqueue(QUEUE, "ComparisonWorkflows.ping", Void.class, nanoTime);
    }
  }

  @Override
  public int runSteps(int count) {
    return comparisonWorkflows.runSteps(count);
  }

  @Override
  public void receiveMessages(String workflowId, int count) {
    dbos.start(() -> comparisonWorkflows.receiveMessages(count), WorkflowOptions.id(workflowId));
  }

  @Override
  public void send(String workflowId, long nanoTime) {
    Objects.requireNonNull(client).send(workflowId, ComparisonWorkflows.TOPIC, nanoTime);
  }

  @Override
  public void suspendWorkflows(int count) throws InterruptedException {
    queue().resume();
    AsyncCalls.submitAll(count, _ -> queue().enqueueAsync(comparisonWorkflows::awaitMessage));
    counters.awaitExecutedCount(count);
  }

  private Queue queue() {
    return Objects.requireNonNull(queue);
  }

  @Override
  public void close() {
    if (client != null) {
      client.close();
    }
    dbos.close();
  }
}
