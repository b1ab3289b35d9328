-- name: no_failure
-- The failed position of a workflow that no call failed: Integer.MAX_VALUE.
2147483647

-- name: find_candidates
-- Locks: none. requeue checks that the state is unchanged.
SELECT w.id, w.parent_id, w.workflow_id, q.app, coalesce(o.status, ${task_status}) AS status,
  t.stop IS NOT NULL AS cancelling, o.finished_at,
  CASE WHEN t.stop IS NOT NULL OR o.status IN ('CANCELLED', 'TIMED_OUT') THEN
    (SELECT true FROM dbos.step WHERE id = w.id AND attempt = 0 AND name = :cascadeMarker LIMIT 1)
  END AS cancelled_with_parent,
  (SELECT true FROM dbos.step WHERE id = w.id AND position < 0 LIMIT 1) AS compensated,
  coalesce(o.failed_at, ${no_failure}) AS failed_position,
  (SELECT (SELECT CASE WHEN parent_id = w.id THEN id END FROM dbos.workflow WHERE workflow_id = s.name COLLATE "C")
   FROM dbos.step s WHERE id = w.id AND position = o.failed_at AND attempt > 0 AND kind = 'result' LIMIT 1) AS awaited_child,
  (SELECT true FROM dbos.step WHERE id = w.id AND position > ${last_call_before_throw(w.id, o.failed_at)}
     AND attempt > 0 AND kind IN ('start', 'send', 'recv') AND mark = 'SUCCESS' LIMIT 1) AS has_later_effects,
  (SELECT id FROM dbos.version WHERE app = q.app AND name = :version) AS requested_version
FROM (SELECT id, parent_id, workflow_id, queue_id FROM dbos.workflow
--#if by_parent
      WHERE parent_id = ANY (:ids::bigint[]) AND detached IS NOT TRUE
--#else
      WHERE id = ANY (:ids::bigint[])
--#end
      OFFSET 0) w
CROSS JOIN LATERAL (SELECT app FROM dbos.queue WHERE id = w.queue_id OFFSET 0) q
LEFT JOIN LATERAL (SELECT * FROM dbos.task WHERE id = w.id OFFSET 0) t ON true
LEFT JOIN LATERAL (SELECT status, finished_at, CASE WHEN status = 'ERROR' THEN failed_position END AS failed_at
                   FROM dbos.outcome WHERE id = w.id OFFSET 0) o ON true

-- name: lock
-- Blocks a delete or a purge, and assigns the transaction ID before a sequence number is taken.
SELECT FROM dbos.workflow WHERE id = ANY (:ids::bigint[]) ORDER BY id FOR KEY SHARE

-- name: requeue
-- Clears started_at, because the timeout counts from it. A finish time of 0 selects a halted task.
WITH item AS MATERIALIZED (
  SELECT *, nextval('dbos.turn') AS seq FROM (SELECT unnest(:ids::bigint[]) AS id,
    unnest(:times::bigint[]) AS finished_at, nullif(unnest(:versions::int[]), 0) AS requested_version) i
), deleted AS (
  DELETE FROM dbos.outcome o USING item
  WHERE o.id BETWEEN item.id AND item.id AND o.finished_at - item.finished_at = 0
  RETURNING o.id, item.seq, coalesce(item.requested_version, o.version_id) AS version_id, o.started_at
), restored AS (
  INSERT INTO dbos.task (id, seq, created_at, queue_id, type_id, priority, state, key, version_id,
    timeout, has_history, may_undo)
  SELECT w.id, deleted.seq, w.created_at, w.queue_id, w.type_id, w.priority, 'queued', coalesce(w.key, ''),
    deleted.version_id, w.timeout, true, deleted.started_at IS NOT NULL
      OR (SELECT true FROM dbos.step WHERE id = w.id AND attempt > 0 LIMIT 1) IS NOT NULL
  FROM deleted, LATERAL (SELECT * FROM dbos.workflow WHERE id = deleted.id OFFSET 0) w RETURNING id
), released AS (
  UPDATE dbos.task t SET state = 'queued', seq = item.seq, halt_reason = NULL,
    version_id = coalesce(item.requested_version, t.version_id), started_at = NULL, wake_at = NULL,
    crashes = NULL, progress = NULL, has_history = true, may_undo = true
  FROM item WHERE t.id BETWEEN item.id AND item.id AND t.state = 'halted' AND item.finished_at = 0
  RETURNING t.id
)
SELECT id FROM restored UNION ALL SELECT id FROM released

-- name: supersede_entries
-- Hides the markers, the failed call and the later calls from replay, by making their attempts negative.
-- The new attempts increase, so the entries of a position keep their order.
WITH item AS MATERIALIZED (
  -- A parent may have read its child's cancellation just before its own. That counts as a failed call
  -- if the child has been resumed and the parent has had no effect since.
  SELECT id, least(failed, (
    SELECT position FROM dbos.step s
    WHERE id = i.id AND attempt > 0 AND position > i.last_effect AND kind = 'result'
      AND mark IN ('CANCELLED', 'TIMED_OUT')
      AND (SELECT (SELECT status FROM dbos.outcome WHERE id = w.id) IS DISTINCT FROM s.mark
           FROM dbos.workflow w WHERE workflow_id = s.name COLLATE "C")
    ORDER BY position LIMIT 1)) AS first
  FROM (SELECT *, coalesce((SELECT position FROM dbos.step WHERE id = i.id AND attempt > 0
          AND kind NOT IN ('result', 'completed', 'value', 'patch', 'sleep', 'get_event')
          ORDER BY position DESC LIMIT 1), -1) AS last_effect
        FROM unnest(:ids::bigint[], :positions::int[]) i(id, failed) OFFSET 0) i
), superseded AS MATERIALIZED (
  SELECT s.* FROM item, LATERAL (
    SELECT id, position, attempt, row_number() OVER (PARTITION BY position ORDER BY attempt = 0, attempt)
      + coalesce((SELECT max(attempt) FROM dbos.step WHERE id = s.id AND position = s.position AND attempt < 0),
                 -999999999) AS new_attempt
    FROM dbos.step s WHERE id = item.id AND (attempt = 0 OR attempt > 0 AND (position = item.first
      OR kind <> 'async' AND position > ${last_call_before_throw(item.id, item.first)}))) s
), reopened_streams AS (
  DELETE FROM dbos.output o USING item
  WHERE item.first < ${no_failure} AND o.id BETWEEN item.id AND item.id AND o.value IS NULL AND o.position >= item.first
)
UPDATE dbos.step s SET attempt = superseded.new_attempt FROM superseded
WHERE s.id = ANY (ARRAY[superseded.id]) AND s.position = ANY (ARRAY[superseded.position])
  AND s.attempt = ANY (ARRAY[superseded.attempt])
