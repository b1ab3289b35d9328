package org.dbos4j.testkit;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.AbstractThrowableAssert;
import org.dbos4j.Durable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Each check must be able to fail, with a message that states the cause.
class CrashAndReplayCheckTest extends TestWorkflowsFixture {
  private final AtomicInteger effectCount = new AtomicInteger();

  @Test
  void randomStepArgumentIsDetected() {
    assertCrashCheckFails(w -> w.echo(UUID.randomUUID().toString()))
        .hasMessageContainingAll("between step 'echo' and its checkpoint", "before the crash and");
  }

  @Test
  void randomResultIsDetected() {
    assertCrashCheckFails(_ -> UUID.randomUUID().toString())
        .hasMessageContainingAll("The recorded outcome is SUCCESS with");
  }

  @Test
  void nonIdempotentStepIsDetected() {
    assertCrashCheckFails(_ -> incrementCounter())
        .hasMessageContaining("the outcome is SUCCESS with \"n2\" instead of SUCCESS with \"n1\"");
  }

  @Test
  void branchOnStepSideEffectIsDetected() {
    assertCrashCheckFails(
            w -> {
              if (effectCount.get() > 0) {
                return w.echo("recovered");
              }
              return incrementCounter();
            })
        .hasMessageContainingAll("With a crash", "call 0 is step 'echo' instead of step 'count'");
  }

  @Test
  void durableRandomnessPasses() {
    assertThat(
            app.assertSurvivesCrashes(
                () -> startWorkflow(w -> w.echo(Durable.randomUUID().toString()))))
        .isEqualTo(3);
  }

  @Test
  void changedCodeIsDetected() {
    String export = runAndExport(w -> w.echo("a"));
    assertReplayFails(export, _ -> Durable.step("other", String.class, () -> "a"))
        .hasMessageContaining("call 0 was step 'echo', and is now step 'other'");
    assertReplayFails(export, _ -> "n" + Durable.step("echo", Integer.class, () -> 1))
        .hasMessageContaining("The stored value of call 0, step 'echo', cannot be read");
    assertReplayFails(export, w -> w.echo("a") + "!")
        .hasMessageContaining(
            "The recorded outcome is SUCCESS with \"a\", but the replayed outcome is SUCCESS with \"a!\"");
  }

  @Test
  void savedExportReplaysDespiteItsEncoding(@TempDir Path directory) throws IOException {
    String export = "\uFEFF" + runAndExport(w -> w.echo("Zoë")) + "\r\n";
    app.assertReplays(export);
    Path file = Files.writeString(directory.resolve("export.json"), export, UTF_16LE);
    app.assertReplays(file);
    workflowBody = w -> w.echo("Zoë") + "!";
    assertThatThrownBy(() -> app.assertReplays(file))
        .hasMessageContaining("The recorded outcome is SUCCESS with \"Zoë\"");
  }

  @Test
  void replayStopsAtEndOfHistory() {
    String export = runAndExport(w -> w.echo("a"));
    assertReplayFails(export, w -> w.echo("a") + incrementCounter())
        .hasMessageContaining("continues with step 'count'");
    assertReplayFails(export, w -> w.echo("a") + w.sleepAndEcho(Duration.ZERO))
        .hasMessageContaining("continues with the start of a child");
    workflowBody = w -> w.echo("a") + (Durable.patch("counting") ? incrementCounter() : "");
    app.assertReplays(export);
    assertThat(effectCount).hasValue(0);
  }

  @Test
  void unfinishedWorkflowMayContinueButMustBeRegistered() {
    String id =
        startWorkflow(w ->
                w.echo("a")
                    + Durable.recv("go", String.class, Duration.ofDays(1))
                    + incrementCounter())
            .id();
    app.awaitIdle();
    String export = app.dbos().workflows().export(id);
    app.assertReplays(export);
    app.launch(_ -> {});
    assertThatThrownBy(() -> app.assertReplays(export))
        .hasMessageContaining("has registered 'TestWorkflows.main'");
    assertThatThrownBy(() -> app.assertReplays("{}")).hasMessageContaining("exported workflow");
  }

  private String incrementCounter() {
    return Durable.step("count", String.class, () -> "n" + effectCount.incrementAndGet());
  }

  private String runAndExport(TestWorkflows.Body body) {
    return app.dbos().workflows().export(app.finish(startWorkflow(body).id()).id());
  }

  private AbstractThrowableAssert<?, ?> assertReplayFails(
      String export, TestWorkflows.Body changedBody) {
    workflowBody = changedBody;
    return assertThatThrownBy(() -> app.assertReplays(export)).isInstanceOf(AssertionError.class);
  }

  private AbstractThrowableAssert<?, ?> assertCrashCheckFails(TestWorkflows.Body body) {
    return assertThatThrownBy(() ->
            app.assertSurvivesCrashes(() -> {
              effectCount.set(0);
              return startWorkflow(body);
            }))
        .isInstanceOf(AssertionError.class);
  }
}
