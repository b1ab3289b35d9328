-- name: read_groups
-- "id > 0" lets the planner use task_pkey on a table that a burst has left large and empty.
SELECT t.queue_id, q.app, q.name AS queue, (SELECT name FROM dbos.workflow_type WHERE id = t.type_id) AS workflow_name,
  (SELECT name FROM dbos.version WHERE id = ${task_version}) AS version, ${task_status} AS status,
  count, greatest(0, dbos.clock() - oldest) AS oldest_age, slots > 0 AS holds_slots
FROM (SELECT queue_id, type_id, version_id, owner, state, count(*), min(created_at) AS oldest, count(place) AS slots
      FROM dbos.task WHERE id > 0 GROUP BY queue_id, type_id, version_id, owner, state) t
JOIN (SELECT * FROM dbos.queue WHERE ${in_app_scope}) q ON q.id = t.queue_id

-- name: read_queues
SELECT ${queue_state}, app, name FROM dbos.queue q WHERE name <> '' AND ${in_app_scope} ORDER BY app, name

-- name: read_versions
SELECT name, app, created_at, retired FROM dbos.version WHERE ${in_app_scope} ORDER BY id DESC
