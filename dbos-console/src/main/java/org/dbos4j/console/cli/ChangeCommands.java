package org.dbos4j.console.cli;

import static org.dbos4j.WorkflowStatus.CANCELLED;
import static org.dbos4j.WorkflowStatus.ERROR;
import static org.dbos4j.WorkflowStatus.HALTED;
import static org.dbos4j.WorkflowStatus.TIMED_OUT;

import java.util.List;
import java.util.Map;
import org.dbos4j.BulkResult;
import org.dbos4j.ChangeOptions;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.console.cli.io.CommandException;
import org.dbos4j.console.cli.io.Converters;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// The commands that change workflows.
final class ChangeCommands {
  private static final String ON_VERSION_HELP = "Run on this version instead of the original one.";

  private ChangeCommands() {}

  /// A command that also applies to descendants by default.
  abstract static class CascadingCommand extends ChangeCommand {
    @Option(names = "--no-children", description = "Do not change descendants.")
    boolean excludeDescendants;

    CascadingCommand(
        Context context, String verb, String pastTense, List<WorkflowStatus> applicable) {
      super(context, verb, pastTense, applicable);
    }

    @Override
    final String describeConsequence() {
      return excludeDescendants ? "." : ", including descendants.";
    }
  }

  @Command(name = "cancel", description = "Cancels workflows, and runs their compensations.")
  static final class Cancel extends CascadingCommand {
    Cancel(Context context) {
      super(context, "cancel", "Cancelled", Converters.parseStatuses("unfinished"));
    }

    @Override
    ChangeOptions getOptions() {
      return ChangeOptions.defaults().children(!excludeDescendants);
    }

    @Override
    void changeOne(String id) {
      printOutcome(id, context.getWorkflows().cancel(id, getOptions()));
    }

    @Override
    BulkResult changeAll(WorkflowFilter filter, ChangeOptions options) {
      return context.getWorkflows().cancel(filter, options);
    }
  }

  /// A command that requeues finished or halted workflows.
  abstract static class RequeueCommand extends CascadingCommand {
    @Option(names = "--on-version", paramLabel = "NAME", description = ON_VERSION_HELP)
    @Nullable String version;

    RequeueCommand(Context context, String verb, String pastTense, WorkflowStatus... applicable) {
      super(context, verb, pastTense, List.of(applicable));
    }

    @Override
    final ChangeOptions getOptions() {
      return createOptions(version).children(!excludeDescendants);
    }
  }

  @Command(name = "resume", description = "Continues halted, cancelled or timed-out workflows.")
  static final class Resume extends RequeueCommand {
    Resume(Context context) {
      super(context, "resume", "Resumed", HALTED, CANCELLED, TIMED_OUT);
    }

    @Override
    void changeOne(String id) {
      printOutcome(id, context.getWorkflows().resume(id, getOptions()));
    }

    @Override
    BulkResult changeAll(WorkflowFilter filter, ChangeOptions options) {
      return context.getWorkflows().resume(filter, options);
    }
  }

  @Command(name = "retry", description = "Continues failed workflows from the call that failed.")
  static final class Retry extends RequeueCommand {
    Retry(Context context) {
      super(context, "retry", "Retried", ERROR);
    }

    @Override
    void changeOne(String id) {
      printOutcome(id, context.getWorkflows().retry(id, getOptions()));
    }

    @Override
    BulkResult changeAll(WorkflowFilter filter, ChangeOptions options) {
      return context.getWorkflows().retry(filter, options);
    }
  }

  @Command(name = "fork", description = "Enqueues copies that run again from a position.")
  static final class Fork extends ChangeCommand {
    // No default, because 0 would repeat every step, payments included.
    @Option(
        names = "--from",
        required = true,
        paramLabel = "POSITION",
        description = "The first call to run again, as numbered by 'show'.")
    private int position;

    @Option(names = "--new-id", paramLabel = "ID", description = "The ID of the fork.")
    private @Nullable String newId;

    @Option(names = "--on-version", paramLabel = "NAME", description = ON_VERSION_HELP)
    private @Nullable String version;

    Fork(Context context) {
      super(context, "fork", "Forked", List.of(WorkflowStatus.values()));
    }

    @Override
    ChangeOptions getOptions() {
      return createOptions(version);
    }

    @Override
    String describeConsequence() {
      if (newId != null) {
        throw CommandException.ofUsage("--new-id requires exactly one workflow ID.");
      }
      return ". Each fork runs the calls from position " + position + " again.";
    }

    @Override
    void changeOne(String id) {
      String forkId = context.getWorkflows().fork(id, position, newId, getOptions());
      context.printResult(Map.of("id", forkId), forkId);
    }

    @Override
    BulkResult changeAll(WorkflowFilter filter, ChangeOptions options) {
      return context.getWorkflows().fork(filter, position, options);
    }
  }

  @Command(name = "delete", description = "Deletes workflows permanently, and frees their IDs.")
  static final class Delete extends ChangeCommand {
    @Option(names = "--children", description = "Delete their descendants too.")
    private boolean includeDescendants;

    Delete(Context context) {
      super(context, "delete", "Deleted", List.of(WorkflowStatus.values()));
    }

    @Override
    ChangeOptions getOptions() {
      return ChangeOptions.defaults().children(includeDescendants);
    }

    @Override
    String describeConsequence() {
      return (includeDescendants ? " with all descendants," : "")
          + " permanently. Unfinished workflows are aborted without compensation.";
    }

    @Override
    void changeOne(String id) {
      confirm(1, id + ", " + context.getWorkflows().valueLimit(1).get(id).status());
      context.getWorkflows().delete(id, getOptions());
      printOutcome(id, true);
    }

    @Override
    BulkResult changeAll(WorkflowFilter filter, ChangeOptions options) {
      return context.getWorkflows().delete(filter, options);
    }
  }
}
