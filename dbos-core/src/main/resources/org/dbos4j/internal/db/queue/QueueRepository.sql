-- name: read
SELECT ${queue_state} FROM dbos.queue q WHERE id = :queue
--#if lock
-- Waits for claims in progress, which were planned for the old settings.
FOR UPDATE
--#end

-- name: update(column)
-- The new revision invalidates claims that were planned and not yet sent.
UPDATE dbos.queue q SET revision = revision + 1, ${column} = :value WHERE id = :queue RETURNING ${queue_state}

-- name: is_declared
SELECT declared IS NOT DISTINCT FROM :limits FROM dbos.queue WHERE id = :queue

-- name: assign_slots
-- Workflows that started while the queue had no concurrency limit count against the new one.
UPDATE dbos.task SET place = nextval('dbos.turn')
WHERE queue_id = :queue AND place IS NULL AND (state = 'started' OR owner IS NOT NULL)

-- name: read_backlog
-- Includes the unassigned queue of the same name.
SELECT count(*) AS depth, greatest(0, dbos.clock() - min(created_at)) AS oldest_age FROM dbos.task
WHERE state = 'queued' AND owner IS NULL AND queue_id = ANY (ARRAY(
  SELECT id FROM dbos.queue WHERE (app, name) IN
    (SELECT unnest(ARRAY[app, '']), name FROM dbos.queue WHERE id = :queue)))
