package org.dbos4j.console;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.dbos4j.DBOS;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Schedule;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.testkit.TestDatabase;

/// A running application with a console.
final class TestShop implements AutoCloseable {
  static final String MARKUP = "<img src=x onerror=\"document.title='run'\"> & ?#/%+ \u001b[31m";

  static class Orders {
    private final AtomicBoolean bankAvailable;

    Orders(AtomicBoolean bankAvailable) {
      this.bankAvailable = bankAvailable;
    }

    @Workflow
    String pay(String note) throws IOException {
      Durable.setEvent("note", note);
      Durable.start(() -> echo(note), WorkflowOptions.id(Durable.workflowId() + "-child")).result();
      return charge(note);
    }

    @Workflow
    String approve() {
      return Durable.recv("decision", String.class, Duration.ofDays(1)).orElseThrow();
    }

    @Workflow
    void book() {
      Durable.onFailure(() -> Durable.step("release", () -> {}));
      throw new IllegalStateException("Sold out");
    }

    @Workflow
    String echo(String text) {
      return text;
    }

    @Workflow
    void count(int stepCount) {
      for (int i = 0; i < stepCount; i++) {
        Durable.step("step-" + i, () -> {});
      }
    }

    @Step(maxAttempts = 2, delayMillis = 1)
    String charge(String note) throws IOException {
      if (!bankAvailable.get()) {
        throw new IOException("Declined: " + note);
      }
      return "paid";
    }
  }

  final AtomicBoolean bankAvailable = new AtomicBoolean();
  final DBOS dbos;
  final Orders orders;
  final Queue queue;
  final Console console;

  TestShop(TestDatabase database) {
    dbos = new DBOS(database.config("shop").build());
    orders = dbos.register(Orders.class, bankAvailable);
    queue = dbos.queue("orders").concurrency(5).register();
    dbos.launch();
    dbos.schedules().create(Schedule.of("leap day", "0 0 29 2 *", "Orders.echo").arguments("hi"));
    // snippet: console-start
    console = Console.start(dbos, 0);
    System.out.println("The console is at " + console.link());
    // end snippet
  }

  /// Runs a workflow to status ERROR, with an event, a child and two attempts of a step.
  WorkflowHandle<String> runFailingPayment(String id, String note) {
    bankAvailable.set(false);
    WorkflowHandle<String> handle = queue.enqueue(() -> orders.pay(note), WorkflowOptions.id(id));
    handle.resultAsync().exceptionally(_ -> "").join();
    return handle;
  }

  WorkflowHandle<String> startApproval(String id) {
    return dbos.start(orders::approve, WorkflowOptions.id(id));
  }

  @Override
  public void close() {
    console.close();
    dbos.close();
  }
}
