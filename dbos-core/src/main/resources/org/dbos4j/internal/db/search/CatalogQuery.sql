-- name: find(table)
SELECT id, app FROM dbos.${table} WHERE name = :name AND app <> '' AND ${in_app_scope} ORDER BY app
