package org.dbos4j.console.cli;

import static org.dbos4j.console.cli.io.ValueFormatter.abbreviate;

import com.fasterxml.jackson.databind.util.RawValue;
import java.util.Map;
import org.dbos4j.SendOptions;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.console.cli.io.CommandException;
import org.dbos4j.console.cli.io.PagingIterator;
import org.dbos4j.console.cli.io.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// The `workflow` group, and its subcommands that have no class of their own.
@Command(
    name = "workflow",
    aliases = "workflows",
    synopsisSubcommandLabel = "COMMAND",
    description = "Finds, explains, changes and starts workflows.")
record WorkflowCommands(Context context) {

  @Command(aliases = "ls", description = "Lists workflows, newest first, or by ID with --prefix.")
  void list(
      @Mixin FilterOptions options,
      @Option(
              names = {"-n", "--limit"},
              paramLabel = "N",
              defaultValue = "100",
              description = "At most this many. Default: ${DEFAULT-VALUE}.")
          long limit,
      @Option(names = "--all", description = "With no limit.") boolean all) {
    if (limit < 1) {
      throw CommandException.ofUsage(
          "--limit must be at least 1, but was " + limit + ". For no limit, use --all.");
    }
    WorkflowFilter filter = options.toFilter(context.app);
    PagingIterator<WorkflowInfo> workflows =
        new PagingIterator<>(
            all ? Long.MAX_VALUE : limit,
            (size, after) -> context.getWorkflows().list(filter, size, after));
    boolean isEmpty = !workflows.hasNext();
    context.printList(
        workflows,
        new Table<WorkflowInfo>("workflows match")
            .addColumn("ID", WorkflowInfo::id)
            .addColumn("NAME", WorkflowInfo::name)
            .addColumn("STATUS", WorkflowInfo::status)
            .addColumn("QUEUE", WorkflowInfo::queue)
            .addColumn("CREATED", WorkflowInfo::createdAt)
            .addColumn("REASON", workflow -> abbreviate(workflow.reason())));
    if (isEmpty) {
      options.warnAboutUnknownNames(context);
    } else if (workflows.wasTruncated() && !context.terminal.hasOutputError()) {
      context.terminal.printNote("More workflows match. Raise --limit, or use --all.");
    }
  }

  @Command(description = "Explains what a workflow is doing, or why it is not running.")
  void explain(@Parameters(paramLabel = "ID", description = "The workflow.") String id) {
    String explanation = context.getWorkflows().explain(id);
    context.printResult(Map.of("id", id, "explanation", explanation), explanation);
  }

  @Command(description = "Prints a workflow with its history and values as JSON, for a replay.")
  void export(@Parameters(paramLabel = "ID", description = "The workflow.") String id) {
    context.terminal.printLine(context.getWorkflows().export(id));
  }

  @Command(description = "Sends a message to a workflow.")
  void send(
      @Parameters(index = "0", paramLabel = "ID", description = "The receiver.") String id,
      @Parameters(index = "1", paramLabel = "TOPIC", description = "The topic.") String topic,
      @Parameters(index = "2", paramLabel = "JSON", description = "The message.") RawValue message,
      @Option(
              names = "--idempotency-key",
              paramLabel = "KEY",
              description = "Only the first message with this key is delivered.")
          @Nullable String key) {
    if ("null".equals(message.rawValue())) {
      throw CommandException.ofUsage("A message must not be null.");
    }
    SendOptions options = key == null ? SendOptions.defaults() : SendOptions.idempotencyKey(key);
    if (!context.getClient().send(id, topic, message, options)) {
      throw CommandException.ofRejection("Workflow '" + id + "' has ended, so nothing was sent.");
    }
    context.printResult(Map.of("id", id, "topic", topic), "Sent to " + id + ".");
    context.terminal.printNote(context.getWorkflows().explain(id));
  }
}
