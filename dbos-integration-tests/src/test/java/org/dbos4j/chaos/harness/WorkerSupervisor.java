package org.dbos4j.chaos.harness;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.dbos4j.chaos.support.FaultInjectingProxy;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.Commands;

/// Keeps one [WorkerMain] running, and kills, freezes or restarts it on request.
final class WorkerSupervisor implements AutoCloseable {
  private final String name;
  private final FaultInjectingProxy proxy;
  private final Path directory;
  private int version;
  private int launchCount;
  private volatile ChildProcess jvm;

  WorkerSupervisor(String name, int version, FaultInjectingProxy proxy, Path directory) {
    this.name = name;
    this.version = version;
    this.proxy = proxy;
    this.directory = directory;
    spawn();
  }

  private void spawn() {
    jvm =
        ChildProcess.start(
            Commands.buildJavaCommand(
                List.of("-Xmx256m"), WorkerMain.class, proxy.url(), name, version, directory),
            directory.resolve(name + "-" + ++launchCount + ".log"));
  }

  void awaitReady() {
    jvm.waitForOutput(WorkerMain.READY);
  }

  void kill() {
    jvm.close();
    spawn();
    awaitReady();
  }

  void restart() {
    shutDown();
    spawn();
    awaitReady();
  }

  /// Switches between versions 1 and 2.
  void changeVersion() {
    version = 3 - version;
    restart();
  }

  void freeze(Duration duration) throws Exception {
    jvm.suspend();
    Thread.sleep(duration.toMillis());
    jvm.resume();
  }

  void shutDown() {
    jvm.shutDown();
  }

  @Override
  public void close() {
    jvm.close();
  }
}
