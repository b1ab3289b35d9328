-- name: complete
-- Returns null if all outcomes were accepted, and otherwise the indexes of those that were.
-- Locks: the deleted tasks.
-- Index: task_pkey. BETWEEN and the subtraction rule out a hash or merge join.
-- Retry: a repeat finds no task, and the caller then treats the claim as lost.
WITH deleted AS (
  DELETE FROM dbos.task t
  USING (SELECT generate_series(0, :count - 1) AS n, unnest(:ids::bigint[]) AS id,
    unnest(:claims::bigint[]) AS claim, unnest(:statuses::text[]) AS status,
    unnest(:values::text[]) AS value, unnest(:positions::bigint[]) AS position) i
  WHERE t.id BETWEEN i.id AND i.id AND t.claim - i.claim = 0 AND (t.stop IS NULL OR t.stop = i.status)
  RETURNING i.n, t.id, t.created_at, t.started_at, i.status, i.value, i.position
), inserted AS (
  INSERT INTO dbos.outcome
  SELECT id, created_at, (SELECT dbos.clock()), started_at, :version, status, value, nullif(position, 0) - 1
  FROM deleted
)
SELECT CASE WHEN count(*) < :count THEN coalesce(array_agg(n), '{}') END FROM deleted
