-- name: lock
-- Locks: tasks in ID order, the exclusive lock first, so that batches cannot deadlock here.
-- Index: task_pkey.
SELECT count(CASE WHEN exclusive THEN (SELECT 1 FROM dbos.task WHERE id = requested.id FOR UPDATE)
                  ELSE (SELECT 1 FROM dbos.task WHERE id = requested.id FOR KEY SHARE) END)
FROM (
  SELECT unnest(:exclusive::bigint[]) AS id, true AS exclusive
  UNION ALL SELECT unnest(:shared::bigint[]), false
  UNION ALL SELECT (SELECT id FROM dbos.workflow WHERE workflow_id = name), false
            FROM unnest(:workflowIds::text[]) name
  ORDER BY id, exclusive DESC) requested
