package org.dbos4j.tests.support;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/// Reads and changes the library's tables directly, for states that the API does not expose.
public final class SystemTables {
  private final SqlSession sql;

  SystemTables(SqlSession sql) {
    this.sql = sql;
  }

  /// Revokes a workflow's claim without notifying its owner, as a peer does after a lease expires.
  /// Returns false if the workflow has no owner.
  public boolean revokeClaim(String workflowId) {
    String update =
        """
        UPDATE task SET owner = NULL, claim = NULL, state = 'started', wake_at = clock(),
          version_id = (SELECT min(id) FROM version), awaits = NULL, has_history = true,
          may_undo = true
        WHERE id = (SELECT id FROM workflow WHERE workflow_id = ?) AND owner IS NOT NULL
        RETURNING pg_notify(current_schema(), ? || queue_id)
        """;
    return !sql.queryStrings(update, workflowId, NotifyCodes.TASK_RESUMABLE).isEmpty();
  }

  /// Returns "kind name mark" for each history entry, except those that only begin a wait.
  public List<String> readHistory(String workflowId) {
    return sql.queryStrings(
        """
        SELECT concat_ws(' ', kind, name, mark) FROM step JOIN workflow USING (id)
        WHERE workflow_id = ? AND mark <> 'WAITING' ORDER BY position < 0, position, attempt
        """,
        workflowId);
  }

  /// Returns whether the history of an unfinished workflow ends with a pending receive or sleep.
  public boolean isInReceiveOrSleep(String workflowId) {
    String query =
        """
        SELECT mark = 'WAITING' AND kind IN ('recv', 'sleep') AND coalesce(step.wake_at > clock(), true)
        FROM step JOIN task USING (id) JOIN workflow USING (id)
        WHERE workflow_id = ? AND attempt > 0 ORDER BY position DESC, attempt DESC LIMIT 1
        """;
    return "t".equals(sql.queryString(query, workflowId));
  }

  /// Counts the rows that refer to a workflow that does not exist.
  public long countOrphanRows() {
    String rowIds =
        Stream.of("task", "outcome", "step", "message", "output", "attribute")
            .map(table -> "SELECT id FROM " + table)
            .collect(joining(" UNION ALL ", "", " UNION ALL SELECT target FROM waiter"));
    return sql.queryLong(
        "SELECT count(*) FROM (" + rowIds + ") r WHERE id NOT IN (SELECT id FROM workflow)");
  }
}
