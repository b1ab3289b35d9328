-- name: poll
-- One row for each queue. Locks: none.
-- Index: each subquery names its own, and its ORDER BY or its predicate selects that index.
SELECT ${queue_state}, head.priority, head.seq,
  -- task_line
  (SELECT true FROM dbos.task WHERE queue_id = q.id AND key > '' AND ${is_claimable} ORDER BY key LIMIT 1) AS has_keyed,
  -- task_unloaded
  (SELECT true FROM dbos.task WHERE queue_id = q.id AND ${is_resumable} ORDER BY wake_at LIMIT 1) AS has_resumable,
  -- task_suspect. The CASE hides the predicate of task_unloaded.
  (SELECT true FROM dbos.task WHERE queue_id = q.id AND ${is_quarantined}
     AND (CASE WHEN ${is_resumable} THEN true END) LIMIT 1) AS has_quarantined,
  -- task_lender
  (SELECT true FROM dbos.task WHERE queue_id = q.id AND awaits + place IS NOT NULL LIMIT 1) AS has_delegator,
  -- task_unloaded
  (SELECT wake_at FROM dbos.task WHERE queue_id = q.id AND state = 'started' AND version_id = :version
     AND wake_at > dbos.clock() ORDER BY wake_at LIMIT 1) AS next_wake,
  -- task_delayed
  least(
    (SELECT wake_at FROM dbos.task WHERE queue_id = q.id AND state = 'delayed' ORDER BY wake_at LIMIT 1),
    (SELECT wake_at FROM dbos.task WHERE queue_id = q.unassigned AND state = 'delayed' ORDER BY wake_at LIMIT 1)
  ) AS next_delayed,
  -- task_line
  (SELECT queue_id FROM dbos.task WHERE queue_id = q.unassigned AND ${is_claimable}
   ORDER BY key, priority, seq LIMIT 1) AS unassigned_queue,
  pg_snapshot_xmin(pg_current_snapshot())::text::bigint AS oldest_transaction,
  -- task_place. The "+ 0" disables the min/max index optimization.
  CASE WHEN i.slot > 0 THEN
    (SELECT min(place + 0) FROM dbos.task WHERE queue_id = q.id AND ${holds_slot_since(i.slot)}) END AS oldest_slot
FROM (SELECT unnest(:queues::int[]) AS id, unnest(:priorities::int[]) AS priority,
             unnest(:seqs::bigint[]) AS seq, unnest(:slots::bigint[]) AS slot) i
CROSS JOIN LATERAL (
  SELECT *, (SELECT id FROM dbos.queue WHERE app = '' AND name = q.name) AS unassigned
  FROM dbos.queue q WHERE id = i.id OFFSET 0) q
-- task_line, scanned as in ClaimTasks.claim.
LEFT JOIN LATERAL (
  SELECT * FROM (SELECT priority, seq FROM dbos.task WHERE queue_id = i.id AND key = '' AND ${is_claimable}
    AND priority < i.priority ORDER BY priority, seq) better
  UNION ALL
  SELECT * FROM (SELECT priority, seq FROM dbos.task WHERE queue_id = i.id AND key = '' AND ${is_claimable}
    AND (priority, seq) >= (i.priority, i.seq) ORDER BY priority, seq) rest
  LIMIT 1) head ON true

-- name: read_retired
SELECT retired FROM dbos.version WHERE id = :version

-- name: read_sequence
SELECT last_value FROM dbos.turn

-- name: assign_transaction_id
-- Runs after read_sequence, so this ID is newer than that of every transaction that took a lower number.
SELECT pg_current_xact_id()::text::bigint
