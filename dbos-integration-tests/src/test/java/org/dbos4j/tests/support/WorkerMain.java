package org.dbos4j.tests.support;

import java.time.Duration;
import java.util.Arrays;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.QueueLimits;

/// The main class of [TestCluster#startWorker]. It prints each event that its workflows record, and
/// passes each line of its input to [EventLog#release].
public final class WorkerMain {
  public static final int CRASH_EXIT_STATUS = 42;

  private static volatile boolean isWorkerJvm;

  private WorkerMain() {}

  /// Takes the URL, the schema, the workflow class, the executor ID, the lease duration and the
  /// concurrency of the queue `work`, followed by any prefixes for [EventLog#blockAt].
  public static void main(String[] args) throws ClassNotFoundException {
    isWorkerJvm = true;
    EventLog eventLog = new EventLog(System.out::println);
    ChildProcess.readParentInput(eventLog::release);
    Arrays.stream(args).skip(6).forEach(eventLog::blockAt);
    DBOS dbos =
        new DBOS(
            Config.builder(TestCluster.APP_NAME)
                .databaseUrl(args[0])
                .schema(args[1])
                .appVersion("test")
                .executorId(args[3])
                .leaseDuration(Duration.parse(args[4]))
                .maxConnections(3)
                .shutdownTimeout(Duration.ZERO)
                .maxLoadedWorkflows(100)
                .build());
    Integer concurrency = args[5].equals("null") ? null : Integer.valueOf(args[5]);
    Node.register(
        dbos, Class.forName(args[2]), eventLog, QueueLimits.NONE.concurrency(concurrency));
    dbos.launch();
  }

  public static boolean isWorkerJvm() {
    return isWorkerJvm;
  }

  /// Halts the worker JVM without running shutdown hooks.
  public static void crashJvm() {
    if (!isWorkerJvm) {
      throw new AssertionError("crashJvm was called in the JVM of the tests");
    }
    Runtime.getRuntime().halt(CRASH_EXIT_STATUS);
  }
}
