package org.dbos4j.internal.db.search;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import module java.base;

import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.SqlTemplate;
import org.dbos4j.internal.model.request.SearchCriteria;
import org.dbos4j.internal.util.Micros;

/// Builds the statement of a [WorkflowSearch] as a union of sources from `WorkflowSearchSql.sql`.
final class WorkflowSearchSql {
  /// What the statement returns.
  enum Form {
    /// The first `:limit` matches in listing order.
    PAGE,
    /// Up to `:limit` row IDs in any order.
    ANY,
    COUNT
  }

  /// A source, or the task table with the conditions of `statuses`.
  private record Source(String name, List<WorkflowStatus> statuses) {
    Source(String name) {
      this(name, List.of());
    }
  }

  private record Variant(Set<String> flags, List<Source> sources) {}

  private static final SqlFile SQL = SharedSql.load(WorkflowSearchSql.class);
  private static final Map<Variant, SqlTemplate> STATEMENTS = new ConcurrentHashMap<>();

  private WorkflowSearchSql() {}

  /// @param filtersQueueOrName whether any queue or workflow name is excluded
  static SqlTemplate build(
      Form form, SearchCriteria criteria, DrivingIndex index, boolean filtersQueueOrName) {
    Map<String, Boolean> flags =
        Map.ofEntries(
            entry(form.name().toLowerCase(Locale.ROOT), true),
            entry("prefix", criteria.prefix() != null),
            entry("parent", criteria.parent() != null),
            entry("attributes", !criteria.attributes().isEmpty()),
            entry("name", criteria.name() != null),
            entry("version", criteria.version() != null),
            entry("finished_before", criteria.finishedBeforeMicros() != Micros.NEVER),
            entry("state", criteria.dependsOnState()),
            entry("queue_or_name", filtersQueueOrName));
    return STATEMENTS.computeIfAbsent(
        new Variant(SqlFile.getEnabled(flags), getSources(criteria, index)),
        WorkflowSearchSql::render);
  }

  private static SqlTemplate render(Variant variant) {
    StringJoiner sources = new StringJoiner("\nUNION ALL\n");
    for (Source source : variant.sources) {
      String condition =
          source.statuses.stream()
              .map(status -> SQL.render("is_" + status.name().toLowerCase(Locale.ROOT), Set.of()))
              .collect(joining(" OR "));
      sources.add(
          condition.isEmpty()
              ? SQL.render(source.name, variant.flags)
              : SQL.render(source.name, variant.flags, condition));
    }
    return SQL.getStatement("search", variant.flags, sources.toString());
  }

  private static List<Source> getSources(SearchCriteria criteria, DrivingIndex index) {
    return switch (index) {
      case ROW_IDS -> List.of(new Source("by_row_ids"));
      case SELECTIVE -> List.of(new Source(getSelectiveSourceName(criteria)));
      case STATE ->
          Stream.concat(getOutcomeSources(criteria).stream(), getTaskSources(criteria).stream())
              .toList();
      case QUEUE_AND_NAME -> List.of(new Source("by_queue_and_name"));
    };
  }

  private static String getSelectiveSourceName(SearchCriteria criteria) {
    if (criteria.prefix() != null) {
      return "by_prefix";
    }
    return criteria.parent() != null ? "by_parent" : "by_attribute";
  }

  private static List<Source> getOutcomeSources(SearchCriteria criteria) {
    List<Source> sources = new ArrayList<>();
    if (criteria.includesAny(status -> isSparse(criteria, status))) {
      sources.add(new Source("outcomes_by_status"));
    }
    // A statement needs a source even if no status can match.
    if (criteria.includesAny(status -> isCommon(criteria, status))
        || !criteria.includesAny(_ -> true)) {
      sources.add(
          new Source(
              criteria.name() != null || criteria.queue() != null
                  ? "outcomes_by_queue_and_name"
                  : "outcomes_by_version"));
    }
    return sources;
  }

  /// Running and halted tasks have no index, so a search for either scans all tasks.
  private static List<Source> getTaskSources(SearchCriteria criteria) {
    List<WorkflowStatus> statuses =
        Stream.of(WorkflowStatus.values())
            .filter(status -> !status.isFinished() && criteria.includes(status))
            .toList();
    return statuses.contains(WorkflowStatus.RUNNING) || statuses.contains(WorkflowStatus.HALTED)
        ? List.of(new Source("all_tasks", statuses))
        : statuses.stream().map(status -> new Source("indexed_tasks", List.of(status))).toList();
  }

  /// Whether outcomes of `status` are found through the index of unsuccessful outcomes.
  static boolean isSparse(SearchCriteria criteria, WorkflowStatus status) {
    return status.isFinished()
        && status != WorkflowStatus.SUCCESS
        && (criteria.statuses() != null || criteria.version() == null);
  }

  static boolean isCommon(SearchCriteria criteria, WorkflowStatus status) {
    return status.isFinished() && !isSparse(criteria, status);
  }
}
