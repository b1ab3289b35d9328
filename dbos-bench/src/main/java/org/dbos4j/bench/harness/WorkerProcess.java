package org.dbos4j.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import module java.base;

import java.lang.ProcessBuilder.Redirect;

/// The process of a library under test. It reads one command per line and responds to each with a
/// number.
public final class WorkerProcess implements AutoCloseable {
  /// The environment variable for the JDBC URL, since a command line would expose its password.
  public static final String URL_VARIABLE = "BENCH_URL";

  /// Distinguishes a response from the process's other output.
  public static final String RESPONSE_PREFIX = "= ";

  private final String name;
  private final Process process;

  public WorkerProcess(String name, List<String> command, String url) throws IOException {
    this.name = name;
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
    builder.environment().put(URL_VARIABLE, url);
    process = builder.start();
  }

  public double sendCommand(Object... tokens) throws IOException {
    String command = Stream.of(tokens).map(String::valueOf).collect(joining(" "));
    process.outputWriter(UTF_8).append(command).append('\n').flush();
    String line;
    while ((line = process.inputReader(UTF_8).readLine()) != null) {
      if (line.startsWith(RESPONSE_PREFIX)) {
        return Double.parseDouble(line.substring(RESPONSE_PREFIX.length()));
      }
      System.err.println(line);
    }
    throw new IOException(name + " exited during command '" + command + "'; see the log above");
  }

  /// Closes standard input, so that the process exits normally and can write a profiler recording.
  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join().destroyForcibly();
  }
}
