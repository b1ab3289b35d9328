package org.dbos4j;

import module java.base;

import org.dbos4j.internal.model.request.SearchCriteria;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.Preconditions;

/// Selects the workflows that meet every condition. It is immutable: each method returns a changed
/// copy.
public final class WorkflowFilter {
  private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

  final SearchCriteria criteria;

  private WorkflowFilter(SearchCriteria criteria) {
    this.criteria = criteria;
  }

  public static WorkflowFilter all() {
    return new WorkflowFilter(SearchCriteria.ALL);
  }

  /// Only these workflows, and so none if the collection is empty. Unknown IDs match nothing.
  public WorkflowFilter ids(Collection<String> ids) {
    return with(draft ->
        draft.ids = ids.stream().map(id -> Preconditions.checkName("workflowId", id)).toList());
  }

  /// The prefix is plain text. A listing with one is ordered by ID.
  public WorkflowFilter idPrefix(String prefix) {
    return with(draft -> draft.prefix = Preconditions.checkName("idPrefix", prefix));
  }

  /// Any of these statuses, of which there must be at least one.
  public WorkflowFilter status(WorkflowStatus... statuses) {
    if (statuses.length == 0) {
      throw new DBOSException("statuses must not be empty");
    }
    return with(draft -> draft.statuses = EnumSet.copyOf(List.of(statuses)));
  }

  /// The stored name, such as `Crawler.crawl`.
  public WorkflowFilter name(String name) {
    return with(draft -> draft.name = Preconditions.checkName("name", name));
  }

  public WorkflowFilter queue(String queue) {
    return with(draft -> draft.queue = Queue.checkName(queue));
  }

  public WorkflowFilter version(String version) {
    return with(draft -> draft.version = Preconditions.checkName("version", version));
  }

  /// Narrows what the caller can see, and never widens it.
  public WorkflowFilter app(String app) {
    return with(draft -> draft.app = Preconditions.checkName("app", app));
  }

  /// The children of this workflow.
  public WorkflowFilter parent(String workflowId) {
    return with(draft -> draft.parent = Preconditions.checkName("workflowId", workflowId));
  }

  /// Adds an attribute that must have this value. Give the most selective one first, because its
  /// index drives the search.
  public WorkflowFilter attribute(String name, String value) {
    Map<String, String> attributes = new LinkedHashMap<>(criteria.attributes());
    attributes.put(
        Preconditions.checkName("The attribute's name", name),
        Preconditions.checkName("The attribute's value", value));
    return with(draft -> draft.attributes = attributes);
  }

  /// Created at this time or later.
  public WorkflowFilter createdSince(Instant time) {
    return with(draft -> draft.createdSinceMicros = toBoundMicros(time));
  }

  public WorkflowFilter createdBefore(Instant time) {
    return with(draft -> draft.createdBeforeMicros = toBoundMicros(time));
  }

  public WorkflowFilter finishedBefore(Instant time) {
    return with(draft -> draft.finishedBeforeMicros = toBoundMicros(time));
  }

  private WorkflowFilter with(Consumer<SearchCriteria.Draft> edit) {
    return new WorkflowFilter(criteria.with(edit));
  }

  /// It does not overflow, even for [Instant#MIN] and [Instant#MAX].
  private static long toBoundMicros(Instant time) {
    return time.isBefore(Instant.EPOCH) ? 0 : Micros.of(time.isAfter(LATEST) ? LATEST : time);
  }
}
