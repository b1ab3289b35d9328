package org.dbos4j.internal.model.request;

import module java.base;

import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.util.Micros;
import org.jspecify.annotations.Nullable;

/// The values of a `WorkflowFilter`. A null component matches every workflow.
public record SearchCriteria(
    @Nullable List<String> ids,
    @Nullable String prefix,
    @Nullable Set<WorkflowStatus> statuses,
    @Nullable String name,
    @Nullable String queue,
    @Nullable String version,
    @Nullable String app,
    @Nullable String parent,
    Map<String, String> attributes,
    long createdSinceMicros,
    long createdBeforeMicros,
    long finishedBeforeMicros) {
  public static final SearchCriteria ALL =
      new SearchCriteria(
          null, null, null, null, null, null, null, null, Map.of(), 0, Micros.NEVER, Micros.NEVER);

  /// Whether a condition has an index that yields workflows of any status.
  public boolean isSelective() {
    return prefix != null || parent != null || !attributes.isEmpty();
  }

  /// Whether a condition needs the task or the outcome.
  public boolean dependsOnState() {
    return statuses != null || version != null || finishedBeforeMicros != Micros.NEVER;
  }

  public boolean includes(WorkflowStatus status) {
    return (statuses == null || statuses.contains(status))
        && (finishedBeforeMicros == Micros.NEVER || status.isFinished());
  }

  public boolean includesAny(Predicate<WorkflowStatus> filter) {
    return getStatusNames(filter).length > 0;
  }

  public boolean includesUnfinished() {
    return includesAny(status -> !status.isFinished());
  }

  /// The names of the included statuses that `filter` accepts.
  public String[] getStatusNames(Predicate<WorkflowStatus> filter) {
    return Stream.of(WorkflowStatus.values())
        .filter(this::includes)
        .filter(filter)
        .map(WorkflowStatus::name)
        .toArray(String[]::new);
  }

  /// Keeps only the application and the creation times, and adds `condition`.
  public SearchCriteria withOnly(Consumer<Draft> condition) {
    return ALL.with(draft -> {
      draft.app = app;
      draft.createdSinceMicros = createdSinceMicros;
      draft.createdBeforeMicros = createdBeforeMicros;
      condition.accept(draft);
    });
  }

  /// Returns a copy with the changes that `edit` makes.
  public SearchCriteria with(Consumer<Draft> edit) {
    Draft d = new Draft();
    edit.accept(d);
    return new SearchCriteria(
        d.ids,
        d.prefix,
        d.statuses,
        d.name,
        d.queue,
        d.version,
        d.app,
        d.parent,
        d.attributes,
        d.createdSinceMicros,
        d.createdBeforeMicros,
        d.finishedBeforeMicros);
  }

  /// The components of a copy, during one call of [#with].
  public final class Draft {
    public @Nullable List<String> ids = ids();
    public @Nullable String prefix = prefix();
    public @Nullable Set<WorkflowStatus> statuses = statuses();
    public @Nullable String name = name();
    public @Nullable String queue = queue();
    public @Nullable String version = version();
    public @Nullable String app = app();
    public @Nullable String parent = parent();
    public Map<String, String> attributes = attributes();
    public long createdSinceMicros = createdSinceMicros();
    public long createdBeforeMicros = createdBeforeMicros();
    public long finishedBeforeMicros = finishedBeforeMicros();
  }
}
