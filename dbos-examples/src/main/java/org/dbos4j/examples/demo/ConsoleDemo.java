package org.dbos4j.examples.demo;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.Schedule;
import org.dbos4j.console.Console;
import org.dbos4j.examples.agent.AgentExample;
import org.dbos4j.examples.crawler.CrawlerWorkload;
import org.dbos4j.examples.order.OrderWorkload;

/// Starts the web console and runs the examples until Enter is pressed or `MAX_SECONDS` elapse.
final class ConsoleDemo {
  private static final int MAX_SECONDS = 3600;

  private ConsoleDemo() {}

  static void run(Config config, InputStream in, PrintStream out)
      throws IOException, InterruptedException {
    createStrandedOrder(config.toBuilder().appVersion("previous").build());
    DBOS dbos = new DBOS(config);
    try (CrawlerWorkload crawler = new CrawlerWorkload(dbos);
        dbos) {
      OrderWorkload orders = new OrderWorkload(dbos);
      Schedule agentSchedule = AgentExample.registerAgent(dbos);
      dbos.launch();
      dbos.schedules().create(crawler.createSchedule());
      dbos.schedules().create(agentSchedule);
      try (Console console = Console.start(dbos, 0)) {
        out.println("Open " + console.link() + "\nPress Enter to stop.");
        int elapsedSeconds = 0;
        do {
          orders.enqueueOrders();
          Thread.sleep(1000);
          orders.reviewOrders();
        } while (in.available() == 0 && ++elapsedSeconds < MAX_SECONDS);
      }
    }
  }

  /// Leaves a workflow pinned to a version with no live executor, so the console shows a problem.
  private static void createStrandedOrder(Config previousVersion) {
    try (DBOS dbos = new DBOS(previousVersion)) {
      OrderWorkload orders = new OrderWorkload(dbos);
      dbos.launch();
      orders.enqueueUnreviewedOrder();
    }
  }
}
