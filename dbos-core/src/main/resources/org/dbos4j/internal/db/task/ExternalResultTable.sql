-- name: next_review
-- A row is kept for a week, because a fenced former owner may still be about to attempt the step.
now() + interval '7 days'

-- name: lock_for_create
-- CREATE ... IF NOT EXISTS fails against a concurrent transaction that has not committed yet.
SELECT pg_advisory_xact_lock(hashtext('transaction_result'))

-- name: find_schema
SELECT FROM pg_namespace WHERE nspname = 'dbos'

-- name: create_table
CREATE TABLE IF NOT EXISTS dbos.transaction_result (
  key        text PRIMARY KEY,
  value      text,
  origin     text NOT NULL,
  workflow   bigint NOT NULL,
  generation int NOT NULL,
  position   int NOT NULL,
  review_at  timestamptz NOT NULL,
  UNIQUE (origin, review_at, key)
)

-- name: reserve
-- Locks: the insert waits for a concurrent attempt that is about to commit, which a read would miss.
INSERT INTO dbos.transaction_result (key, origin, workflow, generation, position, review_at)
VALUES (:key, :origin, :workflow, :generation, :position, ${next_review}) ON CONFLICT DO NOTHING RETURNING 1

-- name: find
SELECT value FROM dbos.transaction_result WHERE key = :key

-- name: save
UPDATE dbos.transaction_result SET value = :value WHERE key = :key

-- name: release
DELETE FROM dbos.transaction_result WHERE key = :key

-- name: find_due
SELECT key, workflow, generation, position FROM dbos.transaction_result
WHERE origin = :origin AND review_at < now() ORDER BY review_at LIMIT :limit

-- name: prune
-- Locks: processes that prune concurrently skip each other's rows.
WITH due AS MATERIALIZED (
  SELECT key, key = ANY (:needed::text[]) AS needed FROM dbos.transaction_result
  WHERE key = ANY (:keys::text[]) AND review_at < now() FOR UPDATE SKIP LOCKED
), kept AS (
  UPDATE dbos.transaction_result SET review_at = ${next_review}
  WHERE key = ANY (ARRAY(SELECT key FROM due WHERE needed))
)
DELETE FROM dbos.transaction_result WHERE key = ANY (ARRAY(SELECT key FROM due WHERE NOT needed))
