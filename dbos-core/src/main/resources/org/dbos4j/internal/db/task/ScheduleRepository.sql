-- name: find
SELECT name, cron, zone, queue_id, type_id, with_tick, arguments, missed, overlap, declared, app,
  (SELECT name FROM dbos.queue WHERE id = s.queue_id) AS queue,
  (SELECT name FROM dbos.workflow_type WHERE id = s.type_id) AS workflow_name, paused, done_until,
  (SELECT state <> 'halted' FROM dbos.task WHERE id = s.last_workflow) AS running,
  (SELECT finished_at FROM dbos.outcome WHERE id = s.last_workflow) AS last_end
FROM dbos.schedule s WHERE (:app = '' OR app = :app)
--#if by_name
  AND name = :name
--#else
ORDER BY s.app, s.name
--#end

-- name: lock
-- Serializes the processes that fire this schedule.
SELECT FROM dbos.schedule WHERE app = :app AND name = :name FOR UPDATE

-- name: save
-- A new cron expression or zone starts now, so it has no missed runs.
INSERT INTO dbos.schedule AS s (app, name, cron, zone, queue_id, type_id, with_tick, arguments,
  missed, overlap, declared, done_until)
VALUES (:app, :name, :cron, :zone, :queue, :type, :withFireTime, :arguments, :missed, :overlap,
  :declared, dbos.clock())
ON CONFLICT (app, name) DO UPDATE SET cron = excluded.cron, zone = excluded.zone,
  queue_id = excluded.queue_id, type_id = excluded.type_id, with_tick = excluded.with_tick,
  arguments = excluded.arguments, missed = excluded.missed, overlap = excluded.overlap,
  declared = excluded.declared,
  done_until = CASE WHEN (s.cron, s.zone) = (excluded.cron, excluded.zone) THEN s.done_until ELSE dbos.clock() END

-- name: set_paused
-- Advancing done_until keeps the fire times of a pause from counting as missed.
UPDATE dbos.schedule SET paused = :paused, done_until = dbos.clock()
WHERE paused <> :paused AND app = :app AND name = :name

-- name: advance
UPDATE dbos.schedule SET done_until = :doneUntil, last_workflow = coalesce(nullif(:workflow, 0), last_workflow)
WHERE app = :app AND name = :name

-- name: delete
DELETE FROM dbos.schedule WHERE app = :app AND name = :name
