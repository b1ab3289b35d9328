-- name: from_workflow
-- Index: workflow_workflow_id_key.
FROM dbos.workflow w WHERE workflow_id = :workflowId
  AND (:app = '' OR (SELECT app FROM dbos.queue WHERE id = w.queue_id) IN (:app, ''))

-- name: find_row_id
SELECT id ${from_workflow}

-- name: find_status
SELECT coalesce((SELECT ${task_status} FROM dbos.task t WHERE id = w.id),
                (SELECT status FROM dbos.outcome WHERE id = w.id))
${from_workflow}
