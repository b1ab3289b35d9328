package org.dbos4j.tests.cancellation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.Step;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowCancelledException;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Tests compensations whose process is killed.
@Timeout(180)
class CompensationCrashTest extends TestCluster {
  static class Flows {
    private final EventLog eventLog;

    Flows(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Step
    void reachPoint(String point) {
      eventLog.record(point);
    }

    @Workflow
    void bookTrip(List<String> bookings) throws IOException {
      for (String booking : bookings) {
        Durable.onFailure(() -> reachPoint("compensate " + booking));
        reachPoint("book " + booking);
      }
      throw new IOException("declined");
    }
  }

  @Test
  void peerFinishesInterruptedCompensationAndCompensatesCancelAfterCrash() {
    DBOSClient client = openClient();
    ChildProcess child = startWorker(Flows.class, "compensate hotel", "book boat");
    var failed =
        client.enqueue("work", "Flows.bookTrip", Void.class, List.of("flight", "hotel", "car"));
    child.output().waitForEvent("compensate hotel");
    var cancelled =
        client.enqueue("work", "Flows.bookTrip", Void.class, List.of("train", "boat", "bicycle"));
    child.output().waitForEvent("book boat");
    child.kill();
    assertThat(child.output().getEvents("compensate"))
        .containsExactly("compensate car", "compensate hotel");
    cancelled.cancel();

    launch(Flows.class);
    assertThatThrownBy(failed::result).hasRootCauseMessage("declined");
    assertThatThrownBy(cancelled::result).isInstanceOf(WorkflowCancelledException.class);
    assertThat(eventLog.getEvents())
        .containsExactlyInAnyOrder(
            "compensate hotel", "compensate flight", "compensate boat", "compensate train")
        .containsSubsequence("compensate hotel", "compensate flight")
        .containsSubsequence("compensate boat", "compensate train");
  }
}
