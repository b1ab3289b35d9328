-- Selects the times at which a queue with enqueued tasks regains a rate-limit permit.
-- Parameter: the current time in epoch microseconds.
SELECT expires_at FROM admission a WHERE expires_at > ?
  AND EXISTS (SELECT FROM task WHERE queue_id = a.queue_id AND state = 'queued')
