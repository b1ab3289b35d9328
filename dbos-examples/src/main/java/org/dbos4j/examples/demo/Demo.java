package org.dbos4j.examples.demo;

import java.io.IOException;
import java.io.PrintStream;
import java.sql.SQLException;
import java.util.List;
import org.dbos4j.Config;
import org.dbos4j.DBOSException;
import org.dbos4j.examples.agent.AgentExample;
import org.dbos4j.examples.crawler.CrawlerExample;
import org.dbos4j.examples.order.OrderExample;

/// Runs the example that the command-line arguments select.
final class Demo {
  private Demo() {}

  static void main(String[] arguments) throws IOException, InterruptedException, SQLException {
    try {
      System.exit(run(List.of(arguments), Config.fromEnv("dbos4j-demo"), System.out, System.err));
    } catch (DBOSException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  /// Returns the exit status.
  static int run(List<String> arguments, Config config, PrintStream out, PrintStream err)
      throws IOException, InterruptedException, SQLException {
    if (arguments.contains("--help") || arguments.contains("-h")) {
      out.print(DemoOptions.USAGE);
      return 0;
    }
    DemoOptions options;
    try {
      options = DemoOptions.parse(arguments);
    } catch (IllegalArgumentException e) {
      err.print(e.getMessage() + "\n\n" + DemoOptions.USAGE);
      return 2;
    }
    try (DemoDatabase database = DemoDatabase.open(config, out)) {
      switch (options.example()) {
        case QUEUE -> QueueDemo.run(database.config(), options, out);
        case CRASH -> CrashDemo.run(database.config(), out);
        case ORDER -> OrderExample.run(database.config(), out);
        case CRAWLER -> CrawlerExample.run(database.config(), out);
        case AGENT -> AgentExample.run(database.config(), out);
        case CONSOLE -> ConsoleDemo.run(database.config(), System.in, out);
      }
      return 0;
    }
  }
}
