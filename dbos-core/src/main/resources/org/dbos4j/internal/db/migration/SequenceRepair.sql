-- name: is_behind
(SELECT max(id) FROM dbos.workflow) > (SELECT last_value - (NOT is_called)::int FROM dbos.turn)

-- name: check
-- Index: workflow_pkey.
SELECT WHERE ${is_behind}

-- name: lock
SELECT pg_advisory_xact_lock(hashtext('dbos.turn'))

-- name: repair
-- Locks: follows lock, so that a concurrent launch does not set the sequences back.
-- Retry: a repeat finds them ahead.
SELECT setval('dbos.turn', greatest((SELECT max(id) FROM dbos.workflow),
                                    (SELECT max(greatest(seq, place)) FROM dbos.task))),
  setval(pg_get_serial_sequence('dbos.message', 'number'), (SELECT max(number) FROM dbos.message)),
  setval(pg_get_serial_sequence('dbos.queue', 'id'), (SELECT max(id) FROM dbos.queue)),
  setval(pg_get_serial_sequence('dbos.version', 'id'), (SELECT max(id) FROM dbos.version)),
  setval(pg_get_serial_sequence('dbos.workflow_type', 'id'), (SELECT max(id) FROM dbos.workflow_type))
WHERE ${is_behind}
