-- name: read_scope
-- The appended 0 is PurgeOperation.NO_VERSION.
SELECT ARRAY(SELECT id FROM dbos.queue WHERE ${in_app_scope}) AS queue_ids,
  ARRAY(SELECT id FROM dbos.version WHERE ${in_app_scope}) || 0 AS version_ids, dbos.clock() AS now

-- name: scan
-- A child is kept while its parent runs, and while the parent is retained and could be resumed or retried.
-- Locks: the deletable workflows, skipping locked ones.
-- Index: outcome_version.
WITH scanned AS MATERIALIZED (
  SELECT id, created_at, finished_at FROM dbos.outcome
--#if has_version
  WHERE version_id = :version
--#else
  WHERE version_id IS NULL
--#end
    AND created_at >= :afterTime AND created_at < :cutoff AND (created_at > :afterTime OR id > :afterId)
  ORDER BY version_id, created_at, id LIMIT :limit)
SELECT id, created_at, CASE WHEN finished_at < :cutoff THEN (
  SELECT true FROM dbos.workflow w WHERE id = scanned.id AND CASE
    WHEN queue_id <> ALL (:queues::int[]) THEN false
    WHEN parent_id IS NULL THEN true
    WHEN coalesce(parent_generation, 0) <> (SELECT generation FROM dbos.workflow WHERE id = w.parent_id) THEN true
    ELSE (SELECT true FROM dbos.task WHERE id = w.parent_id) IS NULL
      AND (SELECT status <> 'SUCCESS' AND finished_at >= :cutoff FROM dbos.outcome WHERE id = w.parent_id) IS NOT TRUE END
  FOR UPDATE SKIP LOCKED) END AS deletable
FROM scanned

-- name: delete_outcomes
-- Checks the outcome again, because a resume may have committed just before the lock.
WITH deleted AS (DELETE FROM dbos.outcome WHERE id = ANY (:ids::bigint[]) AND finished_at < :cutoff RETURNING id),
${delete_remaining_rows}
