package org.dbos4j.console.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dbos4j.ChangeOptions;
import org.dbos4j.DBOSClient;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/// The commands on a database with no running application.
@WithPostgres
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CommandLineTest {
  private TestDatabase database;
  private CommandRunner dbos;
  private DBOSClient client;

  @BeforeAll
  void migrate(TestDatabase database) {
    this.database = database;
    dbos = new CommandRunner(database, Clock.systemUTC());
    dbos.run("migrate");
    client = new DBOSClient(database.clientConfig());
  }

  @AfterEach
  void deleteAll() {
    client.workflows().delete(WorkflowFilter.all(), ChangeOptions.defaults());
  }

  @AfterAll
  void close() {
    client.close();
  }

  @Test
  void valuesAreStoredUnchangedAndControlCharactersAreEscaped() {
    String id = "a\033[2J";
    dbos.run("workflow enqueue q A.b 12.50 123456789012345678901234567890 --id " + id);
    dbos.run("workflow send " + id + " t {\"n\":1.10}");
    assertThat(dbos.run("workflow show " + id))
        .contains("[12.50,123456789012345678901234567890]", "{\"n\":1.10}")
        .doesNotContain("\033");
    assertThat(dbos.run("workflow list --since 2h")).contains("u001b[2J").doesNotContain("\033");
    assertThat(dbos.run("workflow list --json")).startsWith("[").contains("\"ENQUEUED\"");
    assertThat(dbos.run("workflow show --json " + id)).contains("\"messages\":[{");
  }

  @Test
  void sendToEndedWorkflowIsRejected() {
    enqueue("one");
    dbos.run("workflow cancel one");
    dbos.runExpecting(1, "workflow send one topic 1");
    assertThat(dbos.getStderr()).contains("'one' has ended");
  }

  @Test
  void bulkChangesReportCountAndRequireConfirmation() {
    enqueue("one", "two");
    dbos.runExpecting(5, "workflow cancel --queue q");
    assertThat(dbos.getStderr()).contains("2 workflows", "--yes");
    assertThat(dbos.run("workflow cancel --queue q --yes")).contains("Cancelled 2 workflows");
    assertThat(dbos.run("workflow resume one")).contains("Resumed one");
    assertThat(dbos.run("workflow fork one --from 0 --new-id copy")).contains("copy");
    dbos.runExpecting(5, "workflow delete one");
    dbos.run("workflow delete one --yes");
    dbos.runExpecting(3, "workflow show one");
  }

  @Test
  void usageErrorsReportCauseAndRedactPassword() {
    dbos.runExpecting(2, "workflow list --since 01/02/2027");
    assertThat(dbos.getStderr()).contains("ambiguous");
    dbos.runExpecting(2, "workflow enqueue q A.b bare");
    assertThat(dbos.getStderr()).contains("JSON");
    dbos.runExpecting(2, "workflow list postgresql://u:secret@localhost/db");
    assertThat(dbos.getStderr()).contains("Unknown argument").doesNotContain("secret");
  }

  @Test
  void missingSchemaOrDatabaseSuggestsMigrate() {

    dbos.runExpecting(4, "problems --schema absent");
    assertThat(dbos.getStderr()).contains("'dbos migrate'", "--schema");
    dbos.runExpecting(
        4, "problems --url", database.url().replaceFirst("(//[^/]*/)\\w+", "$1absent"));
    assertThat(dbos.getStderr()).contains("'dbos migrate'", "correct the URL");
  }

  @Test
  void emptyResultReportsUnknownNames() {
    enqueue("one");
    assertThat(dbos.run("Workflow LS --Name a.b --queue q -n 1,000")).isEmpty();
    assertThat(dbos.getStderr()).contains("the name 'a.b'").doesNotContain("the queue");
  }

  @Test
  void ambiguousNameRequiresAppOption() {
    String[] cronAndWorkflow = {"0 0 29 2 *", "A.b"};
    dbos.run("schedule create nightly --app one", cronAndWorkflow);
    dbos.run("schedule create nightly --app Two", cronAndWorkflow);
    dbos.runExpecting(1, "schedule pause nightly");
    assertThat(dbos.getStderr()).contains("one, two", "--app");
    dbos.run("schedule pause nightly --app two");
    assertThat(dbos.runJson("schedule list").findValuesAsText("paused"))
        .containsExactly("false", "true");
  }

  @Test
  void versionHelpCompletionAndEmptyListingSucceed() {
    assertThat(dbos.run("--version")).startsWith("dbos4j ");
    assertThat(dbos.run("help queue")).contains("limit");
    assertThat(dbos.runJson("problems")).isEmpty();
    assertThat(dbos.run("workflow fork --help")).contains("--from");
    assertThat(dbos.run("completion")).contains("backfill", "timed-out");
  }

  @Test
  void promptAcceptsOnlyYes() {
    enqueue("one", "two");
    for (String answer : new String[] {"n", "", null}) {
      dbos.runWithAnswer(answer, 5, "workflow delete one two");
      assertThat(dbos.getStderr())
          .containsSubsequence("2 workflows", "[y/N]", "Nothing was changed");
      assertThat(listStoredIds()).hasSize(2);
    }
    assertThat(dbos.runWithAnswer(" Yes ", 0, "workflow delete one two")).contains("Deleted 2");
    assertThat(listStoredIds()).isEmpty();
  }

  @Test
  void listingSpansPagesAndReportsTruncation() {
    String[] ids = IntStream.range(0, 1003).mapToObj(i -> "w" + i).toArray(String[]::new);
    enqueue(ids);
    assertThat(dbos.listIds("--all")).hasSize(ids.length).containsOnly(ids);
    assertThat(dbos.getStderr()).isEmpty();
    assertThat(dbos.run("workflow list --prefix w --limit 1001").lines().toList())
        .hasSize(1 + 1001)
        .doesNotHaveDuplicates();
    assertThat(dbos.getStderr()).contains("More workflows match");
    assertThat(dbos.listIds("")).hasSize(100);
  }

  @Test
  void statusIsCaseInsensitive() {
    enqueue("kept", "stopped");
    client.workflows().cancel("stopped");
    assertThat(dbos.listIds("--status enqueued")).containsExactly("kept");
    assertThat(dbos.listIds("--status Timed-Out,CANCELLED")).containsExactly("stopped");
    dbos.runExpecting(2, "workflow list --status don");
    assertThat(dbos.getStderr()).contains("'don'", "SUCCESS");
  }

  @Test
  void sinceAndUntilFilterByCreationTime() {
    enqueue("one");
    Instant created = client.workflows().get("one").createdAt();
    CommandRunner later =
        new CommandRunner(database, Clock.fixed(created.plusSeconds(5400), ZoneOffset.UTC));
    assertThat(later.listIds("--since 90m")).containsExactly("one");
    assertThat(later.listIds("--since 89m")).isEmpty();
    assertThat(later.listIds("--until " + created)).isEmpty();
    assertThat(later.listIds("--since 2020-01-01 --until " + created.plusMillis(1)))
        .containsExactly("one");
  }

  @Test
  void commonOptionsMayComeFirst() {
    enqueue("one");
    assertThat(dbos.run("--json --yes workflow delete one")).contains("\"changed\":1");
  }

  @Test
  void purgeCountsFirstAndUsesDisplayedCutoff() throws SQLException {
    enqueue("old-1", "old-2", "recent", "unfinished");
    finishDaysAgo("old-1", 40);
    finishDaysAgo("old-2", 31);
    finishDaysAgo("recent", 25);
    dbos.runWithAnswer("n", 5, "purge --older-than 30d");
    assertThat(dbos.getStderr()).containsSubsequence("2 workflows", "[y/N]");
    assertThat(listStoredIds()).hasSize(4);

    // If the local clock is behind, the same cutoff must not delete newer workflows.
    CommandRunner slow =
        new CommandRunner(database, Clock.offset(Clock.systemUTC(), Duration.ofDays(-20)));
    String purge = "purge --older-than " + client.now().minus(Duration.ofDays(30));
    assertThat(slow.runWithAnswer("y", 0, purge)).contains("Deleted 2 workflows");
    assertThat(listStoredIds()).containsExactlyInAnyOrder("recent", "unfinished");
  }

  @Test
  void migrateGrantsRequiredPrivilegesToExistingRole() throws SQLException {
    String role = database.schema() + " App";
    String quoted = '"' + role + '"';
    dbos.runExpecting(1, "migrate --grant", role);
    assertThat(dbos.getStderr()).contains("nothing was granted", role);
    enqueue("one");
    executeSql("CREATE ROLE " + quoted);
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      assertThat(dbos.run("migrate --grant", role)).contains("Granted privileges to " + role);
      statement.execute("SET ROLE " + quoted);
      assertThat(statement.executeUpdate("UPDATE task SET priority = 1")).isOne();
      assertThatThrownBy(() -> statement.execute("CREATE TABLE mine ()"))
          .hasMessageContaining("permission denied");
    } finally {
      executeSql("DROP OWNED BY " + quoted + "; DROP ROLE " + quoted);
    }
  }

  private void enqueue(String... ids) {
    Stream.of(ids)
        .map(id -> client.enqueueAsync(WorkflowOptions.id(id), "q", "A.b", String.class))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private void finishDaysAgo(String id, int days) throws SQLException {
    client.workflows().cancel(id);
    executeSql(
        """
        WITH aged AS (UPDATE workflow SET created_at = created_at - %s
          WHERE workflow_id = '%s' RETURNING id, created_at)
        UPDATE outcome SET created_at = aged.created_at, finished_at = aged.created_at
        FROM aged WHERE outcome.id = aged.id
        """
            .formatted(TimeUnit.DAYS.toMicros(days), id));
  }

  private List<String> listStoredIds() {
    return client.workflows().list(WorkflowFilter.all()).items().stream()
        .map(WorkflowInfo::id)
        .toList();
  }

  private void executeSql(String sql) throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
