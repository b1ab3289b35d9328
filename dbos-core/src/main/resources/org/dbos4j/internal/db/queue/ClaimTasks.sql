-- A claim is two statements of one transaction. The first locks the queue and the lease. The second
-- therefore has a snapshot that includes every earlier claim, and counts, selects and updates.
-- The test resource claim-statements.sql shows the rendered forms.

-- name: lock_queue
-- Locks: the queue exclusively if a limit spans processes; otherwise shared, which still blocks a
--   change of its settings. The lease shared, which blocks its revocation.
-- Index: task_line. ORDER BY key selects it.
SELECT ${queue_state},
  (SELECT true FROM dbos.task WHERE queue_id = q.id AND key > '' AND state = 'queued' ORDER BY key LIMIT 1) AS has_keys,
  (SELECT true FROM dbos.lease WHERE id = :lease FOR KEY SHARE)
--#if exclusive
FROM (SELECT * FROM dbos.queue WHERE id = :queue FOR NO KEY UPDATE) q
--#else
FROM (SELECT * FROM dbos.queue WHERE id = :queue FOR KEY SHARE) q
--#end

-- name: claim
-- Selects tasks in one of four ways, assigns them to the lease, and returns them with their arguments.
-- Locks: the selected tasks, skipping those that another transaction holds.
-- Retry: after a lost reply, LeaseRepository.raise_min_claim and release_tasks undo the first attempt.
WITH RECURSIVE
--#if starts_workflows
--#if delegate
-- Selects one enqueued descendant of task.awaits whose waiting ancestor holds an unused slot on :queue.
-- Index: task_lender, whose predicate is "awaits + place IS NOT NULL"; workflow_children.
selected AS MATERIALIZED (
  SELECT k.id, d.id AS delegator, d.place
  FROM (SELECT id, place, key, awaits FROM dbos.task d
        WHERE queue_id = :queue AND awaits + place IS NOT NULL
          AND (SELECT true FROM dbos.task WHERE queue_id = :queue AND state = 'queued' AND owner IS NULL
               ORDER BY key LIMIT 1)
          AND (SELECT place FROM dbos.task WHERE id = d.borrower) IS DISTINCT FROM d.place
        OFFSET 0) d,
    LATERAL (
      WITH RECURSIVE subtree(id, queue_id) AS (
        SELECT id, queue_id FROM dbos.workflow WHERE id = d.awaits AND coalesce(parent_id, 0) = d.id
        UNION ALL
        SELECT child.* FROM subtree, LATERAL (SELECT id, queue_id FROM dbos.workflow
          WHERE parent_id = subtree.id AND subtree.queue_id <> :queue OFFSET 0) child)
      SELECT id FROM subtree WHERE queue_id = :queue) member,
    -- The CASE hides the predicate of task_line, so the lookup uses task_pkey.
    LATERAL (SELECT id, key FROM dbos.task WHERE id = member.id AND (CASE WHEN ${is_claimable} THEN true END)
             FOR NO KEY UPDATE SKIP LOCKED) k
  WHERE (k.key = d.key OR least(1 ${free_key_slots}) > 0) AND least(1 ${free_key_permits}) > 0
    -- The reference to k.id delays the lock on the delegator until a delegate has been found.
    AND (SELECT true FROM dbos.task WHERE id = d.id AND awaits = d.awaits AND k.id IS NOT NULL
         FOR NO KEY UPDATE SKIP LOCKED)
  LIMIT ${capacity}
), delegated AS (
  UPDATE dbos.task SET borrower = (SELECT id FROM selected) WHERE id = (SELECT delegator FROM selected)
),
--#else
--#if by_key
-- Visits the keys round-robin by a skip scan, starting after :afterKey, and gives each an equal share.
-- Index: task_line.
later(key) AS (
  SELECT (${claimable_keys} AND key > :afterKey ORDER BY key LIMIT 1)
  UNION ALL
  SELECT (${claimable_keys} AND key > later.key ORDER BY key LIMIT 1) FROM later WHERE key IS NOT NULL
), earlier(key) AS (
  SELECT (${claimable_keys} ORDER BY key LIMIT 1)
  UNION ALL
  SELECT (${claimable_keys} AND key > earlier.key ORDER BY key LIMIT 1) FROM earlier WHERE key < :afterKey
), capacity AS MATERIALIZED (
  SELECT ${capacity} AS size
), served AS MATERIALIZED (
  SELECT key, free, row_number() OVER () AS ordinal
  -- OFFSET 0 evaluates the limits once for each key.
  FROM (SELECT k.key, least(:maxTasks ${free_key_slots} ${free_key_permits}) AS free
        FROM (SELECT key FROM later WHERE key IS NOT NULL
              UNION ALL SELECT key FROM earlier WHERE key <= :afterKey) k OFFSET 0) k
  WHERE free > 0 LIMIT (SELECT size FROM capacity)
), selected AS MATERIALIZED (
  SELECT head.id FROM served, LATERAL (
    SELECT id FROM dbos.task WHERE queue_id = :queue AND key = served.key AND ${is_claimable}
    ORDER BY priority, seq
    LIMIT least(served.free, (SELECT size FROM capacity) / (SELECT count(*) FROM served))
    FOR NO KEY UPDATE SKIP LOCKED) head
),
--#else
-- Selects the better priorities, and then scans from (:priority, :seq), which skips dead index entries.
-- Index: task_line.
selected AS MATERIALIZED (
  SELECT * FROM (SELECT id FROM dbos.task WHERE queue_id = :queue AND key = '' AND ${is_claimable}
    AND priority < :priority ORDER BY priority, seq FOR NO KEY UPDATE SKIP LOCKED) better
  UNION ALL
  SELECT * FROM (SELECT id FROM dbos.task WHERE queue_id = :queue AND key = '' AND ${is_claimable}
    AND (priority, seq) >= (:priority, :seq) ORDER BY priority, seq FOR NO KEY UPDATE SKIP LOCKED) rest
  LIMIT ${capacity}
),
--#end
--#end
--#else
-- Selects suspended tasks that are due.
-- Index: task_unloaded, or task_suspect.
selected AS MATERIALIZED (
  SELECT id FROM dbos.task WHERE queue_id = :queue AND ${is_resumable}
--#if quarantined
    AND ${is_quarantined}
--#else
    AND (${is_quarantined}) IS NOT TRUE
--#end
  ORDER BY wake_at, seq LIMIT ${capacity} FOR NO KEY UPDATE SKIP LOCKED
),
--#end
-- Without a slot the state stays 'queued', so the update changes no indexed column. Taking a slot
-- writes index entries anyway, so then the task also leaves task_line.
claimed AS (
  UPDATE dbos.task SET owner = :lease, claim = :claim,
    started_at = coalesce(started_at, greatest(created_at, (SELECT dbos.clock())))
--#if new_slots
    , state = 'started', place = nextval('dbos.turn'), borrows = NULL
--#end
--#if delegate
    , state = 'started', place = (SELECT place FROM selected), borrows = true
--#end
--#if starts_workflows
--#else
    , wake_at = NULL, awaits = NULL
--#end
  WHERE id = ANY (ARRAY(SELECT id FROM selected))
  RETURNING id, type_id, priority, seq, created_at, started_at, timeout, stop, has_history, crashes,
    place, borrows, borrower, key
)
--#if any_rate
, admitted AS (
  INSERT INTO dbos.admission
  SELECT :queue, '', dbos.clock() + :ratePeriod, count(*) FROM claimed WHERE :rate > 0 HAVING count(*) > 0
  UNION ALL
  SELECT :queue, key, dbos.clock() + :keyRatePeriod, count(*) FROM claimed
  WHERE :keyRate > 0 AND key <> '' GROUP BY key
)
--#end
-- Long arguments are fetched separately, within a memory budget.
SELECT t.id, w.workflow_id, t.type_id, t.priority, t.seq, t.created_at,
  CASE WHEN octet_length(w.arguments) <= 2048 THEN w.arguments END AS arguments,
  CASE WHEN octet_length(w.arguments) > 2048 THEN octet_length(w.arguments) END AS argument_bytes,
  nullif(w.generation, 0) AS generation, w.trace, t.started_at + t.timeout AS deadline, t.stop,
  t.has_history, t.crashes, t.place > 0 AS holds_slot, t.borrows, t.borrower,
