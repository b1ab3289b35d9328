-- name: set_retired
UPDATE dbos.version SET retired = :retired WHERE id = :version

-- name: move
-- Index: task_pkey, by keyset. Retry: a moved task no longer matches.
WITH locked AS MATERIALIZED (
  SELECT id FROM dbos.task WHERE id > :after AND version_id = :from AND owner IS NULL
  ORDER BY id LIMIT 1000 FOR NO KEY UPDATE)
UPDATE dbos.task SET version_id = :to, crashes = NULL WHERE id = ANY (ARRAY(SELECT id FROM locked)) RETURNING id
