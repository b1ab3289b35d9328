package org.dbos4j.console.cli;

import module java.base;

import org.dbos4j.DBOSClient;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowOptions;
import org.dbos4j.console.cli.io.CommandException;
import org.dbos4j.console.cli.io.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "enqueue", description = "Enqueues a workflow, and prints its ID.")
final class EnqueueCommand implements Runnable {
  private final Context context;

  @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue's name.")
  private String queue = "";

  @Parameters(index = "1", paramLabel = "WORKFLOW", description = "Such as Orders.place.")
  private String name = "";

  @Parameters(index = "2..*", paramLabel = "JSON", description = "One value for each parameter.")
  private List<String> arguments = new ArrayList<>();

  @Option(names = "--id", paramLabel = "ID", description = "If it exists, nothing new runs.")
  private @Nullable String id;

  @Option(names = "--priority", paramLabel = "N", description = "Lower runs first. Default: 0.")
  private int priority;

  @Option(names = "--delay", paramLabel = "DURATION", description = "Delay before it can start.")
  private @Nullable Duration delay;

  @Option(names = "--timeout", paramLabel = "DURATION", description = "Measured from its start.")
  private @Nullable Duration timeout;

  @Option(names = "--key", paramLabel = "KEY", description = "Its partition of the queue.")
  private @Nullable String key;

  @Option(names = "--attribute", paramLabel = "NAME=VALUE", description = "A searchable attribute.")
  private Map<String, String> attributes = new LinkedHashMap<>();

  EnqueueCommand(Context context) {
    this.context = context;
  }

  @Override
  public void run() {
    WorkflowOptions options = CommandException.validate(this::createOptions);
    if (id != null && context.getWorkflows().count(WorkflowFilter.all().ids(List.of(id))) > 0) {
      context.terminal.printNote("Workflow '" + id + "' already exists, so nothing is enqueued.");
    }
    DBOSClient client = context.getClient();
    Object[] values = Json.parseArguments(arguments);
    String workflowId = client.enqueue(options, queue, name, Object.class, values).id();
    context.printResult(Map.of("id", workflowId), workflowId);
    // The queue and workflow names are not validated, so only the explanation reveals a typo.
    context.terminal.printNote(context.getWorkflows().explain(workflowId));
  }

  private WorkflowOptions createOptions() {
    WorkflowOptions options = id == null ? WorkflowOptions.defaults() : WorkflowOptions.id(id);
    options = delay == null ? options : options.delay(delay);
    options = timeout == null ? options : options.timeout(timeout);
    options = key == null ? options : options.key(key);
    for (Map.Entry<String, String> attribute : attributes.entrySet()) {
      options = options.attribute(attribute.getKey(), attribute.getValue());
    }
    return options.priority(priority);
  }
}
