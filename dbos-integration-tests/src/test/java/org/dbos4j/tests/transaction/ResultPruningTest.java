package org.dbos4j.tests.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.WorkflowOptions.id;

import java.sql.SQLException;
import javax.sql.DataSource;
import org.dbos4j.Durable;
import org.dbos4j.TransactionOptions;
import org.dbos4j.Workflow;
import org.dbos4j.internal.jdbc.connect.ConnectionFactory;
import org.dbos4j.tests.support.EventLog;
import org.dbos4j.tests.support.Node;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class ResultPruningTest extends TestCluster {
  static class Postings {
    private final EventLog eventLog;
    volatile DataSource externalDataSource;

    Postings(EventLog eventLog) {
      this.eventLog = eventLog;
    }

    @Workflow
    String post() throws SQLException {
      return Durable.transaction(
          "post",
          String.class,
          TransactionOptions.defaults().dataSource(externalDataSource),
          _ -> {
            eventLog.record(Durable.workflowId());
            return Durable.workflowId();
          });
    }
  }

  private Node<Postings> node;

  @Test
  void onlyExpiredResultsThatNoStepCanReplayAreDeleted() {
    node = launch(Postings.class);
    runWorkflows("checkpointed", "deleted", "continued", "uncheckpointed", "foreign", "recent");
    node.dbos().workflows().delete("deleted");
    // Simulates a crash between the commit and the checkpoint, followed by a cancel.
    sql.execute(
        """
        DELETE FROM step WHERE id IN (
          SELECT id FROM workflow WHERE workflow_id IN ('uncheckpointed', 'continued'));
        UPDATE outcome SET status = 'CANCELLED', value = NULL WHERE value = '"uncheckpointed"';
        UPDATE workflow SET generation = 1 WHERE workflow_id = 'continued';
        UPDATE transaction_result SET origin = 'another' WHERE value = '"foreign"';
        UPDATE transaction_result SET review_at = now() - interval '1 s' WHERE value <> '"recent"'
        """);

    runWorkflows("next");

    assertThat(sql.queryStrings("SELECT value::json #>> '{}' FROM transaction_result"))
        .containsExactlyInAnyOrder("uncheckpointed", "foreign", "recent", "next");
    assertThat(sql.queryStrings("SELECT origin FROM transaction_result WHERE review_at < now()"))
        .containsExactly("another");
    node.dbos().workflows().resume("uncheckpointed");
    assertThat(node.dbos().handle("uncheckpointed", String.class).result())
        .isEqualTo("uncheckpointed");
    assertThat(eventLog.countEvents("uncheckpointed")).isOne();
  }

  /// Uses a new data source, because the first use of a data source triggers pruning.
  private void runWorkflows(String... workflowIds) {
    node.flows().externalDataSource = ConnectionFactory.of(database.url(), null).getDataSource();
    for (String workflowId : workflowIds) {
      node.dbos().start(node.flows()::post, id(workflowId)).result();
    }
  }
}
