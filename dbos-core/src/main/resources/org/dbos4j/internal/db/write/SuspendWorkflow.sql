-- name: suspend
-- Releases the claims and registers the waits. A task whose condition already holds is due at once.
-- Locks: TaskLocks has locked the waiters and their targets, so no condition can become true unnoticed.
-- Index: task_pkey. BETWEEN and the subtraction rule out a hash or merge join.
-- Retry: a repeat finds the token outdated.
WITH awaited AS MATERIALIZED (
  SELECT c.*, EXISTS (${condition_match}) AS holds
  FROM (SELECT unnest(:waiters::bigint[]) AS task, ${condition_columns}) c
), suspended AS (
  UPDATE dbos.task t SET owner = NULL, claim = NULL, state = 'started', version_id = :version,
    has_history = true, may_undo = i.may_compensate = 1, crashes = nullif(i.crashes, 0),
    awaits = nullif(i.awaits, 0),
    wake_at = CASE
      WHEN t.id IN (SELECT task FROM awaited WHERE holds) THEN dbos.clock()
      WHEN i.compensating = 1 THEN greatest(i.wake_at, dbos.clock())
      WHEN t.stop IS NOT NULL THEN dbos.clock()
      ELSE greatest(least(i.wake_at, t.started_at + t.timeout), dbos.clock()) END
  FROM (SELECT generate_series(0, :count - 1) AS n, unnest(:ids::bigint[]) AS id,
    unnest(:claims::bigint[]) AS claim, unnest(:times::bigint[]) AS wake_at,
    unnest(:awaits::bigint[]) AS awaits, unnest(:crashes::int[]) AS crashes,
    unnest(:mayCompensate::int[]) AS may_compensate, unnest(:compensating::int[]) AS compensating) i
  WHERE t.id BETWEEN i.id AND i.id AND t.claim - i.claim = 0
  RETURNING i.n, t.id, t.wake_at, t.place IS NOT NULL AND t.awaits IS NOT NULL AS delegates
), registered AS (
  -- IS TRUE makes the IN a hashed subplan instead of a nested-loop join.
  INSERT INTO dbos.waiter SELECT target, subject, task FROM awaited
  WHERE (task IN (SELECT id FROM suspended WHERE wake_at > dbos.clock())) IS TRUE
  ON CONFLICT DO NOTHING
)
SELECT n, CASE WHEN wake_at > dbos.clock() THEN wake_at END AS wake_at, delegates FROM suspended
