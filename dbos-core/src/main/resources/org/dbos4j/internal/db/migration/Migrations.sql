-- name: find_known_tables
-- Finds this library's migration table, and the tables that identify another product's schema.
SELECT c.relname FROM pg_namespace n
LEFT JOIN pg_class c ON c.relnamespace = n.oid AND c.relname IN
  ('dbos4j_migration', 'dbos_migrations', 'operation_outputs', 'workflow_status', 'workflow', 'task')
WHERE n.nspname = 'dbos'

-- name: read_version
SELECT max(version) AS version, max(oldest_reader) AS oldest_reader FROM dbos.dbos4j_migration

-- name: create_migration_table
CREATE TABLE IF NOT EXISTS dbos.dbos4j_migration (
  version       int PRIMARY KEY,
  oldest_reader int NOT NULL,
  applied_at    timestamptz NOT NULL DEFAULT now()
)
