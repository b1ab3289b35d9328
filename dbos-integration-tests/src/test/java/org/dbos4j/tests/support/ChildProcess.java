package org.dbos4j.tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.condition.OS;

/// An operating system process that a test can kill or suspend. It cannot outlive this JVM.
public final class ChildProcess implements AutoCloseable {
  private static final Duration SHUTDOWN_TIMEOUT = Duration.ofMinutes(10);

  private final Process process;
  private final @Nullable Path logFile;
  private final PrintStream input;
  private final EventLog output = new EventLog();
  private final CompletableFuture<Void> outputRead;

  private ChildProcess(ProcessBuilder builder, @Nullable Path logFile) {
    this.logFile = logFile;
    process = startProcess(builder);
    input = new PrintStream(process.getOutputStream(), true, UTF_8);
    outputRead = readLines(process.inputReader(UTF_8), output::record);
    var _ = readLines(process.errorReader(UTF_8), line -> System.err.println("child: " + line));
    if (!OS.WINDOWS.isCurrentOs()) {
      startWatchdog();
    }
  }

  /// Starts `command`. Each line of its standard output becomes an event of [#output].
  public static ChildProcess start(List<String> command) {
    return new ChildProcess(new ProcessBuilder(command), null);
  }

  /// Starts `command`, and appends its standard output and error to `logFile`, not to [#output].
  public static ChildProcess start(List<String> command, Path logFile) {
    return new ChildProcess(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(logFile.toFile())),
        logFile);
  }

  /// Runs `mainClass` with a 48 MB heap. It must call [#readParentInput].
  public static ChildProcess startJvm(Class<?> mainClass, List<String> arguments) {
    List<String> jvmOptions = List.of("-Xmx48m", "-XX:+ExitOnOutOfMemoryError");
    return start(Commands.buildJavaCommand(jvmOptions, mainClass, arguments.toArray()));
  }

  /// For a child JVM: passes each line from [#sendLine] to `listener`, and halts at end of input.
  public static void readParentInput(Consumer<String> listener) {
    BufferedReader reader = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Thread.ofPlatform()
        .start(() -> {
          try {
            reader.lines().forEach(listener);
          } finally {
            Runtime.getRuntime().halt(1);
          }
        });
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public EventLog output() {
    return output;
  }

  /// Returns the output so far, from the log file if there is one.
  public String readOutput() {
    try {
      return logFile == null
          ? String.join("\n", output.getEvents())
          : new String(Files.readAllBytes(logFile), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Waits until the output contains `text`. Fails early if the process exits without printing it.
  public void waitForOutput(String text) {
    Await.waitUntil(
        "process " + pid() + " prints '" + text + "'",
        () -> (!isAlive() && outputRead.isDone()) || readOutput().contains(text));
    assertThat(readOutput()).contains(text);
  }

  public void sendLine(String line) {
    input.println(line);
  }

  /// Sends a POSIX signal. `name` has no `SIG` prefix.
  public void sendSignal(String name) {
    Commands.runCommand("sh", "-c", "kill -" + name + " " + pid());
  }

  public void terminate() {
    sendSignal("TERM");
  }

  public void suspend() {
    sendSignal("STOP");
  }

  public void resume() {
    sendSignal("CONT");
  }

  /// Sends SIGKILL to the process and its descendants, and waits until its output has been read.
  public void kill() {
    List<ProcessHandle> descendants = isAlive() ? process.descendants().toList() : List.of();
    // Process.destroyForcibly would also close the streams, and so discard unread output.
    var _ = process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
    outputRead.join();
  }

  /// Closes standard input, which tells the process to stop, and asserts that it exits with 0.
  public void shutDown() {
    input.close();
    assertThat(waitForExit(SHUTDOWN_TIMEOUT)).as("exit status after:%n%s", readOutput()).isZero();
  }

  /// Returns the exit status, once all output has been read.
  public int waitForExit() {
    return waitForExit(Await.TIMEOUT);
  }

  @Override
  public void close() {
    kill();
  }

  private int waitForExit(Duration timeout) {
    try {
      assertThat(process.waitFor(timeout))
          .as("process %d exits within %s, after:%n%s", pid(), timeout, readOutput())
          .isTrue();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    outputRead.join();
    return process.exitValue();
  }

  /// The watchdog's input ends when this JVM dies. It then kills the child, even a suspended one.
  private void startWatchdog() {
    Process watchdog =
        startProcess(new ProcessBuilder("sh", "-c", "read _; kill -KILL $0", "" + pid()));
    var _ = process.onExit().thenRun(watchdog::destroyForcibly);
  }

  private static Process startProcess(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static CompletableFuture<Void> readLines(
      BufferedReader reader, Consumer<String> consumer) {
    return CompletableFuture.runAsync(
        () -> reader.lines().forEach(consumer),
        Thread.ofPlatform().name("child-output").daemon()::start);
  }
}
