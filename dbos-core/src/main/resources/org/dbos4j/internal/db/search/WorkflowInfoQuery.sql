-- name: read
-- Index: the primary key of each table. OFFSET 0 keeps each join a lookup.
SELECT w.workflow_id, (SELECT name FROM dbos.workflow_type WHERE id = w.type_id) AS name, q.app, q.name AS queue,
  coalesce(o.status, ${task_status}) AS status, t.stop,
  (SELECT name FROM dbos.version WHERE id = coalesce(o.version_id, ${task_version})) AS version,
  (SELECT executor_id FROM dbos.lease WHERE id = t.owner) AS executor_id,
  w.created_at, coalesce(o.started_at, t.started_at) AS started_at, o.finished_at, t.wake_at,
  w.priority, w.key, w.timeout, w.generation,
  (SELECT workflow_id FROM dbos.workflow WHERE id = w.parent_id) AS parent, w.forked_from,
  ARRAY(SELECT unnest(ARRAY[name, value]) FROM dbos.attribute WHERE id = w.id) AS attributes,
  ${stored_value(w.arguments, arguments)}, ${stored_value(o.value, outcome)},
  -- An exception can be described only if its JSON is complete, which a typical one is at this length.
  CASE WHEN o.status = 'ERROR' THEN left(o.value, 65536) END AS error, t.halt_reason, o.failed_position
FROM unnest(:ids::bigint[]) WITH ORDINALITY i(id, n)
CROSS JOIN LATERAL (SELECT * FROM dbos.workflow WHERE id = i.id OFFSET 0) w
CROSS JOIN LATERAL (SELECT app, name FROM dbos.queue WHERE id = w.queue_id OFFSET 0) q
LEFT JOIN LATERAL (SELECT * FROM dbos.task WHERE id = i.id OFFSET 0) t ON true
LEFT JOIN LATERAL (SELECT * FROM dbos.outcome WHERE id = i.id OFFSET 0) o ON true
ORDER BY i.n
