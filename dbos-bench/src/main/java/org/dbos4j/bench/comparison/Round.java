package org.dbos4j.bench.comparison;

import java.io.IOException;
import java.util.List;
import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.BenchmarkOptions;
import org.dbos4j.bench.harness.WorkerProcess;
import org.dbos4j.bench.targets.Library;

/// One execution of a task by one library, on empty tables.
record Round(
    Library library,
    int count,
    boolean isWarmUp,
    BenchmarkOptions options,
    BenchmarkDatabase database,
    ProcessPool processes) {

  /// Returns the process that executes the jobs, after it has created its tables.
  WorkerProcess open(int concurrency, String... jvmFlags) throws IOException, InterruptedException {
    WorkerProcess worker = processes.getOrStart(library, "worker", List.of(jvmFlags));
    worker.sendCommand("open", concurrency);
    return worker;
  }

  /// Returns a second process, which only enqueues jobs.
  WorkerProcess connect() throws IOException, InterruptedException {
    WorkerProcess producer = processes.getOrStart(library, "producer", List.of());
    producer.sendCommand("connect");
    return producer;
  }

  void checkFinished(long workflowCount, long stepCount) throws Exception {
    library.checkFinished(database, workflowCount, stepCount);
  }
}
