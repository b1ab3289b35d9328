package org.dbos4j.console;

import module java.base;

import org.dbos4j.BlockReason;
import org.dbos4j.Listing;
import org.dbos4j.StepInfo;
import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowInfo;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.Workflows;

/// The workflow search page and the workflow detail page.
final class WorkflowPages {
  private static final int PAGE_SIZE = 50;
  private static final int HISTORY_PAGE_SIZE = 100;
  private static final int MAX_VALUE_CHARS = 10_000;
  private static final List<String> FILTER_FIELDS =
      List.of("id", "status", "name", "queue", "version", "attribute", "hours", "parent", "app");

  /// A link to the page on which a block reason can be resolved. Public for the template.
  public record BlockLink(String label, String url, BlockReason reason) {}

  private WorkflowPages() {}

  static View createListView(Workflows workflows, Request request) {
    WorkflowFilter filter = WorkflowFilter.all();
    Map<String, String> search = new HashMap<>();
    for (String field : FILTER_FIELDS) {
      String value = request.getTrimmedField(field);
      if (value != null) {
        search.put(field, value);
        filter = applyFilterField(filter, field, value, request);
      }
    }
    return new View("workflows")
        .with("search", search)
        .with("statuses", List.of(WorkflowStatus.values()))
        .with("listing", workflows.list(filter, PAGE_SIZE, request.getTrimmedField("after")))
        .with("after", request.getTrimmedField("after"))
        .with("firstPage", request.getUrlWithout("after", "notice"));
  }

  static View createDetailView(Workflows workflows, Request request) {
    String id = request.getField("id");
    String after = request.getTrimmedField("after");
    WorkflowInfo workflow = workflows.valueLimit(MAX_VALUE_CHARS).get(id);
    Listing<StepInfo> steps = workflows.steps(id, HISTORY_PAGE_SIZE, after);
    Listing<WorkflowInfo> children =
        workflows.list(WorkflowFilter.all().parent(id), PAGE_SIZE, null);
    return new View("workflow")
        .with("workflow", workflow)
        .with("explanation", workflows.explain(id))
        .with("blockLinks", workflows.blockReasons(id).stream().map(WorkflowPages::toLink).toList())
        .with("steps", steps)
        .with("after", after)
        .with("children", children)
        .with("timeline", Timeline.createChart(workflow, steps, after == null, children.items()))
        .with("events", workflows.events(id))
        .with("messages", workflows.messages(id));
  }

  private static BlockLink toLink(BlockReason reason) {
    return switch (reason) {
      case BlockReason.NoLiveExecutor _ -> new BlockLink("No executor", "/executors", reason);
      case BlockReason.QueueNotServed _ -> new BlockLink("Queue not served", "/executors", reason);
      case BlockReason.WorkflowNotRegistered _ ->
          new BlockLink("Not registered", "/executors", reason);
      case BlockReason.VersionRetired _ -> new BlockLink("Version retired", "/versions", reason);
      case BlockReason.QueuePaused _ -> new BlockLink("Queue paused", "/queues", reason);
      case BlockReason.RateLimitReached _ -> new BlockLink("Rate limit", "/queues", reason);
      case BlockReason.ConcurrencyLimitReached _, BlockReason.WorkerConcurrencyReached _ ->
          new BlockLink("Concurrency limit", "/queues", reason);
    };
  }

  private static WorkflowFilter applyFilterField(
      WorkflowFilter filter, String field, String value, Request request) {
    return switch (field) {
      case "id" -> filter.idPrefix(value);
      case "status" -> filter.status(parseStatuses(value));
      case "name" -> filter.name(value);
      case "queue" -> filter.queue(value);
      case "version" -> filter.version(value);
      case "app" -> filter.app(value);
      case "parent" -> filter.parent(request.getField(field));
      case "attribute" -> applyAttribute(filter, value);
      default -> filter.createdSince(parseHoursAgo(value));
    };
  }

  private static WorkflowStatus[] parseStatuses(String value) {
    WorkflowStatus[] statuses =
        Stream.of(WorkflowStatus.values())
            .filter(status ->
                value.equalsIgnoreCase("unfinished")
                    ? !status.isFinished()
                    : value.equalsIgnoreCase(status.name()))
            .toArray(WorkflowStatus[]::new);
    if (statuses.length == 0) {
      throw new HttpException(
          400, "status must be a workflow status or 'unfinished', but was '" + value + "'.");
    }
    return statuses;
  }

  private static WorkflowFilter applyAttribute(WorkflowFilter filter, String value) {
    String[] pair = value.split("=", 2);
    if (pair.length < 2) {
      throw new HttpException(
          400, "attribute must have the form name=value, but was '" + value + "'.");
    }
    return filter.attribute(pair[0].strip(), pair[1].strip());
  }

  private static Instant parseHoursAgo(String value) {
    if (!value.matches("\\d{1,5}")) {
      throw new HttpException(
          400, "hours must be an integer from 0 to 99999, but was '" + value + "'.");
    }
    return Instant.now().minus(Duration.ofHours(Integer.parseInt(value)));
  }
}
