package org.dbos4j.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.dbos4j.testkit.TestDatabase;
import org.dbos4j.testkit.WithPostgres;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Runs every example as the command line does.
@WithPostgres
class DemoTest {
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final TestDatabase database;

  DemoTest(TestDatabase database) {
    this.database = database;
  }

  @Test
  void queueRunsInBatchesAndLeavesNoSchema() throws Exception {
    String text = runDemo("--workflows 4 --steps=2 --delay 50ms --workerConcurrency 2");
    assertThat(text.lines().filter(line -> line.contains(" is done"))).hasSize(4);
    assertThat(text.lines().filter(line -> line.matches(" +\\d  [.#]{50}"))).hasSize(4);
    var summary =
        Pattern.compile("\\(ideal 0.200s\\): real_time_elapsed=(.*)s, total_main_delay=(.*)s")
            .matcher(text);
    assertThat(summary.find()).as(text).isTrue();
    assertThat(Double.parseDouble(summary.group(1))).isGreaterThanOrEqualTo(0.2);
    assertThat(Double.parseDouble(summary.group(2))).isGreaterThanOrEqualTo(0.4);

    var schema =
        Pattern.compile("dbos4j_demo_\\w+").matcher(text).results().findAny().orElseThrow();
    try (var schemas = database.connect().getMetaData().getSchemas(null, schema.group())) {
      assertThat(schemas.next()).isFalse();
    }
  }

  @Test
  void consolePrintsItsLinkAndStopsAtEnter() throws Exception {
    ConsoleDemo.run(
        database.config("demo").build(),
        new ByteArrayInputStream(new byte[] {'\n'}),
        new PrintStream(output, true, UTF_8));
    assertThat(output.toString(UTF_8)).containsPattern("http://127.0.0.1:\\d+/\\?token=");
  }

  @Test
  void killedWorkflowResumesWithoutRepeatingAStep() throws Exception {
    assertThat(runDemo("crash"))
        .containsSubsequence(
            "invoice 3",
            "It was killed",
            "A second JVM",
            "invoice 4",
            "the total is 2100",
            "steps_run=6, steps_repeated=0")
        .doesNotContain("exit status 0");
  }

  @Test
  void orderIsChargedOnceAndCompensatedUnlessApproved() throws Exception {
    String payment =
        """
          reserved
          charged 4200, but the response is lost
          the retry has the same idempotency key, so it charges nothing
          4200 is paid, and the order waits for a decision
        """;
    String compensations = "  refunded 4200\n  released\n";
    assertThat(runDemo("order"))
        .contains("approved:\n" + payment + "  shipped\n  tracking number: parcel-order-approved\n")
        .contains(
            "rejected:\n" + payment + compensations + "  failed: ",
            "NotApprovedException: a stolen card")
        .endsWith("cancelled:\n" + payment + compensations + "  cancelled\n");
  }

  @Test
  void crawlerFetchesEachPageOnceAndRetriesTheFlakyOne() throws Exception {
    String text = runDemo("crawler");
    assertThat(text.lines().filter(line -> line.startsWith("  200 ")).distinct()).hasSize(13);
    assertThat(text).containsPattern("404 .*/gone").endsWith("pages=14, requests=15\n");
  }

  @Test
  void agentStreamsEveryAttempt() throws Exception {
    assertThat(runDemo("agent"))
        .endsWith(
            """
            turn 1: Let me look that up.
            turn 2: The stock list
            turn 2: The stock list says: kettle, 7 left.

            answer: The stock list says: kettle, 7 left.
            """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --workflows 0         | --workflows must be an integer between 1 and 100000, but was '0'
          --steps ten           | --steps must be an integer between 1 and 100000, but was 'ten'
          --concurrency         | --concurrency must be an integer between 1 and 100000, but was ''
          --delay -1            | --delay must be a duration such as 0.2, 0.2s or 200ms, but was '-1'
          --workers 3           | Unknown option '--workers'
          crush                 | Unknown example 'crush'
          crash order           | Expected at most one EXAMPLE, but also got 'order'
          crash --steps 3       | Options require EXAMPLE queue, but it was crash
          """)
  void invalidArgumentsAreRejected(String arguments, String message) throws Exception {
    assertThat(runForExitStatus(arguments)).isEqualTo(2);
    assertThat(output.toString(UTF_8)).contains(message, DemoOptions.USAGE);
  }

  @Test
  void defaultsMakeTwoBatchesOfOneSecond() {
    DemoOptions defaults = DemoOptions.parse(List.of());
    assertThat(defaults)
        .isEqualTo(new DemoOptions(DemoOptions.Example.QUEUE, 10, 5, Duration.ofMillis(200), 10, 5))
        .isEqualTo(DemoOptions.parse(List.of("Queue", "delay=.2s", "--worker_concurrency", "5")));
    assertThat(defaults.computeIdealDuration()).isEqualTo(Duration.ofSeconds(2));
  }

  @Test
  void timelineRendersEachSpan() {
    Instant zero = Instant.EPOCH;
    Duration second = Duration.ofSeconds(1);
    List<TimedJobs.Span> spans =
        List.of(
            new TimedJobs.Span(zero, zero.plusSeconds(1), second),
            new TimedJobs.Span(zero.plusSeconds(2), zero.plusSeconds(2), Duration.ZERO));
    assertThat(Timeline.render(spans, zero, second.multipliedBy(2)).lines())
        .containsExactly(
            "     1  " + "#".repeat(25) + ".".repeat(25), "     2  " + ".".repeat(49) + "#");
  }

  private String runDemo(String arguments) throws Exception {
    assertThat(runForExitStatus(arguments)).isZero();
    return output.toString(UTF_8).replace(System.lineSeparator(), "\n");
  }

  private int runForExitStatus(String arguments) throws Exception {
    PrintStream out = new PrintStream(output, true, UTF_8);
    return Demo.run(
        List.of(arguments.split(" ")), database.config("dbos4j-demo").build(), out, out);
  }
}
