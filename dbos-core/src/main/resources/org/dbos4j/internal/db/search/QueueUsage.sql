-- name: read(max_ahead)
SELECT ${queue_state},
  (SELECT count(DISTINCT place) FROM dbos.task WHERE queue_id = q.id AND place IS NOT NULL) AS slots,
  (SELECT count(DISTINCT place) FROM dbos.task WHERE queue_id = q.id AND key = t.key AND place IS NOT NULL) AS key_slots,
  (SELECT sum(count) FROM dbos.admission WHERE queue_id = q.id AND key = '' AND expires_at > dbos.clock()) AS permits,
  (SELECT sum(count) FROM dbos.admission WHERE queue_id = q.id AND key = t.key AND expires_at > dbos.clock()) AS key_permits,
  (SELECT count(*) FROM (SELECT FROM dbos.task WHERE queue_id = q.id AND key = t.key AND state = 'queued'
     AND owner IS NULL AND (priority, seq) < (t.priority, t.seq) LIMIT ${max_ahead}) ahead) AS tasks_ahead
FROM (SELECT * FROM dbos.task WHERE id = :id OFFSET 0) t,
  LATERAL (SELECT * FROM dbos.queue WHERE id = t.queue_id OFFSET 0) q
