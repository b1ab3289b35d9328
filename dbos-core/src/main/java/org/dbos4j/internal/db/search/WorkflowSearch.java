package org.dbos4j.internal.db.search;

import static java.util.Objects.requireNonNullElse;

import module java.base;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.dbos4j.Listing;
import org.dbos4j.WorkflowStatus;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.ResultSets;
import org.dbos4j.internal.db.SharedSql;
import org.dbos4j.internal.jdbc.BoundStatement;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.model.request.SearchCriteria;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;

/// Finds the row IDs of the workflows that match a [SearchCriteria], in listing order. It chooses
/// the driving index, and [WorkflowSearchSql] builds the statement.
public final class WorkflowSearch {
  /// A condition with fewer matches than this is sparse, and drives the search.
  private static final int SPARSE_LIMIT = 1000;

  /// How many of the newest workflows are checked before a large backlog is scanned.
  private static final int NEWEST_COUNT = 2500;

  private static final Pattern TIME_KEY = Pattern.compile("t(\\d{1,18}) (\\d{1,18})");
  private static final Pattern ID_KEY = Pattern.compile("i([^\\x00]+)");

  /// Sorts after the remainder of any ID.
  private static final String HIGHEST_SUFFIX =
      Character.toString(Character.MAX_CODE_POINT).repeat(Preconditions.MAX_NAME_BYTES / 4);

  private static final SqlFile SQL = SharedSql.load(WorkflowSearch.class);

  /// A page contains the workflows created before `untilMicros`, or at that time with a lower row
  /// ID.
  private record Cursor(long untilMicros, long beforeRowId, String afterId) {}

  @SuppressWarnings("ArrayRecordComponent") // They are passed to the driver unchanged.
  private record Resolved(
      int[] queueIds,
      boolean filtersQueueOrName,
      int[] versionIds,
      int typeId,
      long parentRowId,
      List<Long> rowIds,
      long versionFirstMicros,
      long versionLastMicros,
      long nowMicros) {}

  private final Database database;
  private final AppScope scope;
  private final SearchCriteria criteria;
  private final Resolved resolved;

  /// Resolves the names in `criteria`.
  public WorkflowSearch(Database database, AppScope scope, SearchCriteria criteria) {
    this.database = database;
    this.scope = scope;
    this.criteria = criteria;
    BoundStatement query =
        scope
            .narrowTo(criteria.app())
            .bind(SQL.bind("resolve_names"))
            .with("version", criteria.version())
            .with("queue", criteria.queue())
            .with("name", criteria.name())
            .with("parent", criteria.parent())
            .withTexts("ids", requireNonNullElse(criteria.ids(), List.of()), id -> id);
    resolved = database.list(query, WorkflowSearch::readResolved).getFirst();
  }

  private static Resolved readResolved(ResultSet row) throws SQLException {
    int[] queueIds = ResultSets.getInts(row, "queue_ids");
    int typeId = row.getInt("type_id");
    return new Resolved(
        queueIds,
        queueIds.length < row.getInt("queue_count") || typeId != 0,
        ResultSets.getInts(row, "version_ids"),
        typeId,
        row.getLong("parent_id"),
        Stream.of((Long[]) row.getArray("ids").getArray()).filter(Objects::nonNull).toList(),
        row.getLong("version_first"),
        row.getLong("version_last"),
        row.getLong("now"));
  }

  public Listing<Long> findPage(int limit, @Nullable String after) {
    return findPageAt(limit, parseCursor(after, getLatestMicros()));
  }

  /// A page of the largest size, without the workflows that were created after this search.
  public Listing<Long> findPageOfExisting(@Nullable String after) {
    return findPageAt(
        Cursors.MAX_PAGE_SIZE, parseCursor(after, Math.min(getLatestMicros(), resolved.nowMicros)));
  }

  /// Those of `rowIds` that match now.
  public List<Long> filter(List<Long> rowIds) {
    Cursor start = parseCursor(null, getLatestMicros());
    int limit = rowIds.size();
    return readPage(bindPage(DrivingIndex.ROW_IDS, rowIds, limit, start), limit).items();
  }

