package org.dbos4j.console.cli;

import static org.dbos4j.console.cli.io.ValueFormatter.formatWorkflowCount;

import java.time.Duration;
import java.time.Instant;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.console.cli.io.CommandException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "purge", description = "Deletes the workflows that finished before a cutoff.")
final class PurgeCommand implements Runnable {
  private final Context context;

  @Option(
      names = {"--older-than", "--before"},
      required = true,
      paramLabel = "TIME",
      description = "Finished before this: 30d, a date or an ISO instant.")
  private Instant cutoff = Instant.EPOCH;

  PurgeCommand(Context context) {
    this.context = context;
  }

  @Override
  public void run() {
    String time = context.formatValue(cutoff);
    if (cutoff.isAfter(context.clock.instant())) {
      throw CommandException.ofUsage("--older-than must be in the past, but was " + time + ".");
    }
    long total = context.getWorkflows().count(WorkflowFilter.all().finishedBefore(cutoff));
    long deleted = 0;
    if (total > 0) {
      context.confirm(
          "This will permanently delete up to %s that finished before %s."
              .formatted(formatWorkflowCount(total), time));
      deleted = context.getWorkflows().purge(getMinAge(), context.terminal.trackProgress(total));
    }
    context.printChangedCount("Deleted", deleted);
  }

  /// Computed after the prompt and on the database clock, so that the cutoff is the one shown.
  private Duration getMinAge() {
    Duration age = Duration.between(cutoff, context.getClient().now());
    return age.isNegative() ? Duration.ZERO : age;
  }
}
