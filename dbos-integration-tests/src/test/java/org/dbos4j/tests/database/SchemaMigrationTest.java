package org.dbos4j.tests.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.dbos4j.DBOS;
import org.dbos4j.DBOSClient;
import org.dbos4j.DBOSException;
import org.dbos4j.Durable;
import org.dbos4j.Workflow;
import org.dbos4j.tests.support.TestCluster;
import org.junit.jupiter.api.Test;

class SchemaMigrationTest extends TestCluster {
  static class Flows {

    @Workflow
    int computeAnswer() {
      return Durable.step("answer", Integer.class, () -> 42);
    }
  }

  @Test
  void concurrentMigrationsCreateMissingSchema() throws Exception {
    sql.execute("DROP SCHEMA " + database.schema());
    CyclicBarrier barrier = new CyclicBarrier(8);
    Callable<Integer> migrate =
        () -> {
          int arrivalIndex = barrier.await();
          migrateSchema();
          return arrivalIndex;
        };
    ExecutorService threads = Executors.newFixedThreadPool(8);
    closeAfterTest(threads::shutdownNow);
    for (Future<Integer> migration : threads.invokeAll(Collections.nCopies(8, migrate))) {
      migration.get();
    }
    assertThat(launch(Flows.class, newConfig().migrate(false)).flows().computeAnswer())
        .isEqualTo(42);
  }

  @Test
  void outdatedSchemaIsRejectedUnchangedWithMigrateOffAndLaunchCanBeRetried() {
    DBOS dbos = closeAfterTest(new DBOS(newConfig().migrate(false).build()));
    Flows flows = dbos.register(Flows.class);
    assertThatThrownBy(dbos::launch)
        .isInstanceOf(DBOSException.class)
        .hasMessageContainingAll(database.schema(), "DBOS.migrate");
    assertThatThrownBy(() -> new DBOSClient(database.clientConfig()))
        .hasMessageContaining("DBOS.migrate");
    assertThat(listTables()).isEmpty();

    DBOS.migrate(dbos.config());
    dbos.launch();
    assertThat(flows.computeAnswer()).isEqualTo(42);
  }

  @Test
  void newerSchemaIsRejectedOnlyIfIncompatible() {
    migrateSchema();
    sql.execute("INSERT INTO dbos4j_migration (version, oldest_reader) VALUES (900, 1)");
    assertThat(launch(Flows.class).flows().computeAnswer()).isEqualTo(42);

    sql.execute("INSERT INTO dbos4j_migration (version, oldest_reader) VALUES (901, 901)");
    for (boolean migrate : List.of(true, false)) {
      assertThatThrownBy(() -> launch(Flows.class, newConfig().migrate(migrate)))
          .isInstanceOf(DBOSException.class)
          .hasMessageContainingAll("901", "too new");
    }
  }

  @Test
  void schemaOfOtherProductIsRejectedUnchanged() {
    sql.execute("CREATE TABLE workflow_status (workflow_uuid text)");
    assertThatThrownBy(() -> launch(Flows.class))
        .isInstanceOf(DBOSException.class)
        .hasMessageContainingAll("workflow_status", "schema setting");
    assertThat(listTables()).containsExactly("workflow_status");
  }

  @Test
  void conflictingTableIsReportedAndMigrationRollsBack() {
    sql.execute("CREATE TABLE message (text text)");
    assertThatThrownBy(() -> launch(Flows.class))
        .isInstanceOf(DBOSException.class)
        .hasMessageContaining("message");
    assertThat(listTables()).containsExactly("message");
  }

  @Test
  void everyTableHasComment() {
    migrateSchema();
    assertThat(
            sql.queryStrings(
                """
                SELECT relname FROM pg_class WHERE relnamespace = current_schema::regnamespace
                  AND relkind = 'r' AND obj_description(oid, 'pg_class') IS NULL
                """))
        .containsExactly("dbos4j_migration");
  }

  @Test
  void everyTableHasReplicaIdentity() {
    migrateSchema();
    assertThat(
            sql.queryStrings(
                """
                SELECT relname FROM pg_class c WHERE relnamespace = current_schema::regnamespace
                  AND relkind = 'r' AND relreplident <> 'f'
                  AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)
                """))
        .isEmpty();
  }

  private List<String> listTables() {
    return sql.queryStrings("SELECT tablename FROM pg_tables WHERE schemaname = current_schema");
  }
}
