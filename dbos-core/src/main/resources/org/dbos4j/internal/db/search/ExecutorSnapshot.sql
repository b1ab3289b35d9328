-- name: read
SELECT executor_id, app, (SELECT name FROM dbos.version WHERE id = l.version_id) AS version, process,
  started_at, renewed_at, ${lease_is_alive} AS alive,
  (SELECT retired FROM dbos.version WHERE id = l.version_id) AS retired,
  ARRAY(SELECT name FROM dbos.queue WHERE id = ANY (l.queue_ids) AND name <> '' ORDER BY 1) AS queues,
  ARRAY(SELECT name FROM dbos.workflow_type WHERE id = ANY (l.type_ids) ORDER BY 1) AS workflows
FROM dbos.lease l WHERE ${in_app_scope} ORDER BY app, started_at
