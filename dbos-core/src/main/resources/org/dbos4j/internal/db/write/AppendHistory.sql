-- name: append
-- Inserts the entries whose token is current, and returns the writes that are cancelled or fenced.
-- Locks: each task, which blocks a takeover until the commit.
-- Index: task_pkey.
-- Retry: uses ON CONFLICT, which a first attempt omits because it is slower.
WITH item AS MATERIALIZED (
  SELECT i.*, (SELECT coalesce(stop, '') FROM dbos.task
               WHERE id = i.id AND claim = i.claim FOR NO KEY UPDATE) AS stop
  FROM (SELECT unnest(:numbers::int[]) AS n, unnest(:ids::bigint[]) AS id,
    unnest(:claims::bigint[]) AS claim, unnest(:positions::int[]) AS position,
    unnest(:attempts::int[]) AS attempt, unnest(:starts::bigint[]) AS started_at,
    unnest(:ends::bigint[]) AS finished_at, unnest(:kinds::text[]) AS kind,
    unnest(:names::text[]) AS name, unnest(:statuses::text[]) AS mark,
    unnest(:values::text[]) AS value, unnest(:wakes::bigint[]) AS wake_at) i
), inserted AS (
  INSERT INTO dbos.step
  SELECT id, position, attempt, started_at, finished_at, kind, name, mark, value, nullif(wake_at, 0)
  FROM item WHERE stop IS NOT NULL AND kind <> ''
--#if may_exist
  ON CONFLICT DO NOTHING
--#end
)
SELECT n, stop FROM item WHERE n >= 0 AND stop IS DISTINCT FROM ''

-- name: prepare_user_commit
-- Precedes the append of a transactional step, after which only COMMIT follows. The timeout keeps a
-- process that freezes before COMMIT from blocking the takeover of its task.
SELECT set_config('enable_seqscan', 'off', true), set_config('idle_in_transaction_session_timeout', '2s', true)

-- name: insert_outputs
-- Locks: none; append has locked the tasks.
-- Retry: the owner numbers the rows, so a repeat conflicts.
INSERT INTO dbos.output (id, subject, number, position, value)
SELECT id, subject, number, position, value
FROM (SELECT unnest(:ids::bigint[]) AS id, unnest(:claims::bigint[]) AS claim,
  unnest(:subjects::text[]) AS subject, unnest(:numbers::bigint[]) AS number,
  unnest(:positions::int[]) AS position, unnest(:values::text[]) AS value) i
WHERE i.claim = (SELECT claim FROM dbos.task WHERE id = i.id)
ON CONFLICT DO NOTHING

-- name: update_messages
-- Index: message_pkey. Unlike "=", "= ANY" cannot become a hash or merge join.
-- Retry: a message that is no longer WAITING does not match.
UPDATE dbos.message m SET state = i.state
FROM (SELECT unnest(:ids::bigint[]) AS id, unnest(:claims::bigint[]) AS claim,
  unnest(:topics::text[]) AS topic, unnest(:numbers::bigint[]) AS number, unnest(:states::text[]) AS state) i
WHERE m.id = ANY (ARRAY[i.id]) AND m.topic = ANY (ARRAY[i.topic]) AND m.state = 'WAITING'
  AND m.number = ANY (ARRAY[i.number]) AND i.claim = (SELECT claim FROM dbos.task WHERE id = i.id)
