package org.dbos4j.tests.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.WorkflowOptions.id;

import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.dbos4j.DBOSClient;
import org.dbos4j.Durable;
import org.dbos4j.TypeToken;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class GenericTypesTest extends TestCluster {
  /// Without the type argument, each element would be deserialized as a string.
  private static final TypeToken<List<Instant>> INSTANT_LIST = new TypeToken<>() {};

  static class DateWorkflows {
    DateWorkflows(EventLog unused) {}

    @Workflow
    List<Instant> addOneDay(Instant time) throws SQLException {
      List<Instant> stored = Durable.transaction("read", INSTANT_LIST, _ -> List.of(time));
      Durable.writeStream("read", stored);
      return List.of(stored.getFirst().plusSeconds(86_400));
    }
  }

  @Test
  void typeTokenPreservesElementTypeOfResultStreamAndTransaction() {
    launch(DateWorkflows.class);
    DBOSClient client = openPollingClient(APP_NAME);
    var handle =
        client.enqueueAsync(
            id("d"), "work", "DateWorkflows.addOneDay", INSTANT_LIST, Instant.EPOCH);

    assertThat(handle.join().result()).containsExactly(Instant.parse("1970-01-02T00:00:00Z"));
    assertThat(client.readStream("d", "read", INSTANT_LIST))
        .containsExactly(List.of(Instant.EPOCH));
  }
}
