-- Index: every statement finds its task by task_pkey.
-- Retry: a repeat either writes the same values, or finds the token outdated and does nothing.

-- name: is_owned
id = :id AND claim = :claim

-- name: lock
-- FOR UPDATE conflicts with the FOR KEY SHARE of senders and waiters, so no wake-up is lost.
SELECT FROM dbos.task WHERE ${is_owned} FOR UPDATE

-- name: transfer_delegate
-- Before a halt: this task's delegator must now wait for this task's own delegate.
-- Index: task_place.
UPDATE dbos.task SET borrower = (SELECT borrower FROM dbos.task WHERE id = :id)
WHERE queue_id = :queue AND place IS NOT NULL AND borrower = :id
  AND (SELECT borrower IS NOT NULL FROM dbos.task WHERE ${is_owned})

-- name: halt
UPDATE dbos.task SET state = 'halted', halt_reason = :reason, owner = NULL, claim = NULL,
  version_id = :version, place = NULL, borrows = NULL, awaits = NULL, borrower = NULL,
  crashes = NULL, has_history = true, may_undo = true
WHERE ${is_owned}

-- name: continue_as_new
-- Does nothing for a cancelled task, whose compensations would be lost with the history.
WITH continued AS (
  UPDATE dbos.task SET state = 'queued', seq = nextval('dbos.turn'), owner = NULL, claim = NULL,
    version_id = NULL, place = NULL, borrows = NULL, awaits = NULL, borrower = NULL,
    has_history = NULL, may_undo = NULL, crashes = NULL, progress = NULL
  WHERE ${is_owned} AND stop IS NULL RETURNING id
), request AS (
  UPDATE dbos.workflow SET arguments = :arguments, generation = generation + 1
  WHERE id = (SELECT id FROM continued)
), history AS (
  DELETE FROM dbos.step WHERE id = (SELECT id FROM continued)
), waits AS (
  DELETE FROM dbos.waiter WHERE target = (SELECT id FROM continued) AND task = target
), received AS (
  DELETE FROM dbos.message WHERE id = (SELECT id FROM continued) AND state <> 'WAITING'
    AND sent_at < (SELECT dbos.clock() - :keyRetention)
), outdated AS (
  DELETE FROM dbos.output o WHERE id = (SELECT id FROM continued) AND starts_with(subject, 'event ')
    AND number < (SELECT number FROM dbos.output WHERE id = o.id AND subject = o.subject
                  ORDER BY number DESC LIMIT 1)
)
SELECT FROM continued

-- name: clear_timeout
UPDATE dbos.task SET timeout = NULL WHERE ${is_owned}

-- name: set_awaited_child
UPDATE dbos.task SET awaits = nullif(:child, 0) WHERE ${is_owned}

-- name: refresh_delegate
-- Clears the delegate unless it still holds the slot. The subtraction keeps task_place out of the plan.
UPDATE dbos.task t
SET borrower = (SELECT id FROM dbos.task WHERE id = t.borrower AND place - t.place = 0)
WHERE ${is_owned} RETURNING borrower

-- name: check_claims
-- OFFSET 0 evaluates the subquery once for each token.
SELECT id, claim, stop FROM (
  SELECT i.*, (SELECT coalesce(stop, '') FROM dbos.task WHERE id = i.id AND claim = i.claim) AS stop
  FROM (SELECT unnest(:ids::bigint[]) AS id, unnest(:claims::bigint[]) AS claim) i OFFSET 0) i
WHERE stop IS DISTINCT FROM ''

-- name: read_arguments
SELECT arguments FROM dbos.workflow WHERE id = :id
