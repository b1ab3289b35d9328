-- name: insert(table)
-- Inserts the missing names. Existing ones are filtered out first, because even a conflict
-- consumes an identity value.
-- Locks: sorted, so that concurrent launches cannot deadlock.
--#if per_app
INSERT INTO dbos.${table} (app, name) SELECT :app, requested FROM unnest(:names::text[]) requested
WHERE NOT EXISTS (SELECT FROM dbos.${table} WHERE app = :app AND name = requested)
--#else
INSERT INTO dbos.${table} (name) SELECT requested FROM unnest(:names::text[]) requested
WHERE NOT EXISTS (SELECT FROM dbos.${table} WHERE name = requested)
--#end
ORDER BY requested ON CONFLICT DO NOTHING

-- name: select(table)
SELECT name, id FROM dbos.${table} WHERE
--#if per_app
  app = :app AND
--#end
  name = ANY (:names::text[])
