-- Counts the tables, functions and other objects in the schema.
SELECT count(*) FROM pg_depend
WHERE refclassid = 'pg_namespace'::regclass AND refobjid = current_schema()::regnamespace::oid
