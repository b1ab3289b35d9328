-- name: insert
-- Inserts workflows and their tasks. A row with an owner is also claimed, if its lease exists, its
-- version is not retired and its queue is unchanged.
-- Locks: the parent's task, which orders the insert against a cancel. For a claim, the lease and the
--   queue, shared. A locked queue is skipped, and the workflow is enqueued instead.
-- Retry: a repeat uses may_exist, so the unique workflow_id rejects the rows that were committed.
WITH item AS MATERIALIZED (
  -- Creation times differ by a microsecond, so that a listing need not sort a whole batch.
  SELECT nextval('dbos.turn') AS id, (SELECT dbos.clock()) + n AS created_at, i.*,
    CASE WHEN owner IS NOT NULL THEN owner = ANY (ARRAY(
      SELECT id FROM dbos.lease l WHERE id = ANY (:leases::bigint[])
        AND NOT (SELECT retired FROM dbos.version WHERE id = l.version_id) FOR KEY SHARE))
      AND (i.revision IS NULL OR (SELECT revision = i.revision FROM dbos.queue
                                  WHERE id = i.queue_id FOR SHARE SKIP LOCKED) IS TRUE) END AS owned
  FROM (SELECT ${request_columns},
    nullif(unnest(:owners::bigint[]), 0) AS owner, unnest(:claims::bigint[]) AS claim,
    nullif(unnest(:revisions::bigint[]), 0) - 1 AS revision) i
  -- The transaction takes its ID before a sequence number, which ScanCursor relies on.
  WHERE pg_current_xact_id() IS NOT NULL AND ${parent_allows}
), inserted AS (
  INSERT INTO dbos.workflow (id, created_at, queue_id, type_id, priority, workflow_id, arguments, key,
    timeout, parent_id, parent_generation, detached, trace, derived_id)
  SELECT id, created_at, queue_id, type_id, coalesce(priority, 0), workflow_id, arguments, key,
    timeout, parent_id, parent_generation, detached, trace, derived_id FROM item
--#if may_exist
  ON CONFLICT (workflow_id) DO NOTHING RETURNING id
--#end
), tasks AS (
  INSERT INTO dbos.task (id, seq, created_at, queue_id, type_id, priority, state, key, owner, claim,
    started_at, version_id, wake_at, timeout)
  SELECT id, id, created_at, queue_id, type_id, coalesce(priority, 0),
    CASE WHEN owned THEN 'started' WHEN delay IS NULL THEN 'queued' ELSE 'delayed' END,
    coalesce(key, ''), CASE WHEN owned THEN owner END, CASE WHEN owned THEN claim END,
    CASE WHEN owned THEN created_at END, version_id, created_at + delay, timeout
  FROM item
--#if may_exist
  -- IS TRUE makes the IN a hashed subplan instead of a nested-loop join.
  WHERE (id IN (SELECT id FROM inserted)) IS TRUE
)
-- The reply is short, because messages may follow it. look_up returns the workflows.
SELECT count(*) FROM item
--#else
)
SELECT array_agg(id) AS ids, array_agg(id) FILTER (WHERE NOT owned) AS rejected_claims FROM item
--#end

-- name: look_up
-- Index: workflow_workflow_id_key.
SELECT ${stored_columns}, CASE WHEN i.claim <> 0 THEN (SELECT claim FROM dbos.task WHERE id = w.id) END AS claim
FROM (SELECT generate_series(0, :count - 1) AS n, unnest(:workflowIds::text[]) AS id,
             unnest(:claims::bigint[]) AS claim, ${id_origin_columns}) i,
  LATERAL (SELECT * FROM dbos.workflow WHERE workflow_id = i.id OFFSET 0) w

-- name: insert_each
-- Calls dbos.insert_workflow for each row. It handles attributes, deduplication and debouncing, and sets its own
-- planner settings, so it also serves a caller's transaction.
-- Retry: dbos.insert_workflow returns the workflow that already has the ID.
SELECT ${stored_columns}, 0 AS claim
FROM (SELECT * FROM (SELECT ${request_columns}, unnest(:uniqueKeys::text[]) AS unique_key,
        unnest(:attributes::text[]) AS attributes, nullif(unnest(:maxDelays::bigint[]), 0) AS max_delay) i
      -- OFFSET 0 applies the filter before the function runs.
      WHERE ${parent_allows} OFFSET 0) i,
  dbos.insert_workflow(i.workflow_id, i.queue_id, i.type_id, i.arguments, coalesce(i.priority, 0), i.key, i.delay,
    i.timeout, i.unique_key, i.max_delay, i.attributes::jsonb, i.version_id, i.parent_id,
    i.parent_generation, i.detached, i.trace, i.derived_id) w

-- name: request_columns
generate_series(0, :count - 1) AS n, unnest(:workflowIds::text[]) AS workflow_id,
unnest(:queues::int[]) AS queue_id, unnest(:types::int[]) AS type_id,
unnest(:arguments::text[]) AS arguments, unnest(:traces::text[]) AS trace,
unnest(:keys::text[]) AS key, unnest(:priorities::bigint[])::int AS priority,
nullif(unnest(:delays::bigint[]), 0) AS delay, nullif(unnest(:timeouts::bigint[]), 0) AS timeout,
nullif(unnest(:versions::bigint[]), 0)::int AS version_id,
${id_origin_columns}, unnest(:parentClaims::bigint[]) AS parent_claim,
nullif(unnest(:parentGenerations::bigint[]), 0)::int AS parent_generation,
nullif(unnest(:detached::bigint[]), 0) = 1 AS detached

-- name: id_origin_columns
nullif(unnest(:parents::bigint[]), 0) AS parent_id, nullif(unnest(:derivedIds::bigint[]), 0) IS NOT NULL AS derived_id

-- name: parent_allows
(i.parent_id IS NULL OR (
  SELECT stop IS NULL OR i.detached FROM dbos.task
  WHERE id = i.parent_id AND claim = i.parent_claim FOR NO KEY UPDATE))

-- name: stored_columns
-- The CASE spares a new workflow the function call.
i.n, w.id, w.workflow_id, w.type_id, coalesce((SELECT app FROM dbos.queue WHERE id = w.queue_id), '') AS app,
CASE WHEN w.derived_id = i.derived_id AND w.parent_id IS NOT DISTINCT FROM i.parent_id THEN NULL
  ELSE dbos.describe_id_conflict(w.id, i.derived_id, i.parent_id) END AS id_conflict
