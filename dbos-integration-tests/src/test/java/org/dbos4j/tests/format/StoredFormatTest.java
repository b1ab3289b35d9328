package org.dbos4j.tests.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dbos4j.tests.format.FormatWorkflows.CARD;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import org.dbos4j.DBOS;
import org.dbos4j.QueueLimits;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.dbos4j.tests.format.FormatWorkflows.Payment;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A dump of each format version, with workflows in every state, opens and runs to completion.
@WithPostgres
class StoredFormatTest {
  @ParameterizedTest
  @ValueSource(strings = "format-1.sql")
  void completesWorkflowsInDump(String dump, TestDatabase database) throws Exception {
    restoreDump(dump, database);
    FormatWorkflows flows = FormatWorkflows.launch(database.config("kept"), false);
    try (DBOS dbos = flows.dbos) {
      assertThat(flows.pausedQueue.isPaused()).isTrue();
      assertThat(flows.pausedQueue.limits())
          .isEqualTo(QueueLimits.NONE.keyConcurrency(1).rate(100, ofSeconds(1)));
      assertThat(dbos.handle("blocked", Payment.class).status()).isEqualTo(WorkflowStatus.ENQUEUED);
      assertThat(dbos.handle("cancelled", Void.class).status()).isEqualTo(WorkflowStatus.CANCELLED);
      assertThat(dbos.handle("timed-out", Void.class).status()).isEqualTo(WorkflowStatus.TIMED_OUT);
      assertThat(dbos.getEvent("lending-0", "state", String.class, ZERO)).contains("waiting");

      flows.pausedQueue.resume();
      assertThat(dbos.workflows().resume("halted")).isTrue();
      dbos.send("lending-0", "go", true);

      for (String id :
          List.of(
              "succeeded",
              "crashed",
              "sleeping",
              "retrying",
              "halted",
              "lending",
              "blocked",
              "keyed",
              "delayed")) {
        assertThat(dbos.handle(id, Payment.class).result()).as(id).isEqualTo(CARD);
      }
      for (String id : List.of("failed", "undoing")) {
        assertThatThrownBy(dbos.handle(id, Void.class)::result)
            .cause()
            .isInstanceOf(IOException.class)
            .hasMessage("declined");
      }
      assertThat(dbos.readStream("lending-0", "log", String.class))
          .containsExactly("before", "after");
      assertThat(dbos.handle(dbos.schedules().trigger("yearly"), Instant.class).result())
          .isNotNull();
      assertThat(flows.executedSteps).containsExactlyInAnyOrder("hang crashed", "hang undoing");
    }
  }

  /// Omits psql's commands and pg_dump's settings, some of which older servers lack.
  private static void restoreDump(String dump, TestDatabase database) throws Exception {
    try (InputStream in = StoredFormatTest.class.getResourceAsStream(dump);
        Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(
          new String(in.readAllBytes(), UTF_8)
              .replaceAll("(?m)^(\\\\|SET (?!check_function_bodies)|CREATE SCHEMA ).*$", "")
              .replace(DumpGenerator.SCHEMA, database.schema()));
    }
  }
}
