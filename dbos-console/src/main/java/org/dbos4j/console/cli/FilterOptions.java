package org.dbos4j.console.cli;

import module java.base;

import org.dbos4j.WorkflowFilter;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.console.cli.io.CommandException;
import org.dbos4j.console.cli.io.Converters;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/// The options that select workflows.
final class FilterOptions {

  @Option(
      names = {"-s", "--status"},
      split = ",",
      paramLabel = "STATUS",
      completionCandidates = StatusCandidates.class,
      description = "Any of ${COMPLETION-CANDIDATES}.")
  private List<String> statuses = new ArrayList<>();

  @Option(names = "--name", paramLabel = "NAME", description = "Such as Orders.place.")
  private @Nullable String name;

  @Option(names = "--queue", paramLabel = "NAME", description = "On this queue.")
  private @Nullable String queue;

  @Option(names = "--version", paramLabel = "NAME", description = "On this version.")
  private @Nullable String version;

  @Option(names = "--prefix", paramLabel = "TEXT", description = "With this ID prefix.")
  private @Nullable String prefix;

  @Option(names = "--parent", paramLabel = "ID", description = "The children of this workflow.")
  private @Nullable String parent;

  @Option(names = "--attribute", paramLabel = "NAME=VALUE", description = "With this attribute.")
  private Map<String, String> attributes = new LinkedHashMap<>();

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Created at or after: 2h, a date or an ISO instant.")
  private @Nullable Instant since;

  @Option(
      names = {"--until", "--before"},
      paramLabel = "TIME",
      description = "Created before this time.")
  private @Nullable Instant until;

  /// The values listed by help and shell completion.
  static final class StatusCandidates implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      Stream<String> names =
          Stream.of(WorkflowStatus.values())
              .map(status -> status.name().toLowerCase(Locale.ROOT).replace('_', '-'));
      return Stream.concat(names, Stream.of("finished", "unfinished")).iterator();
    }
  }

  boolean isEmpty() {
    return statuses.isEmpty()
        && attributes.isEmpty()
        && Stream.of(name, queue, version, prefix, parent, since, until).allMatch(Objects::isNull);
  }

  /// Returns all statuses if `--status` is absent.
  Set<WorkflowStatus> getStatuses() {
    if (statuses.isEmpty()) {
      return EnumSet.allOf(WorkflowStatus.class);
    }
    Set<WorkflowStatus> selected = EnumSet.noneOf(WorkflowStatus.class);
    try {
      statuses.forEach(input -> selected.addAll(Converters.parseStatuses(input)));
    } catch (TypeConversionException e) {
      throw CommandException.ofUsage("--status " + e.getMessage());
    }
    return selected;
  }

  /// Excludes workflows created at or after `time`, even if `--until` is later.
  WorkflowFilter toFilterCreatedBefore(Instant time, @Nullable String app) {
    return toFilter(app).createdBefore(until != null && until.isBefore(time) ? until : time);
  }

  WorkflowFilter toFilter(@Nullable String app) {
    if (since != null && until != null && !since.isBefore(until)) {
      throw CommandException.ofUsage(
          "--since (%s) must be earlier than --until (%s).".formatted(since, until));
    }
    return CommandException.validate(() -> buildFilter(app));
  }

  /// Reports names that match no workflow, because a typo otherwise looks like an empty result.
  void warnAboutUnknownNames(Context context) {
    warnIfUnknown(context, "application", context.app, WorkflowFilter::app);
    warnIfUnknown(context, "name", name, WorkflowFilter::name);
    warnIfUnknown(context, "queue", queue, WorkflowFilter::queue);
    warnIfUnknown(context, "version", version, WorkflowFilter::version);
  }

  private static void warnIfUnknown(
      Context context,
      String kind,
      @Nullable String input,
      BiFunction<WorkflowFilter, String, WorkflowFilter> condition) {
    if (input != null
        && context.getWorkflows().count(condition.apply(WorkflowFilter.all(), input), 1) == 0) {
      context.terminal.printNote(
          "No stored workflow has the %s '%s'. Check its spelling and letter case."
              .formatted(kind, input));
    }
  }

  private WorkflowFilter buildFilter(@Nullable String app) {
    WorkflowFilter filter = WorkflowFilter.all();
    filter =
        statuses.isEmpty() ? filter : filter.status(getStatuses().toArray(WorkflowStatus[]::new));
    filter = app == null ? filter : filter.app(app);
    filter = name == null ? filter : filter.name(name);
    filter = queue == null ? filter : filter.queue(queue);
    filter = version == null ? filter : filter.version(version);
    filter = prefix == null ? filter : filter.idPrefix(prefix);
    filter = parent == null ? filter : filter.parent(parent);
    filter = since == null ? filter : filter.createdSince(since);
    filter = until == null ? filter : filter.createdBefore(until);
    for (Map.Entry<String, String> attribute : attributes.entrySet()) {
      filter = filter.attribute(attribute.getKey(), attribute.getValue());
    }
    return filter;
  }
}
