package org.dbos4j.examples.order;

import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.SendOptions;
import org.dbos4j.WorkflowCancelledException;
import org.dbos4j.WorkflowFailedException;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.examples.order.Orders.Decision;
import org.dbos4j.examples.order.Orders.Order;

/// Places three orders: one is approved, one rejected and one cancelled.
public final class OrderExample {
  private OrderExample() {}

  public static void run(Config config, PrintStream out) {
    try (DBOS dbos = new DBOS(config)) {
      Orders orders =
          dbos.register(Orders.class, new FakeShop(message -> out.println("  " + message)));
      dbos.launch();

      for (String scenario : List.of("approved", "rejected", "cancelled")) {
        out.println("\nAn order that is " + scenario + ":");
        Order order = new Order("order-" + scenario, 4200);
        // snippet: order-start
        WorkflowHandle<String> handle =
            dbos.start(() -> orders.placeOrder(order), WorkflowOptions.id(order.id()));
        long paidCents =
            dbos.getEvent(order.id(), "paid", Long.class, Duration.ofMinutes(1)).orElseThrow();
        // end snippet
        out.println("  " + paidCents + " is paid, and the order waits for a decision");
        switch (scenario) {
          case "approved" -> sendDecision(dbos, order.id(), new Decision(true, "a known customer"));
          case "rejected" -> sendDecision(dbos, order.id(), new Decision(false, "a stolen card"));
          default -> handle.cancel();
        }
        out.println("  " + describeOutcome(handle));
      }
    }
  }

  private static void sendDecision(DBOS dbos, String orderId, Decision decision) {
    // snippet: order-decide
    dbos.send(orderId, "decision", decision, SendOptions.idempotencyKey("first-review"));
    // end snippet
  }

  private static String describeOutcome(WorkflowHandle<String> handle) {
    try {
      return "tracking number: " + handle.result();
    } catch (WorkflowFailedException e) {
      return "failed: " + e.getCause();
    } catch (WorkflowCancelledException e) {
      return "cancelled";
    }
  }
}
