package org.dbos4j.console.cli;

import static org.dbos4j.console.cli.io.ValueFormatter.formatCount;
import static org.dbos4j.console.cli.io.ValueFormatter.formatNames;
import static org.dbos4j.console.cli.io.ValueFormatter.formatWorkflowCount;

import module java.base;

import org.dbos4j.BulkResult;
import org.dbos4j.ChangeOptions;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.console.cli.io.CommandException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// A command that changes one workflow, several by ID, or all that match a filter.
abstract class ChangeCommand implements Callable<Integer> {
  final Context context;
  private final String verb;
  private final String pastTense;
  private final Set<WorkflowStatus> applicable;

  @Parameters(paramLabel = "ID", description = "Workflow IDs. Omit when using filters.")
  List<String> ids = new ArrayList<>();

  @Mixin final FilterOptions filters = new FilterOptions();

  @Option(names = "--all", description = "All workflows that the command applies to.")
  boolean all;

  ChangeCommand(
      Context context, String verb, String pastTense, Collection<WorkflowStatus> applicable) {
    this.context = context;
    this.verb = verb;
    this.pastTense = pastTense;
    this.applicable = EnumSet.copyOf(applicable);
  }

  abstract ChangeOptions getOptions();

  /// Returns the end of the confirmation message, which follows the workflow count.
  abstract String describeConsequence();

  abstract void changeOne(String id);

  abstract BulkResult changeAll(WorkflowFilter filter, ChangeOptions options);

  @Override
  public final Integer call() {
    boolean byFilter = all || !filters.isEmpty();
    if (byFilter == !ids.isEmpty()) {
      throw CommandException.ofUsage(
          byFilter
              ? "Specify either IDs or filters, not both."
              : "Specify the workflows to %s: IDs, filters such as --status, or --all."
                  .formatted(verb));
    }
    if (ids.size() == 1) {
      changeOne(ids.getFirst());
      return 0;
    }
    return byFilter ? changeByFilter() : changeByIds();
  }

  private int changeByIds() {
    WorkflowFilter filter = WorkflowFilter.all().ids(ids);
    if (context.getWorkflows().count(filter) < Set.copyOf(ids).size()) {
      // Throws for the first unknown ID, before any change.
      ids.forEach(context.getWorkflows().valueLimit(1)::get);
    }
    return applyChange(filter, EnumSet.allOf(WorkflowStatus.class));
  }

  private int changeByFilter() {
    Set<WorkflowStatus> statuses = filters.getStatuses();
    statuses.retainAll(applicable);
    if (statuses.isEmpty()) {
      throw CommandException.ofUsage(
          "%s applies only to %s.".formatted(verb, formatNames(applicable)));
    }
    // Exclude workflows that are created while the confirmation prompt is open.
    Instant createdBefore =
        context.getWorkflows().list(WorkflowFilter.all(), 1, null).items().stream()
            .map(newest -> newest.createdAt().plus(1, ChronoUnit.MICROS))
            .findAny()
            .orElse(Instant.EPOCH);
    return applyChange(filters.toFilterCreatedBefore(createdBefore, context.app), statuses);
  }

  private int applyChange(WorkflowFilter filter, Set<WorkflowStatus> statuses) {
    long total = 0;
    List<String> parts = new ArrayList<>();
    for (WorkflowStatus status : statuses) {
      long count = context.getWorkflows().count(filter.status(status));
      total += count;
      if (count > 0) {
        parts.add(formatCount(count) + " " + status);
      }
    }
    if (total == 0) {
      context.printResult(new BulkResult(0, 0, List.of()), "No workflows to " + verb + " match.");
      filters.warnAboutUnknownNames(context);
      return 0;
    }
    confirm(total, String.join(", ", parts));
    BulkResult result =
        changeAll(
            filter.status(statuses.toArray(WorkflowStatus[]::new)),
            getOptions().progress(context.terminal.trackProgress(total)));
    String skipped = result.skipped() == 0 ? "" : ", and skipped " + formatCount(result.skipped());
    context.printResult(
        result, pastTense + " " + formatWorkflowCount(result.changed()) + skipped + ".");
    result.refusals().forEach(context.terminal::printNote);
    return result.refusals().isEmpty() ? 0 : CommandException.REJECTED;
  }

  final void confirm(long count, String details) {
    context.confirm(
        "This will %s %s (%s)%s"
            .formatted(verb, formatWorkflowCount(count), details, describeConsequence()));
  }

  final void printOutcome(String id, boolean changed) {
    context.printResult(
        new BulkResult(changed ? 1 : 0, changed ? 0 : 1, List.of()),
        changed
            ? pastTense + " " + id + "."
            : "Nothing to " + verb + ". " + context.getWorkflows().explain(id));
  }

  static ChangeOptions createOptions(@Nullable String version) {
    return version == null ? ChangeOptions.defaults() : ChangeOptions.defaults().version(version);
  }
}
