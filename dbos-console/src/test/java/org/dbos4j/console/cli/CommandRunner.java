package org.dbos4j.console.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.dbos4j.console.cli.io.Terminal;
import org.dbos4j.testkit.TestDatabase;

/// Runs commands, asserts their exit codes and returns their standard output. `command` is split at
/// spaces; `extraArguments` are not.
final class CommandRunner {
  private static final JsonMapper JSON = new JsonMapper();

  private final TestDatabase database;
  private final Clock clock;
  private StringWriter stderr = new StringWriter();

  CommandRunner(TestDatabase database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  String run(String command, String... extraArguments) {
    return runExpecting(0, command, extraArguments);
  }

  String runExpecting(int expectedExitCode, String command, String... extraArguments) {
    return execute(new StringWriter(), null, expectedExitCode, command, extraArguments);
  }

  /// Runs interactively. A null `answer` simulates the end of input.
  String runWithAnswer(String answer, int expectedExitCode, String command) {
    return execute(new StringWriter(), () -> answer, expectedExitCode, command);
  }

  String runWithOutput(StringWriter out, String command) {
    return execute(out, null, 0, command);
  }

  JsonNode runJson(String command) {
    try {
      return JSON.readTree(run(command.strip() + " --json"));
    } catch (JsonProcessingException e) {
      throw new AssertionError(e);
    }
  }

  List<String> listIds(String filters) {
    return runJson("workflow list " + filters).findValuesAsText("id");
  }

  /// The standard error of the last command.
  String getStderr() {
    return stderr.toString();
  }

  private String execute(
      StringWriter out,
      Supplier<String> lineReader,
      int expectedExitCode,
      String command,
      String... extraArguments) {
    List<String> args = new ArrayList<>(List.of(command.split(" ", -1)));
    args.addAll(List.of(extraArguments));
    if (!args.contains("--schema")) {
      args.addAll(List.of("--schema", database.schema()));
    }
    stderr = new StringWriter();
    int exitCode =
        Main.run(
            new Terminal(new PrintWriter(out, true), new PrintWriter(stderr), lineReader),
            Map.of("DBOS_SYSTEM_DATABASE_URL", database.url()),
            clock,
            args.toArray(String[]::new));
    assertThat(exitCode).as("%s: %s", command, stderr).isEqualTo(expectedExitCode);
    return out.toString();
  }
}
