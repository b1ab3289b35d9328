-- name: read_table_size
SELECT dbos.clock() AS now, pg_relation_size('dbos.outcome') AS bytes

-- name: version_ids
(SELECT ids FROM versions)::int[]

-- name: count
-- Index: outcome_version and outcome_trouble. The "+ 0" keeps outcome_version out of the failures' plan.
WITH versions AS MATERIALIZED (SELECT ARRAY(SELECT id FROM dbos.version WHERE ${in_app_scope}) AS ids),
-- The creation times after which there are few enough outcomes to count exactly.
threshold AS MATERIALIZED (SELECT
  greatest(:since, (SELECT max((SELECT created_at FROM dbos.outcome WHERE version_id = v AND created_at > :since
    ORDER BY created_at DESC OFFSET 20000 LIMIT 1)) FROM unnest(${version_ids}) v)) AS succeeded,
  greatest(0, (SELECT max((SELECT created_at FROM dbos.outcome WHERE status = s AND status <> 'SUCCESS'
    ORDER BY created_at DESC OFFSET 10000 LIMIT 1)) FROM unnest(ARRAY['ERROR', 'TIMED_OUT']) s)) AS failed)
SELECT (finished_at - :since) / :width AS bucket, status = 'SUCCESS' AS succeeded, sampled, count(*) FROM (
  SELECT o.* FROM unnest(${version_ids}) v, LATERAL (
    SELECT finished_at, status, false AS sampled FROM dbos.outcome
    WHERE version_id = v AND status = 'SUCCESS' AND created_at > (SELECT succeeded FROM threshold) OFFSET 0) o
  UNION ALL
  SELECT o.* FROM unnest(ARRAY['ERROR', 'TIMED_OUT']) s, LATERAL (
    SELECT finished_at, status, false FROM dbos.outcome
    WHERE status = s AND status <> 'SUCCESS' AND created_at > (SELECT failed FROM threshold)
      AND version_id + 0 = ANY (${version_ids}) OFFSET 0) o
  UNION ALL
  SELECT finished_at, status, true FROM dbos.outcome TABLESAMPLE SYSTEM (:percent) REPEATABLE (1)
  WHERE version_id = ANY (${version_ids}) AND created_at <= CASE
    WHEN status = 'SUCCESS' THEN (SELECT succeeded FROM threshold)
    WHEN status <> 'CANCELLED' THEN (SELECT failed FROM threshold) END) ended
WHERE finished_at >= :since GROUP BY 1, 2, 3
