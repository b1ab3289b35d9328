-- name: check
-- Fails the transaction if an entry is missing.
-- Locks: none. Index: step_pkey.
SELECT dbos.reject_history_gap(id, claim)
FROM (SELECT unnest(:ids::bigint[]) AS id, unnest(:claims::bigint[]) AS claim,
  unnest(:positions::int[]) AS position, unnest(:attempts::int[]) AS attempt) i
WHERE (SELECT true FROM dbos.step WHERE id = i.id AND position = i.position AND attempt = i.attempt) IS NULL
