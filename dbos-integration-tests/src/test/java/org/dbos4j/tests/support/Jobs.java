package org.dbos4j.tests.support;

import static java.time.Duration.ofDays;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;

/// General-purpose workflows for the tests of queues, schedules, transactions and the client.
public class Jobs {
  public record Parcel(String to, BigDecimal price, List<Instant> scans) {}

  private final EventLog eventLog;

  public Jobs(EventLog eventLog) {
    this.eventLog = eventLog;
  }

  @Workflow
  public String run(String label) {
    Durable.step("run", () -> eventLog.record("run " + label));
    return label;
  }

  @Workflow
  public String receiveMessage() {
    Durable.setEvent("listening", true);
    return Durable.recv("topic", String.class, ofDays(1)).orElseThrow();
  }

  @Workflow
  public List<Parcel> ship(Parcel parcel, int copies) {
    Durable.writeStream("shipped", parcel);
    return Collections.nCopies(copies, parcel);
  }

  @Workflow
  public void tick(Instant fireTime, String label) {
    Durable.step("tick", () -> eventLog.record(label + " " + fireTime));
  }

  @Workflow
  public void fail() throws IOException {
    throw new IOException("no luck");
  }
}
