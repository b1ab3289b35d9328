package org.dbos4j.console.cli;

import static org.dbos4j.console.cli.io.ValueFormatter.formatWorkflowCount;

import module java.base;

import java.sql.SQLException;
import org.dbos4j.ClientConfig;
import org.dbos4j.DBOSClient;
import org.dbos4j.DBOSException;
import org.dbos4j.SchemaException;
import org.dbos4j.Workflows;
import org.dbos4j.console.cli.io.CommandException;
import org.dbos4j.console.cli.io.Json;
import org.dbos4j.console.cli.io.Table;
import org.dbos4j.console.cli.io.Terminal;
import org.dbos4j.console.cli.io.ValueFormatter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/// State shared by all commands: the common options, the client, and text or JSON output.
final class Context implements AutoCloseable {
  private static final String URL_VARIABLE = "DBOS_SYSTEM_DATABASE_URL";
  private static final String UNKNOWN_DATABASE = "3D000";

  /// Application names are always lowercase.
  static final class AppNameConverter implements ITypeConverter<String> {
    @Override
    public String convert(String input) {
      return input.strip().toLowerCase(Locale.ROOT);
    }
  }

  @Option(
      names = {"--url", "--database-url"},
      scope = ScopeType.INHERIT,
      paramLabel = "URL",
      description = "The database. Default: $" + URL_VARIABLE + ".")
  private @Nullable String url;

  @Option(
      names = "--schema",
      scope = ScopeType.INHERIT,
      paramLabel = "NAME",
      description = "The library's schema. Default: dbos.")
  String schema = "dbos";

  @Option(
      names = "--app",
      scope = ScopeType.INHERIT,
      paramLabel = "NAME",
      converter = AppNameConverter.class,
      description = "Restrict to one application. Default: all.")
  @Nullable String app;

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON, for scripts.")
  boolean json;

  @Option(
      names = {"-y", "--yes"},
      scope = ScopeType.INHERIT,
      description = "Skip confirmation prompts.")
  private boolean skipConfirmation;

  @Option(
      names = {"-h", "--help"},
      scope = ScopeType.INHERIT,
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  final Terminal terminal;
  final Clock clock;
  private final ValueFormatter formatter;
  private final Map<String, String> env;
  private @Nullable DBOSClient client;

  Context(Terminal terminal, Map<String, String> env, Clock clock) {
    this.terminal = terminal;
    this.env = env;
    this.clock = clock;
    formatter = new ValueFormatter(clock.getZone());
  }

  ClientConfig createConfig() {
    String databaseUrl = url != null ? url : env.getOrDefault(URL_VARIABLE, "");
    if (databaseUrl.isBlank()) {
      throw CommandException.ofUsage(
          "No database URL is set. Set %s or pass --url, as in postgresql://user@host:5432/database."
              .formatted(URL_VARIABLE));
    }
    return CommandException.validate(
        () -> ClientConfig.builder().databaseUrl(databaseUrl).schema(schema).appName(app).build());
  }

  /// Connects on first use, so that help and usage errors need no database.
  DBOSClient getClient() {
    if (client == null) {
      try {
        client = new DBOSClient(createConfig());
      } catch (DBOSException e) {
        throw new CommandException(CommandException.DATABASE, e.getMessage(), getHints(e));
      }
    }
    return client;
  }

  /// The exception's own advice refers to the Java API, so add the equivalent command.
  private static String[] getHints(DBOSException e) {
    if (e instanceof SchemaException) {
      return new String[] {"Run 'dbos migrate', or choose another --schema."};
    }
    return e.getCause() instanceof SQLException sql && UNKNOWN_DATABASE.equals(sql.getSQLState())
        ? new String[] {"Run 'dbos migrate', or correct the URL."}
        : new String[0];
  }

  Workflows getWorkflows() {
    return getClient().workflows();
  }

  /// Prints `description`, and throws unless the user confirms or passed `--yes`.
  void confirm(String description) {
    terminal.printNote(description);
    if (!skipConfirmation) {
      terminal.requireConfirmation();
    }
  }

  String formatValue(@Nullable Object value) {
    return formatter.formatValue(value);
  }

  void printChangedCount(String pastTense, long count) {
    printResult(Map.of("changed", count), pastTense + " " + formatWorkflowCount(count) + ".");
  }

  void printResult(Object jsonValue, String text) {
    terminal.printLine(json ? Json.serialize(jsonValue) : text);
  }

  <T> void printList(List<T> items, Table<T> table) {
    printList(items.iterator(), table);
  }

  <T> void printList(Iterator<T> items, Table<T> table) {
    if (!json) {
      table.print(items, terminal, formatter);
      return;
    }
    terminal.printLine("[");
    while (items.hasNext() && !terminal.hasOutputError()) {
      terminal.printLine(Json.serialize(items.next()) + (items.hasNext() ? "," : ""));
    }
    terminal.printLine("]");
  }

  @Override
  public void close() {
    if (client != null) {
      client.close();
    }
  }
}
