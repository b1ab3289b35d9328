package org.dbos4j.tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Builds command lines for a [ChildProcess], and runs short commands.
public final class Commands {
  /// The Maven groups of the libraries that only `org.dbos4j.libraries` uses.
  private static final Pattern LIBRARY_GROUPS =
      Pattern.compile(
          "/(org/springframework|org/hibernate|org/glassfish|jakarta|io/projectreactor|io/grpc"
              + "|com/google/guava|software/amazon|tools/jackson)/");

  /// The class path of child JVMs. Each jar that they open costs start-up time and heap.
  public static final String CLASS_PATH =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
          .filter(entry -> !LIBRARY_GROUPS.matcher(entry.replace(File.separatorChar, '/')).find())
          .collect(joining(File.pathSeparator));

  private Commands() {}

  /// Returns a mutable `java` command line that is tuned for a fast start.
  public static List<String> buildJavaCommand(List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(arguments);
    return command;
  }

  /// Returns a mutable command line that runs `mainClass` on the class path of the tests.
  public static List<String> buildJavaCommand(
      List<String> jvmOptions, Class<?> mainClass, Object... arguments) {
    List<String> command = buildJavaCommand(jvmOptions);
    command.addAll(List.of("-cp", CLASS_PATH, mainClass.getName()));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return command;
  }

  /// Postgres and PgBouncer do not start as root, so root runs them in a user namespace.
  public static List<String> buildUnprivilegedCommand(String... command) {
    boolean isRoot = System.getProperty("user.name").equals("root");
    return Stream.concat(isRoot ? Stream.of("unshare", "-U") : Stream.of(), Stream.of(command))
        .toList();
  }

  /// Returns the path of an optional program. If it is not installed, logs that and skips the test.
  public static String findProgramOrSkipTest(String program) {
    return Stream.of((System.getenv("PATH") + ":/usr/sbin").split(File.pathSeparator))
        .map(directory -> Path.of(directory, program))
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst()
        .orElseGet(() -> {
          String message = "Skipped a test that needs " + program + ", which is not installed.";
          System.err.println(message);
          return abort(message);
        });
  }

  /// Runs `command` to completion, and asserts that its exit status is 0.
  public static void runCommand(String... command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue())
          .as("%s: %s", List.of(command), output)
          .isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
