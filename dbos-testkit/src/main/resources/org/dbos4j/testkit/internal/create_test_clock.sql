-- Replaces clock() with a function that adds an offset. The format argument is the schema name.
CREATE TABLE skipped (micros bigint NOT NULL);
INSERT INTO skipped VALUES (0);
CREATE OR REPLACE FUNCTION clock() RETURNS bigint LANGUAGE sql STABLE AS $$
  SELECT (date_part('epoch', statement_timestamp()) * 1000000)::bigint + micros FROM %s.skipped
$$
