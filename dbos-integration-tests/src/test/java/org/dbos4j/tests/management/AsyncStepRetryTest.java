package org.dbos4j.tests.management;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Pending;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowFailedException;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;

@WithPostgres
class AsyncStepRetryTest {
  static class Order {
    final List<String> executedSteps = new CopyOnWriteArrayList<>();
    volatile boolean mailIsDown = true;

    @Workflow
    void placeOrder() {
      Pending<Void> mail = Durable.async(() -> Durable.step("mail", this::sendMail));
      Durable.step("charge", () -> executedSteps.add("charge"));
      try {
        mail.result();
      } finally {
        Durable.step("cleanup", () -> executedSteps.add("cleanup"));
      }
    }

    private void sendMail() {
      if (mailIsDown) {
        throw new IllegalStateException("down");
      }
      executedSteps.add("mail");
    }
  }

  @Test
  void retryKeepsStepsThatRanConcurrentlyWithFailedStep(TestDatabase database) {
    try (DBOS dbos = new DBOS(database.config("shop").build())) {
      Order order = dbos.register(Order.class);
      dbos.launch();
      WorkflowHandle<Void> handle = dbos.start(order::placeOrder);
      assertThatThrownBy(handle::result).isInstanceOf(WorkflowFailedException.class);

      order.mailIsDown = false;
      dbos.workflows().retry(handle.id());
      handle.result();

      assertThat(order.executedSteps).containsExactly("charge", "cleanup", "mail", "cleanup");
    }
  }
}
