-- Leases use the real clock, now(), and never dbos.clock(), which the test kit can advance.

-- name: create
-- Retry: a repeat renews the lease.
INSERT INTO dbos.lease (id, app, version_id, executor_id, process, queue_ids, type_ids, duration, backend_pid)
VALUES (:lease, :app, :version, :executor, :process, :queues, :types, :millis * interval '1 ms', pg_backend_pid())
ON CONFLICT (id) DO UPDATE SET renewed_at = now()

-- name: renew
UPDATE dbos.lease SET renewed_at = now(), backend_pid = pg_backend_pid() WHERE id = :lease RETURNING id

-- name: expired_columns
id, version_id, executor_id, extract(epoch FROM renewed_at)::text AS renewed_at

-- name: find_expired
-- Time during which this process could not reach the database does not count against a peer.
SELECT ${expired_columns} FROM dbos.lease l
WHERE app = :app AND id <> :lease AND (
  duration < least(now() - renewed_at, :healthy * interval '1 ms')
  -- A predecessor has this executor ID, has not renewed since this launch, and has no connection.
  OR executor_id = :executor
    AND :grace * interval '1 ms' < least(now() - renewed_at, :healthy * interval '1 ms')
    AND renewed_at < (SELECT started_at FROM dbos.lease WHERE id = :lease)
    AND (SELECT true FROM pg_stat_get_activity(l.backend_pid)) IS NULL)

-- name: find_expired_of_version
SELECT ${expired_columns} FROM dbos.lease WHERE version_id = :version AND NOT ${lease_is_alive}

-- name: delete
-- Revokes a lease unless it has been renewed since :renewedAt.
-- Locks: waits for claims in progress, which hold the row FOR KEY SHARE.
DELETE FROM dbos.lease WHERE id = :lease
  AND (:renewedAt::text IS NULL OR extract(epoch FROM renewed_at)::text = :renewedAt)

-- name: release_tasks
-- Makes the tasks of a deleted lease, or of in-doubt claims, resumable. A task whose history has
-- not grown since its last release counts a crash.
-- Index: none. An index on owner would slow down every claim, so this scans the table.
-- Retry: a released task no longer matches.
WITH owned AS MATERIALIZED (
  SELECT id, (SELECT count(*) FROM dbos.step WHERE id = t.id) AS progress FROM dbos.task t
--#if by_claim
  WHERE claim = ANY (:claims::bigint[])
--#if by_id
    AND id = ANY (:ids::bigint[])
--#end
--#else
  WHERE owner = :lease AND (SELECT true FROM dbos.lease WHERE id = :lease) IS NULL
--#end
  FOR NO KEY UPDATE
), released AS (
  UPDATE dbos.task t SET owner = NULL, claim = NULL, state = 'started', version_id = :version,
    wake_at = dbos.clock(), awaits = NULL, has_history = true, may_undo = true, progress = owned.progress,
    crashes = CASE WHEN owned.progress <= coalesce(t.progress, 0) THEN coalesce(t.crashes, 0) + :crashes END
  FROM owned WHERE t.id BETWEEN owned.id AND owned.id RETURNING 1
)
SELECT count(*) FROM released

-- name: raise_min_claim
-- Invalidates the claims before :claim.
-- Locks: FOR UPDATE waits for a claim in progress, and one that arrives later claims nothing.
UPDATE dbos.lease SET min_claim = greatest(min_claim, :claim)
WHERE id = (SELECT id FROM dbos.lease WHERE id = :lease FOR UPDATE)

-- name: find_claims
-- Index: none, as for release_tasks.
SELECT id, claim FROM dbos.task WHERE owner = :lease
