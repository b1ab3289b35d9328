-- name: lock_task
-- Waits for an in-doubt transaction that is still committing, whose checkpoint holds this lock.
SELECT FROM dbos.task WHERE id = :id FOR NO KEY UPDATE

-- name: find_result
SELECT value FROM dbos.step WHERE id = :id AND position = :position AND attempt > 0 AND mark = 'SUCCESS'

-- name: find_entry
SELECT FROM dbos.step WHERE id = :id AND position = :position AND attempt = :attempt AND finished_at = :finished_at

-- name: read_origin
SELECT current_database() || ' ' || extract(epoch FROM applied_at) FROM dbos.dbos4j_migration WHERE version = 1

-- name: find_uncheckpointed
SELECT key FROM (SELECT unnest(:keys::text[]) AS key, unnest(:ids::bigint[]) AS id,
  unnest(:generations::int[]) AS generation, unnest(:positions::int[]) AS position) i
WHERE i.generation = (SELECT generation FROM dbos.workflow WHERE id = i.id)
  AND (SELECT true FROM dbos.step WHERE id = i.id AND position = i.position
         AND attempt > 0 AND mark = 'SUCCESS' LIMIT 1) IS NULL
