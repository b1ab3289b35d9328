package org.dbos4j.tests.format;

import static java.time.Duration.ofSeconds;
import static org.dbos4j.WorkflowOptions.id;
import static org.dbos4j.tests.format.FormatWorkflows.CARD;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.nio.file.Path;
import java.time.Duration;
import org.dbos4j.Config;
import org.dbos4j.DBOS;
import org.dbos4j.Schedule;
import org.dbos4j.WorkflowOptions.OnDuplicate;
import org.dbos4j.WorkflowStatus;

/// Generates the dump for a new format version: `DumpGenerator postgresql://... FILE`, on an empty
/// database and with `pg_dump` on the path. A released dump is never regenerated.
final class DumpGenerator {
  static final String SCHEMA = "dbos4j_dump";

  private DumpGenerator() {}

  public static void main(String[] args) throws Exception {
    FormatWorkflows flows =
        FormatWorkflows.launch(Config.builder("kept").databaseUrl(args[0]).schema(SCHEMA), true);
    DBOS dbos = flows.dbos;
    try {
      createWorkflows(dbos, flows);
      flows.blockedSteps.await();
      waitForStatus(dbos, "halted", WorkflowStatus.HALTED);
      waitForStatus(dbos, "lending", WorkflowStatus.WAITING);
      waitForStatus(dbos, "lending-0", WorkflowStatus.WAITING);
      dbos.send("lending-0", "payment", CARD);
      Process dump =
          new ProcessBuilder(
                  "pg_dump",
                  "--schema=" + SCHEMA,
                  "--column-inserts",
                  "--no-owner",
                  "--no-toast-compression",
                  "-f",
                  Path.of(args[1]).toString(),
                  args[0])
              .inheritIO()
              .start();
      if (dump.waitFor() != 0) {
        throw new IllegalStateException("pg_dump failed");
      }
    } finally {
      dbos.close(Duration.ZERO);
    }
  }

  private static void createWorkflows(DBOS dbos, FormatWorkflows flows) {
    dbos.start(() -> flows.echoPayment(CARD), id("succeeded").attribute("customer", "c1")).result();
    dbos.start(flows::failWorkflow, id("failed"));
    dbos.start(flows::payThenBlock, id("crashed"));
    dbos.start(flows::payThenSleep, id("sleeping"));
    dbos.start(flows::payThenRetry, id("retrying"));
    dbos.start(flows::failWithCompensations, id("undoing"));
    dbos.start(flows::haltOnReplay, id("halted"));
    dbos.start(flows::receivePayment, id("timed-out").timeout(Duration.ofMillis(100)));
    flows.limitedQueue.enqueue(flows::delegateSlotToChild, id("lending"));
    flows.limitedQueue.enqueue(() -> flows.echoPayment(CARD), id("blocked"));
    flows.pausedQueue.pause();
    flows.pausedQueue.changeLimits(limits -> limits.rate(100, ofSeconds(1)));
    flows.pausedQueue.enqueue(
        () -> flows.echoPayment(CARD), id("keyed").key("k").deduplicate("d", OnDuplicate.REFUSE));
    flows.pausedQueue.enqueue(() -> flows.echoPayment(CARD), id("delayed").delay(ofSeconds(10)));
    flows.pausedQueue.enqueue(() -> flows.echoPayment(CARD), id("cancelled")).cancel();
    dbos.schedules().create(Schedule.of("yearly", "0 0 1 1 *", "Kept.tick").zone("Europe/Paris"));
  }

  private static void waitForStatus(DBOS dbos, String workflowId, WorkflowStatus expectedStatus) {
    waitUntil(
        "workflow '" + workflowId + "' has status " + expectedStatus,
        () -> dbos.handle(workflowId, Void.class).status() == expectedStatus);
  }
}
