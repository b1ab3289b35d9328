package org.dbos4j.examples.order;

import java.time.Duration;
import java.util.Random;
import org.dbos4j.DBOS;
import org.dbos4j.Queue;
import org.dbos4j.SendOptions;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.examples.order.Orders.Decision;
import org.dbos4j.examples.order.Orders.Order;

/// Generates orders, and decisions that reject about 10% of them.
public final class OrderWorkload {
  private final Random random = new Random();
  private final DBOS dbos;
  private final Orders orders;
  private final Queue queue;
  private int nextOrderNumber = 1000;

  /// Registers the workflow and its queue. Call it before [DBOS#launch()].
  public OrderWorkload(DBOS dbos) {
    this.dbos = dbos;
    orders = dbos.register(Orders.class, new FakeShop(_ -> {}));
    queue = dbos.queue("orders").concurrency(20).rate(6, Duration.ofSeconds(1)).register();
  }

  /// Enqueues one order and returns once it is paid and waiting for a decision.
  public void enqueueUnreviewedOrder() {
    queue.enqueue(
        () -> orders.placeOrder(new Order("order-1", 4200)), WorkflowOptions.id("order-1"));
    var _ = dbos.getEvent("order-1", "paid", Long.class, Duration.ofMinutes(1));
  }

  /// Enqueues 0 to 3 orders or, once in 12 calls on average, a burst of 35.
  public void enqueueOrders() {
    int orderCount = random.nextInt(12) == 0 ? 35 : random.nextInt(4);
    for (int i = 0; i < orderCount; i++) {
      Order order = new Order("order-" + nextOrderNumber++, random.nextInt(500, 20_000));
      queue.enqueue(() -> orders.placeOrder(order), WorkflowOptions.id(order.id()));
    }
  }

  public void reviewOrders() {
    WorkflowFilter startedOrders =
        WorkflowFilter.all()
            .queue(queue.name())
            .status(WorkflowStatus.RUNNING, WorkflowStatus.WAITING);
    for (WorkflowInfo order : dbos.workflows().list(startedOrders).items()) {
      Decision decision =
          random.nextInt(10) == 0
              ? new Decision(false, "a stolen card")
              : new Decision(true, "a known customer");
      dbos.send(order.id(), "decision", decision, SendOptions.idempotencyKey("review"));
    }
  }
}
