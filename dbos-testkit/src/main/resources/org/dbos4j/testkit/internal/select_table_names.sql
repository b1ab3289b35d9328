-- Selects the tables that are emptied between tests.
SELECT tablename FROM pg_tables
WHERE schemaname = current_schema() AND tablename NOT IN ('dbos4j_migration', 'skipped')
