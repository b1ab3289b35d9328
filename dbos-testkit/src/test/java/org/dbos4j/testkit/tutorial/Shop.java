package org.dbos4j.testkit.tutorial;

// snippet: tutorial-main
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.WorkflowOptions;

public class Shop {
  public static void main(String[] args) {
    Config config = Config.fromEnv("shop").toBuilder().appVersion("1").build();
    try (DBOS dbos = new DBOS(config)) {
      Checkout checkout = dbos.register(Checkout.class);
      dbos.launch();

      var order = dbos.start(() -> checkout.buy("tea"), WorkflowOptions.id("order-1"));
      if (args.length > 0) {
        dbos.send(order.id(), "approval", args[0]);
      }
      System.out.println(order.result());
    }
  }
}
// end snippet
