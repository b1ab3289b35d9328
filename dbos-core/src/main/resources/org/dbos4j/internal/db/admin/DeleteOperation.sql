-- name: lock_workflows
-- Blocks senders and resumes. Workflows are locked before tasks, as a sender locks them.
SELECT id FROM dbos.workflow WHERE id = ANY (:ids::bigint[]) ORDER BY id FOR UPDATE

-- name: lock_tasks
SELECT FROM dbos.task WHERE id = ANY (:ids::bigint[]) ORDER BY id FOR UPDATE

-- name: transfer_delegates
-- The delegator of a deleted task must now wait for that task's own delegate.
-- Index: task_place. BETWEEN and the subtraction rule out a hash or merge join.
UPDATE dbos.task t SET borrower = deleted.borrower
FROM (SELECT id, queue_id, borrower FROM dbos.task WHERE id = ANY (:ids::bigint[]) AND borrower IS NOT NULL OFFSET 0) deleted
WHERE t.queue_id BETWEEN deleted.queue_id AND deleted.queue_id AND t.place IS NOT NULL AND t.borrower - deleted.id = 0
RETURNING 1

-- name: delete
WITH deleted AS (SELECT unnest(:ids::bigint[]) AS id),
tasks AS (DELETE FROM dbos.task WHERE id = ANY (:ids::bigint[])),
outcomes AS (DELETE FROM dbos.outcome WHERE id = ANY (:ids::bigint[])),
${delete_remaining_rows}

-- name: delete_remaining_rows
-- Deletes the other rows of the workflows in "deleted", and returns the number of those workflows.
ids AS MATERIALIZED (SELECT ARRAY(SELECT id FROM deleted) AS ids),
workflows AS (DELETE FROM dbos.workflow WHERE id = ${any_deleted}),
steps AS (DELETE FROM dbos.step WHERE id = ${any_deleted}),
messages AS (DELETE FROM dbos.message WHERE id = ${any_deleted}),
outputs AS (DELETE FROM dbos.output WHERE id = ${any_deleted}),
attributes AS (DELETE FROM dbos.attribute WHERE id = ${any_deleted}),
waiters AS (DELETE FROM dbos.waiter WHERE target = ${any_deleted})
SELECT cardinality(ids) FROM ids

-- name: any_deleted
ANY ((SELECT ids FROM ids)::bigint[])
