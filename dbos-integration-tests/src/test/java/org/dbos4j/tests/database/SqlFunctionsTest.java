package org.dbos4j.tests.database;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.defaults;
import static org.dbos4j.WorkflowOptions.id;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.dbos4j.TypeToken;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.WorkflowOptions.OnDuplicate;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.tests.support.Jobs;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SqlFunctionsTest extends TestCluster {
  private Node<Jobs> node;

  @BeforeEach
  void launchNode() {
    node = launch(Jobs.class);
  }

  @Test
  void plainJsonIsDeserializedToTypedArguments() {
    String id =
        callFunction(
            """
            enqueue('work', 'Jobs.ship',
              '[{"to": "Oslo", "price": 1.50, "scans": ["1970-01-01T00:00:00Z"]}, 1]')
            """);
    assertThat(UUID.fromString(id).version()).isEqualTo(7);
    assertThat(node.dbos().handle(id, new TypeToken<List<Jobs.Parcel>>() {}).result())
        .containsExactly(new Jobs.Parcel("Oslo", new BigDecimal("1.50"), List.of(Instant.EPOCH)));
  }

  @Test
  void everyOptionIsStored() {
    String call =
        """
        enqueue('work', 'Jobs.run', '["a"]', id => '%s', app => 'tests', priority => -3, key => 'k',
          delay => '1 hour', timeout => '1 day', deduplication_key => 'd')
        """;
    for (String id : List.of("first", "first", "second")) {
      assertThat(callFunction(call.formatted(id))).isEqualTo("first");
    }
    assertThat(node.dbos().workflows().get("first"))
        .extracting("app", "priority", "key", "timeout", "status")
        .containsExactly(APP_NAME, -3, "k", ofDays(1), WorkflowStatus.DELAYED);
    WorkflowOptions deduplicated = defaults().deduplicate("d", OnDuplicate.RETURN_EXISTING);
    var handle = node.workQueue().enqueue(() -> node.flows().run("b"), deduplicated);
    clock.advanceBy(ofHours(1));
    assertThat(handle.result()).isEqualTo("a");
  }

  @Test
  void messageResumesSuspendedWorkflowAndIsStoredOnce() {
    var handle = node.dbos().start(node.flows()::receiveMessage, id("l"));
    waitUntil("the workflow is suspended", () -> handle.status() == WorkflowStatus.WAITING);
    callFunction("send('l', 'topic', '\"one\"', 'key')");
    callFunction("send('l', 'topic', '\"two\"', 'key')");
    assertThat(handle.result()).isEqualTo("one");
    assertThat(sql.queryLong("SELECT count(*) FROM message")).isOne();
  }

  @Test
  void triggerEnqueuesInItsTransaction() {
    sql.execute(
        """
        CREATE TABLE signup (address text);
        CREATE FUNCTION welcome() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
          PERFORM enqueue('work', 'Jobs.run', jsonb_build_array(NEW.address),
            id => 'welcome-' || NEW.address, app => 'tests');
          RETURN NULL;
        END $$;
        CREATE TRIGGER welcome AFTER INSERT ON signup FOR EACH ROW EXECUTE FUNCTION welcome()
        """);
    sql.execute("BEGIN; INSERT INTO signup VALUES ('rolled back'); ROLLBACK");
    sql.execute("INSERT INTO signup VALUES ('o''brien'), ('\"ü\"')");
    eventLog.waitForEvents("run", 2);
    assertThat(eventLog.getEvents()).containsExactlyInAnyOrder("run o'brien", "run \"ü\"");
    assertThat(sql.queryLong("SELECT count(*) FROM workflow")).isEqualTo(2);
  }

  @Test
  void invalidCallsAreRejectedBeforeAnyWrite() {
    callFunction("enqueue('work', 'Jobs.receiveMessage', id => 'l', app => 'tests')");
    Map.of(
            "enqueue('', 'Jobs.run')", "queue's name",
            "enqueue('work', NULL)", "workflow's name",
            "enqueue('work', 'Jobs.run', '{}')", "JSON array",
            "enqueue('work', 'Jobs.run', app => 'My App')", "application's name",
            "enqueue('work', 'Jobs.run', delay => '-1 s')", "delay",
            "enqueue('work', 'Jobs.run', key => repeat('k', 1025))", "1024 bytes",
            "enqueue('work', 'Jobs.run', id => 'l')", "another name",
            "enqueue('work', 'Jobs.receiveMessage', id => 'l', app => 'other-app')",
                "or application",
            "send('nobody', 'topic', '1')", "no workflow with the ID 'nobody'",
            "send('l', 'topic', 'null')", "must not be null")
        .forEach((call, expectedMessage) ->
            assertThatThrownBy(() -> callFunction(call)).hasMessageContaining(expectedMessage));
    assertThat(
            sql.queryStrings(
                "SELECT workflow_id FROM workflow UNION ALL SELECT value FROM message"))
        .containsExactly("l");
  }

  private String callFunction(String call) {
    return sql.queryString("SELECT " + call);
  }
}
