package org.dbos4j.testkit;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;

// snippet: testing-orders
class Orders {
  private final List<String> ledger;

  Orders(List<String> ledger) {
    this.ledger = ledger;
  }

  @Workflow
  String place(String item) throws IOException {
    String receipt = charge(item);
    if (Durable.recv("cancel", String.class, Duration.ofDays(3)).isPresent()) {
      return "cancelled";
    }
    ship(item);
    return receipt;
  }

  @Step(maxAttempts = 3, delayMillis = 600_000)
  String charge(String item) throws IOException {
    ledger.add("charged " + item);
    return "paid for " + item;
  }

  @Step
  void ship(String item) {
    ledger.add("shipped " + item);
  }
}
// end snippet
