package org.dbos4j.console.cli;

import static org.dbos4j.console.cli.io.ValueFormatter.abbreviate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Map;
import org.dbos4j.MessageInfo;
import org.dbos4j.StepInfo;
import org.dbos4j.StoredValue;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.Workflows;
import org.dbos4j.console.cli.io.Json;
import org.dbos4j.console.cli.io.PagingIterator;
import org.dbos4j.console.cli.io.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "show",
    aliases = "get",
    description = "Shows a workflow with its steps, messages and events.")
final class ShowCommand implements Runnable {
  private static final int MAX_ROWS = 100;
  private static final int MAX_VALUE_CHARS = 1000;

  private final Context context;

  @Parameters(paramLabel = "ID", description = "The workflow.")
  private String id = "";

  @Option(names = "--full", description = "Do not truncate values or lists. Implied by --json.")
  private boolean full;

  ShowCommand(Context context) {
    this.context = context;
  }

  @Override
  public void run() {
    full |= context.json;
    Workflows workflows =
        context.getWorkflows().valueLimit(full ? Integer.MAX_VALUE : MAX_VALUE_CHARS);
    long rows = full ? Long.MAX_VALUE : MAX_ROWS;
    WorkflowInfo workflow = workflows.get(id);
    String explanation = workflows.explain(id);
    var steps =
        new PagingIterator<StepInfo>(rows, (size, after) -> workflows.steps(id, size, after));
    var messages =
        new PagingIterator<MessageInfo>(rows, (size, after) -> workflows.messages(id, size, after));
    Map<String, StoredValue> events = workflows.events(id);
    if (context.json) {
      ObjectNode json = Json.toTree(workflow).put("explanation", explanation);
      json.putPOJO("steps", steps).putPOJO("messages", messages).putPOJO("events", events);
      context.terminal.printLine(Json.serialize(json));
      return;
    }
    context.terminal.printLine(explanation);
    context.terminal.printLine("");
    printFields(workflow);
    events.forEach((key, value) -> printField("Event", key + " = " + context.formatValue(value)));
    printSection(
        steps,
        new Table<StepInfo>("steps")
            .addColumn("POSITION", step -> step.isUndo() ? "compensation" : step.position())
            .addColumn("ATTEMPT", step -> step.superseded() ? "superseded" : step.attempt())
            .addColumn("KIND", StepInfo::kind)
            .addColumn("NAME", StepInfo::name)
            .addColumn("STATUS", StepInfo::status)
            .addColumn("STARTED", StepInfo::startedAt)
            .addColumn("DURATION", step -> Duration.between(step.startedAt(), step.finishedAt()))
            .addColumn("OUTCOME", step -> abbreviateUnlessFull(getOutcome(step))));
    printSection(
        messages,
        new Table<MessageInfo>("messages")
            .addColumn("TOPIC", MessageInfo::topic)
            .addColumn("STATE", MessageInfo::state)
            .addColumn("SENT", MessageInfo::sentAt)
            .addColumn("MESSAGE", message -> abbreviateUnlessFull(message.value())));
  }

  private void printFields(WorkflowInfo workflow) {
    printField("ID", workflow.id());
    printField("Name", workflow.name());
    printField("Status", workflow.status());
    printField("Cancelling", workflow.stopping());
    printField("App", workflow.app());
    printField("Version", workflow.version());
    printField("Executor", workflow.executorId());
    printField("Queue", workflow.queue());
    printField("Key", workflow.key());
    printField("Priority", workflow.priority() == 0 ? null : workflow.priority());
    printField("Timeout", workflow.timeout());
    printField("Created", workflow.createdAt());
    printField("Started", workflow.startedAt());
    printField("Due", workflow.wakeAt());
    printField("Finished", workflow.finishedAt());
    printField("Generation", workflow.generation() == 0 ? null : workflow.generation());
    printField("Parent", workflow.parentId());
    printField("Forked from", workflow.forkedFrom());
    workflow.attributes().forEach((name, value) -> printField("Attribute", name + "=" + value));
    printField("Arguments", workflow.arguments());
    printField("Result", workflow.result());
    printField("Reason", workflow.reason());
    printField("Failed call", workflow.failedPosition());
    printField("Error", full ? workflow.error() : null);
  }

  private void printField(String label, @Nullable Object value) {
    if (value != null) {
      context.terminal.printLine("%-12s %s".formatted(label, context.formatValue(value)));
    }
  }

  private <T> void printSection(PagingIterator<T> rows, Table<T> table) {
    if (rows.hasNext()) {
      context.terminal.printLine("");
      context.printList(rows, table);
    }
    if (rows.wasTruncated()) {
      context.terminal.printNote("Showing the first " + MAX_ROWS + " rows. Use --full for all.");
    }
  }

  private static @Nullable Object getOutcome(StepInfo step) {
    if (step.reason() != null) {
      return step.reason();
    }
    return step.children().isEmpty() ? step.value() : step.children();
  }

  private @Nullable Object abbreviateUnlessFull(@Nullable Object value) {
    return full ? value : abbreviate(context.formatValue(value));
  }
}
