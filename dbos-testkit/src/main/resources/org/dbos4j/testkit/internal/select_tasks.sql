-- Selects the tasks that are not halted. Parameter: the current time in epoch microseconds.
-- Tasks with the same block_group have the same block reasons. In the subqueries, p is a waiting
-- parent that holds a concurrency slot (the column place), and d is its delegate.
SELECT w.workflow_id, t.owner IS NOT NULL AS owned,
  t.state = 'queued' OR t.wake_at <= ? AS due,
  EXISTS (SELECT FROM task p WHERE p.awaits = t.id AND p.queue_id = t.queue_id
    AND p.key = t.key AND p.place IS NOT NULL
    AND NOT EXISTS (SELECT FROM task d WHERE d.id = p.borrower AND d.place = p.place))
    AS can_use_delegated_slot,
  (t.state, t.queue_id, t.type_id, t.version_id, t.key)::text AS block_group,
  CASE WHEN t.owner IS NULL THEN t.wake_at ELSE
    (SELECT min(s.wake_at) FROM step s WHERE s.id = t.id AND s.kind = 'async' AND s.mark = 'RETRY'
      AND s.attempt = (SELECT max(attempt) FROM step WHERE id = s.id AND position = s.position))
  END AS wake_at
FROM task t JOIN workflow w USING (id) WHERE t.state <> 'halted' ORDER BY t.id
