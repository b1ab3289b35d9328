package org.dbos4j.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.tests.support.Await.TIMEOUT;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.dbos4j.DBOS;
import org.dbos4j.SendOptions;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowOptions.OnDuplicate;
import org.dbos4j.chaos.support.PostgresCluster;
import org.dbos4j.chaos.support.PostgresClusterExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Special characters and large row IDs either work or are rejected before any write.
@ExtendWith(PostgresClusterExtension.class)
class IdentifiersTest {
  private final PostgresCluster cluster;

  IdentifiersTest(PostgresCluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void specialCharactersInIdsAndKeysArePreserved() throws Exception {
    // Random, so that Postgres cannot compress it to fit an index.
    String longest =
        new Random(1)
            .ints(1024, '!', '~')
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();
    try (JobApplication jobs =
        JobApplication.launch(PostgresCluster.createConfig(cluster.url()).schema("special"))) {
      for (String name :
          List.of("%", "_", "'; --", "\"", "\\", "{a,b}", "NULL", " ", "?$1:x", "😀", longest)) {
        WorkflowOptions options =
            WorkflowOptions.id(name)
                .key(name)
                .deduplicate(name, OnDuplicate.REFUSE)
                .attribute(name, name);
        WorkflowHandle<String> handle = jobs.queue.enqueue(() -> jobs.receive(name), options);
        assertThat(jobs.dbos.getEvent(name, name, Boolean.class, TIMEOUT)).contains(true);
        jobs.dbos.send(name, name, name, SendOptions.idempotencyKey(name));
        assertThat(handle.result(TIMEOUT)).isEqualTo(name);
        assertThat(cluster.queryColumn("SELECT workflow_id FROM special.workflow")).contains(name);
      }
    }
  }

  @Test
  void unstorableIdsAndKeysAreRejected() throws Exception {
    try (JobApplication jobs =
        JobApplication.launch(PostgresCluster.createConfig(cluster.url()).schema("rejected"))) {
      WorkflowOptions defaults = WorkflowOptions.defaults();
      List<Consumer<String>> operations =
          List.of(
              name -> jobs.queue.enqueue(jobs::drawRandom, WorkflowOptions.id(name)),
              name -> jobs.queue.enqueue(jobs::drawRandom, defaults.key(name)),
              name ->
                  jobs.queue.enqueue(
                      jobs::drawRandom, defaults.deduplicate(name, OnDuplicate.REFUSE)),
              name -> jobs.queue.enqueue(jobs::drawRandom, defaults.attribute("name", name)),
              name -> jobs.dbos.send("id", name, 1),
              name -> jobs.dbos.send("id", "topic", 1, SendOptions.idempotencyKey(name)),
              name -> jobs.dbos.getEvent("id", name, String.class, TIMEOUT));
      for (Consumer<String> operation : operations) {
        assertThatThrownBy(() -> operation.accept("")).hasMessageContaining("empty");
        assertThatThrownBy(() -> operation.accept("a\0")).hasMessageContaining("NUL");
        assertThatThrownBy(() -> operation.accept("x".repeat(10_000)))
            .hasMessageContaining("1024 bytes");
        assertThatThrownBy(() -> operation.accept("é".repeat(513)))
            .hasMessageContaining("1024 bytes");
      }
      assertThat(cluster.query("TABLE rejected.workflow")).isEmpty();
    }
  }

  @Test
  void schemaNameMayContainQuotes() throws Exception {
    WriteScenario.run(PostgresCluster.createConfig(cluster.url()).schema("it's \"a\" $$ ? \\"));
    assertThat(cluster.queryLong("SELECT count(*) FROM \"it's \"\"a\"\" $$ ? \\\".outcome"))
        .isPositive();
  }

  @Test
  void rowIdsMayExceedThirtyTwoBits() throws Exception {
    DBOS.migrate(PostgresCluster.createConfig(cluster.url()).schema("large_ids").build());
    cluster.query(
        """
        SELECT setval('large_ids.turn', (1::bigint << 31) - 2),
          setval(pg_get_serial_sequence('large_ids.message', 'number'), 1::bigint << 40)
        """);
    WriteScenario.run(PostgresCluster.createConfig(cluster.url()).schema("large_ids"));
    assertThat(cluster.queryLong("SELECT max(id) FROM large_ids.outcome"))
        .isGreaterThan(Integer.MAX_VALUE);
  }
}
