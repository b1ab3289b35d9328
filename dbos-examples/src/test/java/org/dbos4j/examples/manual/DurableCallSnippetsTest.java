package org.dbos4j.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Pending;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowTimeoutException;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;

/// Runs the snippets of the pages on messages, children, cancellation and versions.
@WithPostgres
class DurableCallSnippetsTest {
  static class Samples {
    // snippet: continue-as-new
    @Workflow
    int sumAmounts(int total) {
      for (int i = 0; i < 3; i++) { // Use several hundred iterations in production.
        int amount = Durable.recv("amount", Integer.class, Duration.ofDays(30)).orElse(0);
        if (amount == 0) {
          return total;
        }
        total += amount;
      }
      int runningTotal = total;
      return Durable.continueAsNew(() -> sumAmounts(runningTotal));
    }

    // end snippet

    @Workflow
    int callChildren() {
      // snippet: child-calls
      int first = getPrice("kettle"); // Waits for the child.
      WorkflowHandle<Integer> second = Durable.start(() -> getPrice("toaster")); // Does not wait.
      return first + second.result();
      // end snippet
    }

    @Workflow
    int getPrice(String item) {
      return fetchPrice(item);
    }

    @Workflow
    int runAsyncSteps() {
      // snippet: async-steps
      Pending<Integer> kettle = Durable.async(() -> fetchPrice("kettle"));
      Pending<Integer> toaster = Durable.async(() -> fetchPrice("toaster"));
      return kettle.result() + toaster.result();
      // end snippet
    }

    @Step
    int fetchPrice(String item) {
      return item.length();
    }

    @Workflow
    Instant sleepWithJitter() {
      // snippet: now-and-random
      Instant deadline = Durable.now().plusMillis(Durable.random().nextInt(20));
      Durable.sleep(Duration.between(Durable.now(), deadline));
      // end snippet
      return deadline;
    }
  }

  static class UnpatchedCheckout {
    @Workflow(name = "checkout")
    String checkout() {
      return pay() + waitForApproval();
    }

    @Step
    String pay() {
      return "paid";
    }

    static String waitForApproval() {
      Durable.setEvent("waiting", true);
      return Durable.recv("approval", String.class, Duration.ofDays(1)).orElseThrow();
    }
  }

  static class PatchedCheckout extends UnpatchedCheckout {
    @Override
    @Workflow(name = "checkout")
    String checkout() {
      String fraudResult = "";
      // snippet: patch
      if (Durable.patch("fraud-check")) {
        fraudResult = checkForFraud();
      }
      // end snippet
      return fraudResult + pay() + waitForApproval();
    }

    @Step
    String checkForFraud() {
      return "checked and ";
    }
  }

  private final Config config;

  DurableCallSnippetsTest(TestDatabase database) {
    config = database.config("manual").build();
  }

  @Test
  void sendOrStartFeedsAWorkflowThatContinuesAsNew() {
    try (DBOS dbos = new DBOS(config)) {
      Samples samples = dbos.register(Samples.class);
      dbos.launch();
      for (int amount : List.of(1, 2, 3, 4, 5, 0)) {
        // snippet: send-or-start
        dbos.start(
            () -> samples.sumAmounts(0), WorkflowOptions.id("sum-7").message("amount", amount));
        // end snippet
      }
      assertThat(dbos.handle("sum-7", Integer.class).result()).isEqualTo(15);
    }
  }

  @Test
  void childrenAsyncStepsClockAndTimeoutWork() {
    try (DBOS dbos = new DBOS(config)) {
      Samples samples = dbos.register(Samples.class);
      dbos.launch();
      assertThat(samples.callChildren()).isEqualTo(13);
      assertThat(samples.runAsyncSteps()).isEqualTo(13);
      assertThat(samples.sleepWithJitter()).isAfter(Instant.EPOCH);

      // snippet: workflow-timeout
      WorkflowOptions options = WorkflowOptions.defaults().timeout(Duration.ofMillis(100));
      WorkflowHandle<Integer> handle = dbos.start(() -> samples.sumAmounts(0), options);
      // end snippet
      assertThatThrownBy(handle::result).isInstanceOf(WorkflowTimeoutException.class);
    }
  }

  @Test
  void patchIsSkippedByWorkflowThatAlreadyPassedIt() {
    try (DBOS dbos = new DBOS(config)) {
      UnpatchedCheckout unpatched = dbos.register(UnpatchedCheckout.class);
      dbos.launch();
      dbos.start(unpatched::checkout, WorkflowOptions.id("old"));
      assertThat(dbos.getEvent("old", "waiting", Boolean.class, Duration.ofMinutes(1))).isPresent();
    }
    try (DBOS dbos = new DBOS(config)) {
      PatchedCheckout patched = dbos.register(PatchedCheckout.class);
      dbos.launch();
      dbos.send("old", "approval", "!");
      var newHandle =
          dbos.start(patched::checkout, WorkflowOptions.id("new").message("approval", "!"));
      assertThat(dbos.handle("old", String.class).result()).isEqualTo("paid!");
      assertThat(newHandle.result()).isEqualTo("checked and paid!");
    }
  }
}
