-- name: lock_workflow
-- The two locks keep the workflow unchanged until all its rows have been read.
SELECT FROM dbos.workflow WHERE id = :id FOR KEY SHARE

-- name: lock_task
SELECT FROM dbos.task WHERE id = :id FOR SHARE

-- name: read_history
SELECT ${history_columns} FROM dbos.step WHERE id = :id AND attempt > 0 ORDER BY position, attempt

-- name: read_outputs
SELECT subject, number, position, value FROM dbos.output WHERE id = :id

-- name: read_messages
SELECT topic, value FROM dbos.message WHERE id = :id AND state = 'WAITING' ORDER BY number

-- name: restore
WITH history AS (
  INSERT INTO dbos.step (id, ${history_columns})
  SELECT :id, unnest(:positions::int[]), unnest(:attempts::int[]), unnest(:kinds::text[]),
    unnest(:names::text[]), unnest(:statuses::text[]), unnest(:values::text[]),
    unnest(:starts::bigint[]), unnest(:ends::bigint[]), nullif(unnest(:wakes::bigint[]), 0)
), outputs AS (
  INSERT INTO dbos.output (id, subject, number, position, value)
  SELECT :id, unnest(:subjects::text[]), unnest(:numbers::bigint[]), unnest(:outputPositions::int[]), unnest(:items::text[])
)
INSERT INTO dbos.message (id, topic, sent_at, value, once)
SELECT :id, topic, dbos.clock(), value, :id || ' imported ' || n
FROM unnest(:topics::text[], :payloads::text[]) WITH ORDINALITY m(topic, value, n)
