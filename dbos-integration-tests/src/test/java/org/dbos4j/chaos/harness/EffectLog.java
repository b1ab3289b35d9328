package org.dbos4j.chaos.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.dbos4j.WorkflowCancelledException;
import org.dbos4j.WorkflowException;
import org.dbos4j.WorkflowFailedException;
import org.dbos4j.WorkflowTimeoutException;

/// A file of one process's actions and observations. It is unbuffered, so `kill -9` loses nothing.
final class EffectLog implements AutoCloseable {
  enum Kind {
    /// A step started. The fields are those of [StepExecution].
    STEP,
    /// The library reported a step's checkpoint. Fields: idempotency key, `startedAt`.
    CHECKPOINTED,
    /// A step threw, and its process released the workflow during shutdown. Fields: idempotency
    /// key, `startedAt`.
    RELEASED,
    /// A failed workflow was retried. Fields: workflow ID, time just before the retry.
    RETRIED,
    /// The client observed a purge. Field: workflow ID.
    PURGED,
    /// The queue `night` was paused. Fields: start time, end time.
    PAUSED,
    /// The old version was retired. Fields: start time, end time.
    RETIRED,
    /// A backfill was acknowledged. Fields: start and end of its period.
    BACKFILLED,
    /// The client rolled back a transaction in which it had enqueued or sent.
    ROLLED_BACK,
    /// A new peak of workflows in this process's memory. Fields: queue, count.
    LOADED,
    /// The library acknowledged a workflow as stored. Field: workflow ID.
    ACKNOWLEDGED,
    /// A caller received an outcome. Fields: workflow ID, outcome.
    OBSERVED_OUTCOME,
    /// A reader consumed a stream. Fields: workflow ID, stream, items.
    READ_STREAM,
    /// A client call failed unexpectedly. Field: description.
    CLIENT_ERROR
  }

  private final Path directory;
  private final FileOutputStream file;

  EffectLog(Path directory) throws IOException {
    this.directory = directory;
    Path path = directory.resolve(ProcessHandle.current().pid() + ".effects");
    file = new FileOutputStream(path.toFile(), true);
  }

  void add(Kind kind, Object... fields) {
    String line = Stream.of(fields).map(String::valueOf).collect(joining("\t", kind + "\t", "\t."));
    try {
      file.write((line.replace('\n', ' ') + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Returns the marker file that lets [BankWorkflows#failUntilCleared] succeed.
  Path getClearedFile(String workflowId) {
    return directory.resolve(workflowId + ".cleared");
  }

  /// Returns the system clock in microseconds since the epoch.
  static long nowMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  /// Logs the outcome of `result`, and returns its value, or 0 if the workflow did not succeed.
  long recordOutcome(String workflowId, Supplier<Long> result) {
    try {
      long value = result.get();
      add(Kind.OBSERVED_OUTCOME, workflowId, "SUCCESS " + value);
      return value;
    } catch (WorkflowException e) {
      add(Kind.OBSERVED_OUTCOME, workflowId, toStatus(e));
      return 0;
    }
  }

  private static String toStatus(WorkflowException failure) {
    return switch (failure) {
      case WorkflowFailedException _ -> "ERROR";
      case WorkflowCancelledException _ -> "CANCELLED";
      case WorkflowTimeoutException _ -> "TIMED_OUT";
      default -> failure.toString();
    };
  }

  /// Returns the fields of all processes' lines of `kind`. Skips a last line that a kill has
  /// truncated.
  static List<String[]> read(Path directory, Kind kind) throws IOException {
    List<String[]> records = new ArrayList<>();
    String prefix = kind + "\t";
    try (var logs = Files.newDirectoryStream(directory, "*.effects")) {
      for (Path log : logs) {
        try (Stream<String> lines = Files.lines(log)) {
          lines
              .filter(line -> line.startsWith(prefix) && line.endsWith("\t."))
              .forEach(line -> records.add(line.substring(prefix.length()).split("\t", -1)));
        }
      }
    }
    return records;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