  public long count(long atMost) {
    List<Long> candidates = findCandidates();
    BoundStatement query =
        bind(WorkflowSearchSql.Form.COUNT, chooseIndex(candidates), candidates, atMost);
    return database.list(query, row -> row.getLong(1)).getFirst();
  }

  private Cursor parseCursor(@Nullable String after, long untilMicros) {
    if (after != null && criteria.prefix() != null) {
      return new Cursor(untilMicros, Long.MAX_VALUE, Cursors.parseKey(after, ID_KEY).group(1));
    } else if (after != null) {
      Matcher key = Cursors.parseKey(after, TIME_KEY);
      long timeMicros = Long.parseLong(key.group(1));
      if (timeMicros <= untilMicros) {
        return new Cursor(timeMicros, Long.parseLong(key.group(2)), "");
      }
    }
    return new Cursor(untilMicros, Long.MAX_VALUE, "");
  }

  private Listing<Long> findPageAt(int limit, Cursor cursor) {
    List<Long> candidates = findCandidates();
    DrivingIndex index = chooseIndex(candidates);
    Listing<Long> newest = index == DrivingIndex.STATE ? findPageAmongNewest(limit, cursor) : null;
    return newest != null ? newest : readPage(bindPage(index, candidates, limit, cursor), limit);
  }

  /// The newest workflows often fill the page. That avoids scanning the tasks, which no index
  /// orders by time, or all workflows of a name that never succeeds on the queue.
  private @Nullable Listing<Long> findPageAmongNewest(int limit, Cursor cursor) {
    boolean scansNames =
        criteria.queue() != null
            && criteria.name() == null
            && criteria.includes(WorkflowStatus.SUCCESS);
    if (!scansNames && !criteria.includesUnfinished()) {
      return null;
    }
    BoundStatement boundary =
        SQL.bind("find_newest_boundary")
            .with("before", cursor.beforeRowId)
            .with("rows", Math.max(NEWEST_COUNT, 2L * limit))
            .with("forced", scansNames);
    return database
        .findFirst(boundary, row -> Math.max(row.getLong(1), criteria.createdSinceMicros()))
        .map(since ->
            readPage(
                bindPage(DrivingIndex.QUEUE_AND_NAME, null, limit, cursor).with("since", since),
                limit))
        .filter(page -> page.next() != null)
        .orElse(null);
  }

  private BoundStatement bindPage(
      DrivingIndex index, @Nullable List<Long> rowIds, int limit, Cursor cursor) {
    return bind(WorkflowSearchSql.Form.PAGE, index, rowIds, Cursors.getFetchSize(limit))
        .with("until", cursor.untilMicros)
        .with("before", cursor.beforeRowId)
        .with("afterId", cursor.afterId);
  }

  private Listing<Long> readPage(BoundStatement query, int limit) {
    return Cursors.readPage(database, query, limit, row -> row.getLong("id"), this::readSortKey);
  }

  private String readSortKey(ResultSet row) throws SQLException {
    return criteria.prefix() != null
        ? "i" + row.getString("workflow_id")
        : "t" + row.getLong("created_at") + " " + row.getLong("id");
  }

  /// A small superset of the matches: the given IDs, or the matches of a sparse condition.
  private @Nullable List<Long> findCandidates() {
    if (criteria.ids() != null) {
      return resolved.rowIds;
    }
    for (SearchCriteria condition : splitIndexedConditions()) {
      WorkflowSearch search = new WorkflowSearch(database, scope, condition);
      List<Long> rowIds =
          database.list(
              search.bind(WorkflowSearchSql.Form.ANY, search.chooseIndex(null), null, SPARSE_LIMIT),
              row -> row.getLong(1));
      if (rowIds.size() < SPARSE_LIMIT) {
        return rowIds;
      }
    }
    return null;
  }

