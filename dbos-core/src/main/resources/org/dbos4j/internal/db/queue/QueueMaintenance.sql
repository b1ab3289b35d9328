-- Locks: both moves skip locked tasks. Locking assigns the transaction ID before a sequence number is
--   taken, which ScanCursor relies on.
-- Retry: a moved task no longer matches.

-- name: promote_delayed
-- Index: task_delayed. A debounce key is released here; a deduplication key is kept.
WITH due AS MATERIALIZED (
  SELECT id FROM dbos.task
  WHERE queue_id = (SELECT CASE WHEN :own THEN id ELSE (SELECT id FROM dbos.queue WHERE app = '' AND name = q.name) END
                    FROM dbos.queue q WHERE id = :queue)
    AND state = 'delayed' AND wake_at <= dbos.clock()
  ORDER BY wake_at LIMIT 2000 FOR NO KEY UPDATE SKIP LOCKED
), numbered AS MATERIALIZED (
  SELECT id, nextval('dbos.turn') AS seq FROM due
), moved AS (
  UPDATE dbos.task t SET seq = numbered.seq, state = 'queued', wake_at = NULL, debounce_until = NULL,
    dedup_key = CASE WHEN debounce_until IS NULL THEN dedup_key END
  FROM numbered WHERE t.id BETWEEN numbered.id AND numbered.id RETURNING t.id
)
SELECT count(*) FROM moved

-- name: adopt_unassigned
-- Index: task_line. A task whose deduplication key is held on :queue waits until the key is released.
WITH due AS MATERIALIZED (
  SELECT id FROM dbos.task u WHERE queue_id = :unassigned AND ${is_claimable} AND (dedup_key IS NULL
    OR (SELECT true FROM dbos.task WHERE dedup_key = u.dedup_key AND queue_id = :queue) IS NULL)
  ORDER BY key, priority, seq LIMIT 2000 FOR NO KEY UPDATE SKIP LOCKED
), numbered AS MATERIALIZED (
  SELECT id, nextval('dbos.turn') AS seq FROM due
), moved AS (
  UPDATE dbos.task t SET seq = numbered.seq, queue_id = :queue
  FROM numbered WHERE t.id BETWEEN numbered.id AND numbered.id RETURNING t.id
), assigned AS (
  UPDATE dbos.workflow SET queue_id = :queue WHERE id = ANY (ARRAY(SELECT id FROM moved))
)
SELECT count(*) FROM moved

-- name: delete_expired_permits
-- Index: admission_window.
DELETE FROM dbos.admission WHERE queue_id = :queue AND expires_at < dbos.clock()
