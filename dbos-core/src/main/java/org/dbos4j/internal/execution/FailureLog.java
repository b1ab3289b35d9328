package org.dbos4j.internal.execution;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.dbos4j.internal.codec.Codec;
import org.slf4j.LoggerFactory;

/// Logs one line for each workflow that fails, because nobody may be waiting for its result. In a
/// flood it only counts them.
public final class FailureLog {
  private static final int MAX_LINES_PER_WINDOW = 20;
  private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final Pattern LINE_BREAK = Pattern.compile("\\R");

  private final Consumer<String> sink;
  private final LongSupplier nanoTime;
  private long windowStartNanos;
  private int lineCount;
  private long omittedCount;

  public FailureLog() {
    this(LoggerFactory.getLogger(FailureLog.class)::error, System::nanoTime);
  }

  FailureLog(Consumer<String> sink, LongSupplier nanoTime) {
    this.sink = sink;
    this.nanoTime = nanoTime;
    windowStartNanos = nanoTime.getAsLong();
  }

  /// @param storedError the workflow's exception, as stored
  synchronized void logFailure(String workflowId, String storedError) {
    long nowNanos = nanoTime.getAsLong();
    if (nowNanos - windowStartNanos >= WINDOW_NANOS) {
      windowStartNanos = nowNanos;
      lineCount = 0;
    }
    if (lineCount == MAX_LINES_PER_WINDOW) {
      omittedCount++;
      return;
    }
    // Only the first line, because Postgres quotes the failing row in a later one.
    String cause = LINE_BREAK.split(Codec.describeError(storedError), 2)[0];
    String line = "Workflow '" + workflowId + "' failed: " + cause;
    if (omittedCount > 0) {
      line += " (" + omittedCount + " earlier failures were not logged)";
      omittedCount = 0;
    }
    if (++lineCount == MAX_LINES_PER_WINDOW) {
      line += " (further failures are not logged for up to 10 s)";
    }
    sink.accept(LINE_BREAK.matcher(line).replaceAll(" "));
  }
}
