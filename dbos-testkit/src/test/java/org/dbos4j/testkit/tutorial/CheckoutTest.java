package org.dbos4j.testkit.tutorial;

// snippet: tutorial-test
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.List;
import org.dbos4j.testkit.TestApp;
import org.dbos4j.testkit.WithDBOS;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@WithDBOS
class CheckoutTest {
  Checkout checkout;

  @BeforeEach
  void launch(TestApp app) {
    app.launch(dbos -> checkout = dbos.register(Checkout.class));
  }

  @Test
  void refundsWhenNobodyApproves(TestApp app) {
    String id = app.dbos().start(() -> checkout.buy("tea")).id();
    app.skip(Duration.ofDays(3));
    assertEquals(List.of("charge", "refund"), app.steps(id));
  }

  @Test
  void survivesACrashAnywhere(TestApp app) {
    app.assertSurvivesCrashes(() -> {
      var order = app.dbos().start(() -> checkout.buy("tea"));
      app.awaitIdle();
      app.dbos().send(order.id(), "approval", "yes");
      return order;
    });
  }
}
// end snippet
