-- name: assign_transaction_id
-- The transaction takes its ID before a sequence number, which ScanCursor relies on.
SELECT pg_current_xact_id()

-- name: insert
-- Retry: the unique workflow_id rejects a repeat, which find_row_id then recognizes.
WITH inserted AS (
  INSERT INTO dbos.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id,
    arguments, key, timeout, forked_from)
  VALUES (nextval('dbos.turn'), dbos.clock(), :queue, (SELECT id FROM dbos.workflow_type WHERE name = :name),
    :priority, :generation, :workflowId, :arguments, :key, nullif(:timeout, 0), :forkedFrom)
  ON CONFLICT (workflow_id) DO NOTHING
  RETURNING id, created_at, queue_id, type_id, priority, key, timeout
), task AS (
  INSERT INTO dbos.task (id, seq, created_at, queue_id, type_id, priority, state, key, version_id,
    timeout, stop, has_history, may_undo)
  SELECT id, id, created_at, queue_id, type_id, priority, 'queued', coalesce(key, ''), nullif(:version, 0),
    timeout, :cancelReason, true, :mayCompensate FROM inserted
), attributes AS (
  INSERT INTO dbos.attribute (id, created_at, name, value)
  SELECT id, created_at, a.* FROM inserted, unnest(:names::text[], :values::text[]) a
)
SELECT id FROM inserted

-- name: find_row_id
SELECT id FROM dbos.workflow WHERE workflow_id = :workflowId
