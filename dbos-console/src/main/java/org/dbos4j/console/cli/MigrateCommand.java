package org.dbos4j.console.cli;

import static java.util.stream.Collectors.joining;

import module java.base;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.dbos4j.ClientConfig;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSException;
import org.dbos4j.console.cli.io.CommandException;
import org.dbos4j.console.cli.io.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "migrate",
    description = "Creates the database if it is missing, and brings the schema up to date.")
final class MigrateCommand implements Runnable {
  private final Context context;

  @Option(names = "--print", description = "Print the SQL for a new schema, without connecting.")
  private boolean print;

  @Option(
      names = "--grant",
      paramLabel = "ROLE",
      description = "Grant an existing role the privileges that an application needs.")
  private List<String> roles = new ArrayList<>();

  MigrateCommand(Context context) {
    this.context = context;
  }

  @Override
  public void run() {
    String schema = context.schema;
    String grants =
        CommandException.validate(
            () -> roles.stream().map(role -> DBOS.grantScript(schema, role)).collect(joining()));
    if (print) {
      String sql = CommandException.validate(() -> DBOS.migrationScript(schema)) + grants;
      context.terminal.printRaw(context.json ? Json.serialize(Map.of("sql", sql)) + "\n" : sql);
      return;
    }
    ClientConfig config = context.createConfig();
    try {
      DBOS.migrate(
          Config.builder("dbos-migrate").databaseUrl(config.databaseUrl()).schema(schema).build());
    } catch (DBOSException e) {
      throw new CommandException(CommandException.DATABASE, e.getMessage());
    }
    String granted = "";
    if (!roles.isEmpty()) {
      executeGrants(config, grants);
      granted = " Granted privileges to " + String.join(", ", roles) + ".";
    }
    context.printResult(
        Map.of("schema", schema, "granted", roles),
        "The schema " + schema + " is up to date." + granted);
  }

  private static void executeGrants(ClientConfig config, String grants) {
    try (Connection connection = config.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(grants);
      // Postgres reports only a warning if the user lacks the grant option.
      SQLException warning = statement.getWarnings();
      if (warning != null) {
        throw warning;
      }
      connection.commit();
    } catch (SQLException e) {
      throw CommandException.ofRejection(
          "The schema is up to date, but nothing was granted: " + e.getMessage());
    }
  }
}
