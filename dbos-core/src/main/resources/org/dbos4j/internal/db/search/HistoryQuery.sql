-- name: select_steps
SELECT position, attempt, kind, name, mark, started_at, finished_at, wake_at, ${stored_value(value, value)},
  -- An exception can be described only if its JSON is complete, which a typical one is at this length.
  CASE WHEN mark IN ('ERROR', 'RETRY', 'REJECTED') THEN left(value, 65536) END AS error,
  ARRAY(SELECT child ->> 'id' FROM json_array_elements(
    CASE WHEN kind = 'start' AND mark = 'SUCCESS' THEN value END::json) child LIMIT 100) AS children
FROM dbos.step WHERE id = :id

-- name: list_steps
-- Compensations have negative positions, and are listed last.
(${select_steps} AND :position >= 0 AND (position, attempt) > (:position, :attempt)
 ORDER BY position, attempt LIMIT :limit)
UNION ALL
(${select_steps} AND position < 0 AND (position, attempt) > (:compensationPosition, :attempt)
 ORDER BY position, attempt LIMIT :limit)
LIMIT :limit

-- name: find_last_step
(${select_steps} AND position < 0 AND attempt > 0 ORDER BY position DESC, attempt DESC LIMIT 1)
UNION ALL
(${select_steps} AND attempt > 0 ORDER BY position DESC, attempt DESC LIMIT 1)
LIMIT 1

-- name: list_messages
SELECT number, topic, state, sent_at, ${stored_value(value, value)}
FROM (SELECT * FROM dbos.message WHERE id = :id AND number > :number ORDER BY number LIMIT :limit) m

-- name: read_events
-- A skip scan over the keys, which does not read their older values.
WITH RECURSIVE known(subject) AS (
  SELECT (SELECT subject FROM dbos.output WHERE id = :id ORDER BY subject LIMIT 1)
  UNION ALL
  SELECT (SELECT subject FROM dbos.output WHERE id = :id AND subject > known.subject ORDER BY subject LIMIT 1)
  FROM known WHERE subject IS NOT NULL)
SELECT substr(k.subject, 7) AS key, ${stored_value(value, value)}
FROM (SELECT subject FROM known WHERE starts_with(subject, 'event ') LIMIT 1000) k,
  LATERAL (SELECT value FROM dbos.output WHERE id = :id AND subject = k.subject ORDER BY number DESC LIMIT 1) latest
