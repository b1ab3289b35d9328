package org.dbos4j.bench.targets;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import module java.base;

import java.lang.ProcessBuilder.Redirect;
import org.dbos4j.bench.harness.Checks;

/// Installs Graphile Worker and its adapter script into the build directory.
final class GraphileInstaller {
  private static final String VERSION = "0.18.1";
  private static final String SCRIPT = "graphile.js";

  private GraphileInstaller() {}

  static boolean hasNode() throws InterruptedException {
    try {
      return runCommand(
          "node", "-e", "process.exit(parseInt(process.versions.node) >= 26 ? 0 : 1)");
    } catch (IOException _) {
      return false;
    }
  }

  static List<String> buildCommand(String schema) throws IOException, InterruptedException {
    String classes =
        GraphileInstaller.class.getProtectionDomain().getCodeSource().getLocation().toString();
    Path directory = Path.of(URI.create(classes)).resolveSibling("graphile-" + VERSION);
    Path script = directory.resolve(SCRIPT);
    if (!Files.exists(script)) {
      Checks.checkState(
          runCommand(
              "npm", "install", "--prefix", directory.toString(), "graphile-worker@" + VERSION),
          "npm could not install Graphile Worker. To skip it, list the others in --libraries.");
    }
    try (InputStream source =
        Objects.requireNonNull(GraphileInstaller.class.getResourceAsStream(SCRIPT))) {
      Files.copy(source, script, REPLACE_EXISTING);
    }
    return List.of("node", script.toString(), schema);
  }

  /// Returns whether the exit code was 0.
  private static boolean runCommand(String... command) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    return builder.redirectOutput(Redirect.DISCARD).start().waitFor() == 0;
  }
}
