package org.dbos4j.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.dbos4j.Config;

/// Kills a JVM halfway through a workflow, and starts another, which finishes it.
final class CrashDemo {
  private CrashDemo() {}

  static void run(Config config, PrintStream out) throws IOException, InterruptedException {
    List<String> executedSteps = new ArrayList<>();
    out.println("\nThe first JVM starts the workflow.");
    int exitStatus = relayOutput(startWorker(config, CrashWorker.FIRST_ROLE), executedSteps, out);
    out.println("It was killed, with exit status " + exitStatus + ".");

    out.println("\nA second JVM launches, and only waits for the result.");
    exitStatus = relayOutput(startWorker(config, CrashWorker.SECOND_ROLE), executedSteps, out);
    if (exitStatus != 0) {
      throw new IllegalStateException(
          "The second JVM failed, with exit status " + exitStatus + ".");
    }
    int repeatedCount = executedSteps.size() - Set.copyOf(executedSteps).size();
    out.println("\nsteps_run=" + executedSteps.size() + ", steps_repeated=" + repeatedCount);
  }

  private static Process startWorker(Config config, String role) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xshare:auto",
            "-classpath",
            System.getProperty("java.class.path"),
            CrashWorker.class.getName(),
            role,
            config.schema());
    // Other users can read a command line, and the URL may hold a password.
    builder.environment().put("DBOS_SYSTEM_DATABASE_URL", config.databaseUrl());
    return builder.redirectErrorStream(true).start();
  }

  /// Prints the output of `jvm`, kills it when it prints [CrashWorker#HALFWAY_MESSAGE], and returns
  /// its exit status.
  private static int relayOutput(Process jvm, List<String> executedSteps, PrintStream out)
      throws IOException, InterruptedException {
    try (BufferedReader lines = jvm.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        out.println("  [pid " + jvm.pid() + "] " + line);
        if (line.startsWith(CrashWorker.STEP_PREFIX)) {
          executedSteps.add(line);
        } else if (line.equals(CrashWorker.HALFWAY_MESSAGE)) {
          jvm.destroyForcibly();
          break;
        }
      }
    }
    return jvm.waitFor();
  }
}
