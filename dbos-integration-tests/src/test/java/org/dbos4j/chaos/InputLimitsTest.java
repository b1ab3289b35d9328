package org.dbos4j.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.dbos4j.chaos.support.PostgresCluster;
import org.dbos4j.chaos.support.SuiteRunner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Tests the input limits at their real sizes.
@Tag("slow")
@Timeout(600)
class InputLimitsTest {
  @Test
  void limitsHoldWithSmallHeap() throws Exception {
    try (PostgresCluster cluster = PostgresCluster.start()) {
      List<String> options = List.of("-Xmx160m", "-XX:+ExitOnOutOfMemoryError");
      SuiteRunner.assertPasses(cluster.url(), options, SmallHeapCases.class.getName());
    }
  }

  @Test
  void valueOfExactlyMaxSizeIsStored() throws Exception {
    String largest = "x".repeat((64 << 20) - "\"\"".length());
    try (PostgresCluster cluster = PostgresCluster.start();
        JobApplication jobs = JobApplication.launch(PostgresCluster.createConfig(cluster.url()))) {
      var receiver = jobs.dbos.start(() -> jobs.receive("topic"));
      assertThatThrownBy(() -> jobs.dbos.send(receiver.id(), "topic", largest + "x"))
          .hasMessageContaining("limit of 67,108,864 bytes");
      jobs.dbos.send(receiver.id(), "topic", largest);
      assertThat(receiver.result().equals(largest)).isTrue();
    }
  }
}
