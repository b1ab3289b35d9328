package org.dbos4j.examples.demo;

import java.util.concurrent.CompletableFuture;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSListener;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;

/// The program that [CrashDemo] runs twice.
final class CrashWorker {
  static final String FIRST_ROLE = "first";
  static final String SECOND_ROLE = "second";
  static final String STEP_PREFIX = "sending invoice ";
  static final String HALFWAY_MESSAGE = "halfway: waiting to be killed";
  private static final int INVOICE_COUNT = 6;

  static class Billing {
    @Workflow
    int sendInvoices(int invoiceCount) {
      int total = 0;
      for (int number = 1; number <= invoiceCount; number++) {
        total += sendInvoice(number);
      }
      return total;
    }

    @Step
    int sendInvoice(int number) {
      System.out.println(STEP_PREFIX + number);
      return 100 * number;
    }
  }

  /// Blocks the workflow between two steps, because a step that is killed would run again.
  private static final class BlockingListener implements DBOSListener {
    @Override
    public void onCheckpoint(Run run, int position, String name) {
      if (position + 1 == INVOICE_COUNT / 2) {
        System.out.println(HALFWAY_MESSAGE);
        new CompletableFuture<Void>().join();
      }
    }
  }

  private CrashWorker() {}

  /// `arguments` are the role ([#FIRST_ROLE] or [#SECOND_ROLE]) and the schema name.
  static void main(String[] arguments) {
    ProcessHandle.current().parent().ifPresent(CrashWorker::haltOnParentExit);
    boolean isFirst = arguments[0].equals(FIRST_ROLE);
    Config config =
        Config.fromEnv("dbos4j-demo").toBuilder().schema(arguments[1]).appVersion("demo").build();
    try (DBOS dbos = new DBOS(config)) {
      Billing billing = dbos.register(Billing.class);
      if (isFirst) {
        dbos.addListener(new BlockingListener());
      }
      dbos.launch();
      WorkflowHandle<Integer> handle =
          isFirst
              ? dbos.start(() -> billing.sendInvoices(INVOICE_COUNT), WorkflowOptions.id("billing"))
              : dbos.handle("billing", Integer.class);
      System.out.println("the total is " + handle.result());
    }
  }

  private static void haltOnParentExit(ProcessHandle parent) {
    var _ = parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1));
  }
}
