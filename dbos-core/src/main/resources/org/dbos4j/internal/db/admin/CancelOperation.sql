-- name: mark
-- Records the cancellation, and makes a suspended or delayed task due.
-- Locks: the tasks, in ID order.
WITH locked AS MATERIALIZED (SELECT id FROM dbos.task WHERE id = ANY (:ids::bigint[]) ORDER BY id FOR UPDATE)
UPDATE dbos.task SET stop = :reason, wake_at = CASE WHEN wake_at IS NOT NULL THEN least(wake_at, dbos.clock()) END
WHERE id = ANY (ARRAY(SELECT id FROM locked)) AND stop IS NULL RETURNING id

-- name: complete_idle
-- Ends the unowned tasks that have no compensation to run, or that are halted and cannot run it.
WITH deleted AS (
  DELETE FROM dbos.task WHERE id = ANY (:ids::bigint[]) AND owner IS NULL
    AND (state = 'halted' OR may_undo IS NOT TRUE AND borrower IS NULL)
  RETURNING id, created_at, started_at, version_id, stop
), inserted AS (
  INSERT INTO dbos.outcome (id, created_at, finished_at, started_at, version_id, status)
  SELECT id, created_at, dbos.clock(), started_at, version_id, stop FROM deleted
)
SELECT id FROM deleted

-- name: insert_markers
INSERT INTO dbos.step (id, position, attempt, started_at, finished_at, kind, name, mark)
SELECT cancelled, greatest(0, (SELECT position FROM dbos.step WHERE id = cancelled ORDER BY position DESC LIMIT 1)),
  0, dbos.clock(), dbos.clock(), 'stop', :name, :reason
FROM unnest(:ids::bigint[]) cancelled ON CONFLICT DO NOTHING
