package org.dbos4j.chaos;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.tests.support.Await.TIMEOUT;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.dbos4j.ClientConfig;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSClient;
import org.dbos4j.WorkflowHandle;
import org.dbos4j.chaos.support.FaultInjectingProxy;
import org.dbos4j.chaos.support.PostgresCluster;
import org.dbos4j.chaos.support.PostgresClusterExtension;
import org.dbos4j.chaos.support.ProxyConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Replies and notifications are lost between a process and a healthy server.
@ExtendWith(PostgresClusterExtension.class)
class NetworkTest {
  private static final Pattern WRITE =
      Pattern.compile("INSERT|UPDATE|DELETE|\\.(deliver_message|insert_workflow)\\(");

  /// Excludes what depends on timing: marker entries of waits, row IDs and stack traces.
  private static final String HISTORY_QUERY =
      """
      SELECT concat_ws(' ', workflow_id, generation, fact)
      FROM dbos.workflow JOIN (
        SELECT id, concat_ws(' ', position, kind, name, mark,
          CASE WHEN kind <> 'start' AND mark = 'SUCCESS' THEN value END) AS fact
        FROM dbos.step WHERE mark <> 'WAITING' AND attempt > 0
        UNION ALL SELECT id, concat_ws(' ', topic, state, value) FROM dbos.message
        UNION ALL SELECT id, concat_ws(' ', subject, number, value) FROM dbos.output
        UNION ALL SELECT id, concat_ws(' ', status, value) FROM dbos.outcome) facts USING (id)
      ORDER BY 1
      """;

  private final PostgresCluster cluster;

  NetworkTest(PostgresCluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void lostRepliesToEveryKindOfWriteLeaveTheSameHistory() throws Exception {
    WriteScenario.run(PostgresCluster.createConfig(cluster.url()).schema("reference"));
    DBOS.migrate(PostgresCluster.createConfig(cluster.url()).schema("lossy").build());
    try (FaultInjectingProxy proxy = new FaultInjectingProxy(cluster)) {
      // Each distinct list of statements loses its first reply, and then one in four.
      Set<List<String>> seenTransactions = ConcurrentHashMap.newKeySet();
      Random random = new Random(1);
      proxy.dropCommitReplies(statements ->
          statements.stream().anyMatch(WRITE.asPredicate())
              && (seenTransactions.add(List.copyOf(statements)) || random.nextInt(4) == 0));
      WriteScenario.run(PostgresCluster.createConfig(proxy.url()).schema("lossy"));
      assertThat(proxy.getLostReplyCount()).isGreaterThan(20);
    }
    assertThat(cluster.queryColumn(HISTORY_QUERY.replace("dbos.", "lossy.")))
        .hasSizeGreaterThan(30)
        .containsExactlyElementsOf(
            cluster.queryColumn(HISTORY_QUERY.replace("dbos.", "reference.")));
  }

  @Test
  void messageArrivesAfterListenConnectionCloses() throws Exception {
    assertMessageArrivesAfter("closed", ProxyConnection::close);
  }

  @Test
  void messageArrivesAfterListenConnectionStalls() throws Exception {
    assertMessageArrivesAfter("stalled", connection -> connection.stall(ofDays(1)));
  }

  /// `outcomePollInterval` is one day, so only a new `LISTEN` connection can wake the receiver.
  private void assertMessageArrivesAfter(String schema, Consumer<ProxyConnection> fault)
      throws Exception {
    try (FaultInjectingProxy proxy = new FaultInjectingProxy(cluster);
        JobApplication listener =
            JobApplication.launch(
                PostgresCluster.createConfig(proxy.url())
                    .schema(schema)
                    .outcomePollInterval(ofDays(1)));
        DBOSClient sender =
            new DBOSClient(
                ClientConfig.builder().databaseUrl(cluster.url()).schema(schema).build())) {
      WorkflowHandle<String> receiver =
          listener.dbos.start(() -> listener.receiveInMemory("topic"));
      waitUntil(
          "the receiver is waiting", () -> !cluster.query("TABLE " + schema + ".step").isEmpty());
      waitUntil("LISTEN is sent", () -> !proxy.getListenConnections().isEmpty());
      List<ProxyConnection> oldConnections = proxy.getListenConnections();
      oldConnections.forEach(fault);

      sender.send(receiver.id(), "topic", "hello");
      assertThat(receiver.result(TIMEOUT)).isEqualTo("hello");
      waitUntil(
          "LISTEN is sent on a new connection",
          () -> !oldConnections.containsAll(proxy.getListenConnections()));
    }
  }
}
