-- name: lock
-- Blocks a delete or a continueAsNew while the history is copied.
SELECT FROM dbos.workflow WHERE id = :id FOR SHARE

-- name: read_source
-- The first entry of a compensation stores the position of the call that followed its registration.
SELECT w.queue_id,
  (SELECT id FROM dbos.version WHERE name = :version AND app = (SELECT app FROM dbos.queue WHERE id = w.queue_id)) AS version_id,
  greatest(0, (SELECT position + 1 FROM dbos.step WHERE id = w.id AND attempt > 0 ORDER BY position DESC LIMIT 1)) AS history_length,
  (SELECT min(value::int) FROM dbos.step WHERE id = w.id AND position < 0 AND kind = 'undo' AND mark = 'WAITING') AS first_compensated
FROM dbos.workflow w WHERE id = :id

-- name: copy_history
-- Outputs are renumbered, because async steps at later positions may have written in between.
WITH history AS (
  INSERT INTO dbos.step (id, ${history_columns})
  SELECT :copy, ${history_columns} FROM dbos.step WHERE id = :id AND position >= 0 AND position < :position AND attempt > 0)
INSERT INTO dbos.output (id, subject, number, position, value)
SELECT :copy, subject, row_number() OVER (PARTITION BY subject ORDER BY number) - 1, position, value
FROM dbos.output WHERE id = :id AND position >= 0 AND position < :position
