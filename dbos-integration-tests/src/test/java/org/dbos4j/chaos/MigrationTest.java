package org.dbos4j.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dbos4j.tests.support.Await.waitUntil;

import java.sql.SQLException;
import org.dbos4j.chaos.support.PostgresCluster;
import org.junit.jupiter.api.Test;

/// A later release alters the tables while this release's workers are running.
class MigrationTest {
  /// Simulates a future migration, with the same `lock_timeout` as the real ones.
  private static final String NEXT_MIGRATION =
      """
      BEGIN;
      SET LOCAL lock_timeout = '500ms';
      INSERT INTO dbos.dbos4j_migration (version, oldest_reader) VALUES (1000, 1);
      ALTER TABLE dbos.outcome ADD COLUMN added int;
      ALTER TABLE dbos.step ADD COLUMN added int;
      ALTER TABLE dbos.task ADD COLUMN added int;
      ALTER TABLE dbos.workflow ADD COLUMN added int;
      ALTER TABLE dbos.queue ADD COLUMN added int;
      CREATE INDEX ON dbos.task (added) WHERE added IS NOT NULL;
      COMMIT
      """;

  @Test
  void oldWorkersContinueDuringMigration() throws Exception {
    try (PostgresCluster cluster = PostgresCluster.start();
        JobApplication jobs = JobApplication.launch(PostgresCluster.createConfig(cluster.url()));
        LoadGenerator load = new LoadGenerator(jobs)) {
      load.awaitMoreResults(50);
      waitUntil("the migration commits", () -> tryMigration(cluster));
      load.assertNothingLost(cluster);
      WriteScenario.run(PostgresCluster.createConfig(cluster.url()).appName("another"));
    }
  }

  private static boolean tryMigration(PostgresCluster cluster) throws SQLException {
    try {
      return cluster.query(NEXT_MIGRATION).isEmpty();
    } catch (SQLException e) {
      assertThat(e.getSQLState()).as("lock timeout or deadlock: %s", e).isIn("55P03", "40P01");
      return false;
    }
  }
}
