package org.dbos4j.testkit.tutorial;

// snippet: tutorial-workflow
import java.time.Duration;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;

public class Checkout {
  @Workflow
  public String buy(String item) {
    Durable.onFailure(() -> refund(item));
    charge(item);
    if (Durable.recv("approval", String.class, Duration.ofDays(3)).isEmpty()) {
      throw new IllegalStateException("Nobody approved " + item);
    }
    return ship(item);
  }

  @Step(maxAttempts = 3)
  public void charge(String item) {
    System.out.println("Charging for " + item);
  }

  @Step
  public void refund(String item) {
    System.out.println("Refunding " + item);
  }

  @Step
  public String ship(String item) {
    System.out.println("Shipping " + item);
    return item + " is on its way";
  }
}
// end snippet
