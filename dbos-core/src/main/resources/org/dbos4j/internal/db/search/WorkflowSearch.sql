-- name: resolve_names
-- Maps names to IDs. An unknown name maps to an ID that matches nothing.
WITH versions AS MATERIALIZED (
  SELECT id FROM dbos.version WHERE ${in_app_scope} AND name = coalesce(:version, name))
SELECT ARRAY(SELECT id FROM dbos.queue WHERE ${in_app_scope} AND name = coalesce(:queue, name)) AS queue_ids,
  (SELECT count(*) FROM dbos.queue) AS queue_count, ARRAY(SELECT id FROM versions) AS version_ids,
  CASE WHEN :name::text IS NOT NULL
    THEN coalesce((SELECT id FROM dbos.workflow_type WHERE name = :name), -1) END AS type_id,
  (SELECT id FROM dbos.workflow WHERE workflow_id = :parent) AS parent_id,
  ARRAY(SELECT (SELECT id FROM dbos.workflow WHERE workflow_id = requested)
        FROM (SELECT DISTINCT unnest(:ids::text[]) AS requested) i) AS ids,
  (SELECT min((SELECT created_at FROM dbos.outcome WHERE version_id = v.id ORDER BY created_at LIMIT 1))
   FROM versions v WHERE :version::text IS NOT NULL) AS version_first,
  (SELECT max((SELECT created_at FROM dbos.outcome WHERE version_id = v.id ORDER BY created_at DESC LIMIT 1))
   FROM versions v WHERE :version::text IS NOT NULL) AS version_last,
  dbos.clock() AS now

-- name: find_newest_boundary
-- The creation time of the workflow :rows before the cursor. Unless :forced, only under a large backlog.
SELECT created_at FROM dbos.workflow
WHERE id < :before AND (:forced OR EXISTS (SELECT FROM dbos.task WHERE id > 0 OFFSET 4 * :rows))
ORDER BY id DESC OFFSET :rows LIMIT 1