--#if by_key
  (SELECT key FROM served ORDER BY ordinal DESC LIMIT 1) AS last_key
--#else
  NULL AS last_key
--#end
FROM claimed t, LATERAL (SELECT * FROM dbos.workflow WHERE id = t.id OFFSET 0) w

-- name: capacity
-- How many tasks may be claimed: none if the queue has changed or the claim has been invalidated.
(SELECT CASE WHEN (SELECT revision FROM dbos.queue WHERE id = :queue) = :revision
    AND (SELECT min_claim FROM dbos.lease WHERE id = :lease) <= :claim
  THEN greatest(0, least(:maxTasks
--#if concurrency
    -- A delegate shares its ancestor's slot number, hence DISTINCT.
    , :concurrency - (SELECT count(DISTINCT place) FROM dbos.task
                      WHERE queue_id = :queue AND ${holds_slot_since(:oldestSlot)})
--#end
--#if rate
    , :rate - ${used_permits('')}
--#end
  )) ELSE 0 END)

-- name: free_key_slots
--#if key_concurrency
, CASE WHEN k.key <> '' THEN :keyConcurrency - (SELECT count(DISTINCT place) FROM dbos.task
    WHERE queue_id = :queue AND key = k.key AND place IS NOT NULL) END
--#end

-- name: free_key_permits
--#if key_rate
, CASE WHEN k.key <> '' THEN :keyRate - ${used_permits(k.key)} END
--#end

-- name: used_permits(key)
(SELECT coalesce(sum(count), 0) FROM dbos.admission
 WHERE queue_id = :queue AND key = ${key} AND expires_at > dbos.clock())

-- name: claimable_keys
SELECT key FROM dbos.task WHERE queue_id = :queue AND ${is_claimable}
