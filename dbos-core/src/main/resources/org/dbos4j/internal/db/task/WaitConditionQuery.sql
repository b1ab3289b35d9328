-- name: check
-- Locks: none. Index: the primary key of each table.
--#if only_messages
SELECT c.n, found.*, false AS omitted
FROM (SELECT generate_series(0, :count - 1) AS n, ${condition_columns}) c, LATERAL (${condition_match}) found
--#else
SELECT c.n, found.status, found.number, octet_length(found.value) > c.max_bytes AS omitted,
  CASE WHEN octet_length(found.value) <= c.max_bytes THEN found.value END AS value
FROM (SELECT generate_series(0, :count - 1) AS n, ${condition_columns},
  unnest(:workflowIds::text[]) AS workflow_id, unnest(:maxBytes::int[]) AS max_bytes) c,
  -- After a restore or failover, another workflow may have the row ID.
  LATERAL ((SELECT 'DELETED' AS status, NULL::text AS value, 0::bigint AS number
            WHERE c.workflow_id <> (SELECT workflow_id FROM dbos.workflow WHERE id = c.target))
           UNION ALL (${condition_match}) LIMIT 1) found
--#end

-- name: condition_columns
unnest(:targets::bigint[]) AS target, unnest(:subjects::text[]) AS subject, unnest(:numbers::bigint[]) AS number

-- name: condition_match
-- Has a row if the condition c holds. The first branch that matches wins.
(SELECT 'SUCCESS' AS status, value, number FROM dbos.message
 WHERE starts_with(c.subject, 'message ') AND id = c.target AND topic = substr(c.subject, 9)
   AND state = 'WAITING' ORDER BY number LIMIT 1)
--#if only_messages
-- A shorter statement starts faster, and CancellationMonitor tells a receiver of its own deletion.
--#else
-- The newest value of an event, or the newest item of a stream, which may be its end.
UNION ALL
(SELECT CASE WHEN number >= c.number THEN 'SUCCESS' ELSE 'EXPIRED' END,
        CASE WHEN starts_with(c.subject, 'event ') THEN value END, number
 FROM (SELECT number, value FROM dbos.output
       WHERE c.subject <> 'end' AND NOT starts_with(c.subject, 'message ')
         AND id = c.target AND subject = c.subject ORDER BY number DESC LIMIT 1) newest
 WHERE number >= c.number OR value IS NULL)
UNION ALL
(SELECT 'HALTED', halt_reason, 0 FROM dbos.task
 WHERE NOT starts_with(c.subject, 'message ') AND id = c.target AND state = 'halted')
UNION ALL
(SELECT CASE WHEN c.subject = 'end' THEN status ELSE 'EXPIRED' END, CASE WHEN c.subject = 'end' THEN value END, 0
 FROM dbos.outcome WHERE NOT starts_with(c.subject, 'message ') AND id = c.target)
UNION ALL
(SELECT 'DELETED', NULL, 0 WHERE (SELECT true FROM dbos.task WHERE id = c.target) IS NULL)
LIMIT 1
--#end
