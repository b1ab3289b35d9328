package org.dbos4j.bench.comparison;

import module java.base;

import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.BenchmarkOptions;
import org.dbos4j.bench.harness.WorkerProcess;
import org.dbos4j.bench.targets.Library;

/// The processes of the libraries under test. They are reused between rounds to stay warm, with no
/// connection open.
final class ProcessPool implements AutoCloseable {
  private record Key(Library library, String role, List<String> jvmFlags) {}

  private final BenchmarkOptions options;
  private final BenchmarkDatabase database;
  private final Map<Key, WorkerProcess> started = new HashMap<>();
  private final Set<WorkerProcess> inRound = new HashSet<>();

  ProcessPool(BenchmarkOptions options, BenchmarkDatabase database) {
    this.options = options;
    this.database = database;
  }

  WorkerProcess getOrStart(Library library, String role, List<String> jvmFlags)
      throws IOException, InterruptedException {
    Key key = new Key(library, role, jvmFlags);
    WorkerProcess process = started.get(key);
    if (process == null) {
      process = library.start(options, database, jvmFlags.toArray(String[]::new));
      started.put(key, process);
    }
    inRound.add(process);
    return process;
  }

  void endRound() throws IOException {
    for (WorkerProcess process : inRound) {
      process.sendCommand("close");
    }
    inRound.clear();
  }

  @Override
  public void close() throws IOException {
    for (WorkerProcess process : started.values()) {
      process.close();
    }
  }
}
