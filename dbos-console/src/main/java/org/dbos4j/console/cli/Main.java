package org.dbos4j.console.cli;

import static java.util.Objects.requireNonNullElse;

import module java.base;

import com.fasterxml.jackson.databind.util.RawValue;
import org.dbos4j.DBOSClient;
import org.dbos4j.Problem;
import org.dbos4j.Schedule.Missed;
import org.dbos4j.Schedule.Overlap;
import org.dbos4j.console.Console;
import org.dbos4j.console.cli.io.CommandException;
import org.dbos4j.console.cli.io.Converters;
import org.dbos4j.console.cli.io.Json;
import org.dbos4j.console.cli.io.Table;
import org.dbos4j.console.cli.io.Terminal;
import org.dbos4j.console.cli.io.TimeParser;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// The `dbos` command.
@Command(
    name = "dbos",
    description = "Inspects and manages the workflows in a dbos4j database.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "Exit codes: 0 success, 1 rejected, 2 usage error, 3 workflow not found,",
      "4 database error, 5 not confirmed, 70 internal error."
    })
public final class Main {
  @Mixin private final Context context;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the release of this program.")
  boolean version;

  private Main(Context context) {
    this.context = context;
  }

  public static void main(String[] args) {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "error");
    Clock clock = Clock.system(ZoneId.systemDefault());
    System.exit(run(Terminal.ofSystem(), System.getenv(), clock, args));
  }

  static int run(Terminal terminal, Map<String, String> env, Clock clock, String... args) {
    ErrorHandler errorHandler = new ErrorHandler(terminal, List.of(args));
    try (Context context = new Context(terminal, env, clock)) {
      rejectUndecodableArguments(args);
      int exitCode =
          createCommandLine(context)
              .setParameterExceptionHandler((e, _) -> errorHandler.handleUsageError(e))
              .setExecutionExceptionHandler((e, _, _) -> errorHandler.handleException(e))
              .execute(rewriteHelpCommand(args));
      return terminal.hasOutputError() ? errorHandler.handleOutputError() : exitCode;
    } catch (CommandException e) {
      return errorHandler.handleException(e);
    }
  }

  /// Settings come last, because picocli applies them only to subcommands that are already added.
  private static CommandLine createCommandLine(Context context) {
    CommandLine root = new CommandLine(new Main(context));
    String release = Main.class.getPackage().getImplementationVersion(); // From the jar's manifest.
    root.getCommandSpec().version("dbos4j " + requireNonNullElse(release, "(not packaged)"));
    return root.addSubcommand(
            new CommandLine(new WorkflowCommands(context))
                .addSubcommand(new ShowCommand(context))
                .addSubcommand(new ChangeCommands.Cancel(context))
                .addSubcommand(new ChangeCommands.Resume(context))
                .addSubcommand(new ChangeCommands.Retry(context))
                .addSubcommand(new ChangeCommands.Fork(context))
                .addSubcommand(new ChangeCommands.Delete(context))
                .addSubcommand(new EnqueueCommand(context)))
        .addSubcommand(new QueueCommands(context))
        .addSubcommand(new ScheduleCommands(context))
        .addSubcommand(new VersionCommands(context))
        .addSubcommand(new ExecutorCommands(context))
        .addSubcommand(new PurgeCommand(context))
        .addSubcommand(new MigrateCommand(context))
        .registerConverter(Instant.class, new TimeParser(context.clock)::parseInstant)
        .registerConverter(Duration.class, TimeParser::parseDuration)
        .registerConverter(int.class, Converters::parseInt)
        .registerConverter(long.class, text -> (long) Converters.parseInt(text))
        .registerConverter(RawValue.class, Json::parseArgument)
        .registerConverter(Missed.class, text -> Converters.parseEnum(Missed.class, text))
        .registerConverter(Overlap.class, text -> Converters.parseEnum(Overlap.class, text))
        // An ID may begin with @.
        .setExpandAtFiles(false)
        .setSubcommandsCaseInsensitive(true)
        .setOptionsCaseInsensitive(true)
        .setUsageHelpLongOptionsMaxWidth(28)
        .setOut(context.terminal.out)
        .setErr(context.terminal.err);
  }

  /// Rewrites `help workflow` and `workflow help` to `workflow --help`.
  private static String[] rewriteHelpCommand(String[] args) {
    List<String> arguments = new ArrayList<>(List.of(args));
    int helpIndex = arguments.indexOf("help");
    if (helpIndex == 0 || (helpIndex == 1 && !args[0].startsWith("-"))) {
      arguments.remove(helpIndex);
      arguments.add("--help");
    }
    return arguments.toArray(String[]::new);
  }

  /// The JVM replaces bytes that the locale cannot decode with U+FFFD, which would then be stored.
  private static void rejectUndecodableArguments(String[] args) {
    if (Arrays.stream(args).anyMatch(arg -> arg.indexOf(0xFFFD) >= 0)) {
      throw CommandException.ofUsage(
          "An argument contains characters that this locale cannot decode. Set LC_ALL=C.UTF-8.");
    }
  }

  @Command(name = "problems", description = "Lists workflows that need operator action.")
  void listProblems() {
    context.printList(
        context.getClient().problems(),
        new Table<Problem>("problems")
            .addColumn("KIND", Problem::kind)
            .addColumn("APP", Problem::app)
            .addColumn("WORKFLOWS", Problem::workflows)
            .addColumn("DESCRIPTION", Problem::description));
  }

  @Command(name = "console", description = "Serves the web console on 127.0.0.1 until stopped.")
  void serveConsole(
      @Option(
              names = "--port",
              paramLabel = "N",
              defaultValue = "7380",
              description = "Default ${DEFAULT-VALUE}; 0 selects an ephemeral port.")
          int port,
      @Option(names = "--read-only", description = "Allow no changes.") boolean readOnly) {
    if (port < 0 || port > 65_535) {
      throw CommandException.ofUsage("--port must be between 0 and 65535, but was " + port + ".");
    }
    DBOSClient client = context.getClient();
    try (Console console =
        readOnly ? Console.startReadOnly(client, port) : Console.start(client, port)) {
      context.printResult(Map.of("link", console.link()), console.link().toString());
      new CountDownLatch(1).await();
    } catch (InterruptedException _) {
      // The interrupt requests shutdown. Restoring the flag would abort the closing of the pool.
    }
  }

  @Command(name = "completion", description = "Prints a completion script for bash and zsh.")
  void printCompletion() {
    context.terminal.printRaw(AutoComplete.bash("dbos", createCommandLine(context)));
  }
}
