-- name: read_clock
SELECT dbos.clock()

-- name: wake_waiters
-- Makes every suspended workflow that waits for one of :ids claimable.
-- Locks: the caller has locked the tasks of :ids in an earlier statement.
SELECT dbos.wake(:ids::bigint[], '{}')

-- name: attached_children
-- The children that a cancel or a delete of :ids cascades to.
-- Index: workflow_children.
SELECT id FROM dbos.workflow WHERE parent_id = ANY (:ids::bigint[]) AND detached IS NOT TRUE

-- name: in_app_scope
-- True for a row with an app column that the AppScope includes.
(:app = '' OR app IN (:app, '')) AND :onlyApp IN ('', app)

-- name: task_status
-- The WorkflowStatus of the task t.
CASE WHEN t.owner IS NOT NULL THEN 'RUNNING' WHEN t.state = 'queued' THEN 'ENQUEUED'
  WHEN t.state = 'started' THEN 'WAITING' ELSE upper(t.state) END

-- name: task_version
-- The version of the task t. Its first owner writes version_id only when it releases the claim.
CASE WHEN t.owner IS NULL THEN t.version_id
  ELSE coalesce((SELECT version_id FROM dbos.lease WHERE id = t.owner), t.version_id) END

-- name: queue_state
-- The columns of the queue q that ResultSets.getQueueState reads.
q.id, q.revision, q.paused, coalesce(q.override, q.declared) AS limits, q.override IS NOT NULL AS overridden

-- name: lease_is_alive
(now() - renewed_at <= duration)

-- name: is_claimable
-- An enqueued task that this process has registered and that its version may start.
-- Contains the predicate of task_line.
state = 'queued' AND owner IS NULL AND type_id = ANY (:types::int[]) AND (version_id = :version
  OR version_id IS NULL AND NOT (SELECT retired FROM dbos.version WHERE id = :version))

-- name: is_resumable
-- A suspended task that is due. Implies the predicate of task_unloaded.
state = 'started' AND version_id = :version AND wake_at <= dbos.clock() AND type_id = ANY (:types::int[])

-- name: is_quarantined
-- The predicate of task_suspect.
crashes >= 2

-- name: holds_slot_since(oldest)
-- The held concurrency slots. Starting at the oldest skips the dead entries of task_place before it.
(key, place) >= ('', ${oldest}) AND place >= ${oldest}

-- name: history_columns
position, attempt, kind, name, mark, value, started_at, finished_at, wake_at

-- name: stored_value(column, label)
-- The two columns that ResultSets.getStoredValue reads, truncated to :chars.
left(${column}, :chars) AS ${label}, octet_length(${column}) AS ${label}_bytes

-- name: last_call_before_throw(id, position)
-- The last call that the workflow made before the exception of the call at this position reached it.
-- For an async step that is a later call, which a marker entry records.
coalesce((SELECT value::int - 1 FROM dbos.step n
  WHERE n.id = ${id} AND n.position = ${position} AND n.attempt = 0 AND n.kind = 'result'), ${position})
