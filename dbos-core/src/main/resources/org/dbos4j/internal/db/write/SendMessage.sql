-- name: deliver
-- Returns no row for a message whose sender is fenced.
-- Locks: the sender's task, and in dbos.deliver_message the receiver's.
-- Retry: message.once rejects a repeated idempotency key.
SELECT i.n, d.receiver, d.woken_queue, d.delivered FROM (
  SELECT * FROM (
    SELECT generate_series(0, :count - 1) AS n, unnest(:workflowIds::text[]) AS workflow_id,
      unnest(:topics::text[]) AS topic, unnest(:values::text[]) AS value, unnest(:keys::text[]) AS key,
      nullif(unnest(:types::bigint[]), 0) AS type_id, nullif(unnest(:senders::bigint[]), 0) AS sender,
      unnest(:claims::bigint[]) AS claim) i
  WHERE (i.sender IS NULL OR (SELECT true FROM dbos.task WHERE id = i.sender AND claim = i.claim FOR NO KEY UPDATE))
    AND (i.type_id IS NULL OR (
      SELECT type_id = i.type_id AND dbos.describe_id_conflict(id, false, i.sender) IS NULL
      FROM dbos.workflow WHERE workflow_id = i.workflow_id))
  -- OFFSET 0 applies the filter before the function runs.
  OFFSET 0) i,
  dbos.deliver_message(i.workflow_id, :app, i.topic, i.value, i.key, :inCallersTransaction) d
