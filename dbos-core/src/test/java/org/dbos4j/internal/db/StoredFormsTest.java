package org.dbos4j.internal.db;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import org.dbos4j.QueueLimits;
import org.dbos4j.internal.model.CallKind;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.StoredChild;
import org.junit.jupiter.api.Test;

/// Pins the stored names that a rename of Java code would change without a compile error.
class StoredFormsTest {
  @Test
  void queueLimitsKeepTheirJson() {
    QueueLimits limits =
        QueueLimits.NONE
            .concurrency(1)
            .workerConcurrency(2)
            .rate(3, Duration.ofSeconds(4))
            .keyConcurrency(5);
    String json =
"""
{"concurrency":1,"workerConcurrency":2,"rate":{"count":3,"period":"PT4S"},"keyConcurrency":5,"keyRate":null}\
""";
    assertThat(StoredQueueLimits.encode(limits)).isEqualTo(json);
    assertThat(StoredQueueLimits.decode(json)).isEqualTo(limits);
  }

  @Test
  void childrenKeepTheirJson() {
    String json = StoredChild.encode(new StoredChild(12, "order-7-0"));
    assertThat(json).isEqualTo("[{\"number\":12,\"id\":\"order-7-0\"}]");
    assertThat(StoredChild.removeRowIds(json)).isEqualTo("[{\"number\":0,\"id\":\"order-7-0\"}]");
  }

  @Test
  void historyEntriesKeepTheirKindsAndStatuses() {
    assertThat(Stream.of(CallKind.values()).map(CallKind::getStoredName).collect(joining(" ")))
        .isEqualTo(
            "step async sleep send recv set_event get_event stream start result completed value patch undo stop");
    assertThat(Stream.of(CallStatus.values()).map(CallStatus::name).collect(joining(" ")))
        .isEqualTo(
            "SUCCESS ERROR CANCELLED TIMED_OUT HALTED DELETED EXPIRED RETRY WAITING REJECTED");
  }
}
