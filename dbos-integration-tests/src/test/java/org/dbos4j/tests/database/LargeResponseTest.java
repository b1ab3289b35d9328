package org.dbos4j.tests.database;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.WorkflowOptions.id;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.dbos4j.DatabaseException;
import org.dbos4j.Durable;
import org.dbos4j.Queue;
import org.dbos4j.Workflow;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// If client and server both write more than the socket buffers hold, neither reads. No timeout
/// detects that deadlock.
class LargeResponseTest extends TestCluster {
  private static final int BATCH_SIZE = 8000;

  static class Flows {
    volatile Queue queue;

    @Workflow
    String buildText(int length) {
      return "€".repeat(length);
    }

    @Workflow
    int enqueueChildren() {
      Durable.start(() -> buildText(1_000_000)).result();
      return queue
          .enqueueAll(
              range(BATCH_SIZE), this::buildText, LargeResponseTest::createLargeResponseOptions)
          .size();
    }
  }

  private static WorkflowOptions createLargeResponseOptions(int n) {
    return id(n + "-".repeat(1000)).attribute("tenant", "acme").delay(ofDays(1));
  }

  /// Real networks buffer far less than loopback.
  private String buildSmallBufferUrl() {
    return database.url() + (database.url().contains("?") ? "&" : "?") + "sendBufferSize=65536";
  }

  private Node<Flows> launchNode() {
    return launch(Flows.class, newConfig().databaseUrl(buildSmallBufferUrl()));
  }

  @Test
  void largeBatchIsStoredWithItsMessages() {
    assertStoredWithMessages(LargeResponseTest::createLargeResponseOptions);
  }

  @Test
  void largeBatchIsStoredWithItsMessagesOnAutocommitConnection() throws SQLException {
    Connection connection = closeAfterTest(DriverManager.getConnection(buildSmallBufferUrl()));
    assertStoredWithMessages(n -> createLargeResponseOptions(n).connection(connection));
    assertThat(connection.getAutoCommit()).isTrue();
  }

  private void assertStoredWithMessages(Function<Integer, WorkflowOptions> options) {
    var node = launchNode();
    var enqueueFuture =
        CompletableFuture.supplyAsync(() ->
            node.workQueue()
                .enqueueAll(
                    range(BATCH_SIZE),
                    node.flows()::buildText,
                    n -> options.apply(n).message("go", n)));

    assertThat(enqueueFuture).succeedsWithin(ofSeconds(30));
    assertThat(sql.queryLong("SELECT count(*) FROM message")).isEqualTo(BATCH_SIZE);
  }

  @Test
  @Tag("slow")
  void veryLargeBatchWithoutAttributesIsStoredWithItsMessages() {
    var node = launchNode();
    // Large sequence numbers fill the socket buffer with fewer rows.
    sql.execute("SELECT setval('turn', 1e18::bigint)");
    Function<Integer, WorkflowOptions> options = n -> id("w" + n).delay(ofDays(1)).message("go", n);
    var enqueueFuture =
        CompletableFuture.supplyAsync(() ->
            node.workQueue().enqueueAll(range(240_000), node.flows()::buildText, options).size());

    assertThat(enqueueFuture).succeedsWithin(ofSeconds(90)).isEqualTo(240_000);
  }

  @Test
  void batchOnAutocommitConnectionIsAtomic() {
    var node = launchNode();
    sql.execute("ALTER TABLE message ADD CHECK (false)");
    var connection = database.connect();
    Function<Integer, WorkflowOptions> options =
        n -> id("w" + n).attribute("tenant", "acme").message("go", n).connection(connection);

    assertThatThrownBy(
            () -> node.workQueue().enqueueAll(range(100), node.flows()::buildText, options))
        .isInstanceOf(DatabaseException.class);
    assertThat(sql.queryLong("SELECT count(*) FROM workflow")).isZero();
  }

  @Test
  void batchJoinsTransactionOpenedBySqlBegin() throws SQLException {
    var node = launchNode();
    var connection = database.connect();
    Function<Integer, WorkflowOptions> options =
        n -> createLargeResponseOptions(n).message("go", n).connection(connection);

    try (var statement = connection.createStatement()) {
      statement.execute("BEGIN");
      node.workQueue().enqueueAll(range(100), node.flows()::buildText, options);
      statement.execute("ROLLBACK");
    }
    assertThat(sql.queryLong("SELECT count(*) FROM workflow")).isZero();
  }

  @Test
  void manyChildrenAreStoredAfterReadingLargeResult() {
    var node = launchNode();
    node.flows().queue = node.workQueue();

    assertThat(node.dbos().start(node.flows()::enqueueChildren).result(ofSeconds(30)))
        .isEqualTo(BATCH_SIZE);
  }
}