  /// Each indexed condition on its own. Those that would drive the search anyway are omitted,
  /// because probing the tasks is expensive.
  private List<SearchCriteria> splitIndexedConditions() {
    List<Consumer<SearchCriteria.Draft>> conditions = new ArrayList<>();
    if (criteria.prefix() != null) {
      conditions.add(one -> one.prefix = criteria.prefix());
    }
    if (criteria.parent() != null) {
      conditions.add(one -> one.parent = criteria.parent());
    }
    criteria
        .attributes()
        .forEach((name, value) -> conditions.add(one -> one.attributes = Map.of(name, value)));
    if (criteria.name() != null) {
      conditions.add(one -> one.name = criteria.name());
    }
    if (criteria.queue() != null) {
      conditions.add(one -> one.queue = criteria.queue());
    }
    boolean byStatus =
        criteria.statuses() != null && !criteria.statuses().contains(WorkflowStatus.SUCCESS);
    if (conditions.size() + (byStatus ? 1 : 0) + (criteria.version() == null ? 0 : 1) < 2) {
      return List.of();
    }
    if (byStatus && criteria.isSelective()) {
      conditions.add(one -> one.statuses = criteria.statuses());
    }
    if (criteria.version() != null
        && (criteria.isSelective() || criteria.includesAny(WorkflowStatus::isFinished))) {
      conditions.add(one -> one.version = criteria.version());
    }
    return conditions.stream().map(criteria::withOnly).toList();
  }

  private DrivingIndex chooseIndex(@Nullable List<Long> candidates) {
    if (candidates != null) {
      return DrivingIndex.ROW_IDS;
    }
    if (criteria.isSelective()) {
      return areFailuresSparser() ? DrivingIndex.STATE : DrivingIndex.SELECTIVE;
    }
    return criteria.dependsOnState() ? DrivingIndex.STATE : DrivingIndex.QUEUE_AND_NAME;
  }

  /// For a search such as a large tenant's failures: whether all failures are sparser than that
  /// tenant's workflows.
  private boolean areFailuresSparser() {
    if (criteria.prefix() != null
        || criteria.parent() != null
        || criteria.statuses() == null
        || criteria.includesUnfinished()
        || criteria.includes(WorkflowStatus.SUCCESS)) {
      return false;
    }
    var firstAttribute = criteria.attributes().entrySet().iterator().next();
    return findSampleStartMicros(one -> one.statuses = criteria.statuses())
        < findSampleStartMicros(one -> one.attributes = Map.ofEntries(firstAttribute));
  }

  /// The creation time of the oldest among the newest thousand matches of `condition`.
  private long findSampleStartMicros(Consumer<SearchCriteria.Draft> condition) {
    String next =
        new WorkflowSearch(database, scope, criteria.withOnly(condition))
            .findPage(SPARSE_LIMIT, null)
            .next();
    return next == null ? 0 : parseCursor(next, Micros.NEVER).untilMicros;
  }

  private long getLatestMicros() {
    return Math.min(criteria.createdBeforeMicros(), criteria.finishedBeforeMicros()) - 1;
  }

  private BoundStatement bind(
      WorkflowSearchSql.Form form, DrivingIndex index, @Nullable List<Long> rowIds, long limit) {
    return WorkflowSearchSql.build(form, criteria, index, resolved.filtersQueueOrName)
        .with("limit", limit)
        .with("until", getLatestMicros())
        .with("queues", resolved.queueIds)
        .with("versions", resolved.versionIds)
        .with("type", resolved.typeId)
        .with("parent", resolved.parentRowId)
        .with("versionFirst", resolved.versionFirstMicros)
        .with("versionLast", resolved.versionLastMicros)
        .withLongs("ids", requireNonNullElse(rowIds, List.of()))
        .with("prefix", criteria.prefix())
        .with("prefixEnd", criteria.prefix() + HIGHEST_SUFFIX)
        .with("afterId", "")
        .with("since", criteria.createdSinceMicros())
        .with("finishedBefore", criteria.finishedBeforeMicros())
        .with("names", criteria.attributes().keySet().toArray(String[]::new))
        .with("values", criteria.attributes().values().toArray(String[]::new))
        .with("statuses", criteria.getStatusNames(_ -> true))
        .with(
            "sparse",
            criteria.getStatusNames(status -> WorkflowSearchSql.isSparse(criteria, status)))
        .with(
            "common",
            criteria.getStatusNames(status -> WorkflowSearchSql.isCommon(criteria, status)));
  }
}
