package org.dbos4j.examples.order;

import java.io.IOException;
import java.time.Duration;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;

/// A saga that reserves, charges and ships an order, and compensates if it fails.
class Orders {
  record Order(String id, long cents) {}

  record Decision(boolean approved, String reason) {}

  static final class NotApprovedException extends Exception {
    private static final long serialVersionUID = 1;

    NotApprovedException(String reason) {
      super(reason);
    }
  }

  private final Shop shop;

  Orders(Shop shop) {
    this.shop = shop;
  }

  // snippet: order-workflow
  @Workflow
  String placeOrder(Order order) throws IOException, NotApprovedException {
    Durable.onFailure("release", () -> shop.release(order.id()));
    Durable.step("reserve", () -> shop.reserve(order.id()));

    Durable.onFailure(() -> refund(order));
    charge(order);

    Durable.setEvent("paid", order.cents());
    Decision decision =
        Durable.recv("decision", Decision.class, Duration.ofDays(3))
            .orElse(new Decision(false, "approval timed out"));
    if (!decision.approved()) {
      throw new NotApprovedException(decision.reason()); // Refunds, then releases.
    }
    return Durable.step("ship", String.class, () -> shop.ship(order.id()));
  }

  // end snippet

  // snippet: order-charge
  @Step(maxAttempts = 5, delayMillis = 100, retryOn = IOException.class)
  void charge(Order order) throws IOException {
    shop.charge(order.id(), order.cents(), Durable.idempotencyKey());
  }

  // end snippet

  @Step(maxAttempts = 20)
  void refund(Order order) {
    shop.refund(order.id());
  }
}
