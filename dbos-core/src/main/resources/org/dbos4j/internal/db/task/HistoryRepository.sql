-- name: select_with_sizes
*, coalesce(sum(octet_length(value)) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
  AS bytes_before, count(*) OVER () AS total

-- name: is_within_page
-- Counts only the bytes before a row, so a page always contains its first row.
bytes_before < 1048576

-- name: read_entries(rows)
-- Index: step_pkey.
SELECT * FROM (
  SELECT ${select_with_sizes} FROM (
    SELECT ${history_columns} FROM dbos.step
    WHERE id = :id AND (position, attempt) > (:position, :attempt) AND attempt > 0
    ORDER BY position, attempt LIMIT ${rows}) r) r
WHERE ${is_within_page}

-- name: read_items(rows)
-- Index: output_pkey.
SELECT * FROM (
  SELECT ${select_with_sizes} FROM (
    SELECT number, value FROM dbos.output WHERE id = :id AND subject = :subject AND number >= :number
    ORDER BY number LIMIT ${rows}) r) r
WHERE ${is_within_page}

-- name: read_last_item
SELECT number, CASE WHEN value IS NOT NULL THEN '' END AS value FROM dbos.output
WHERE id = :id AND subject = :subject ORDER BY number DESC LIMIT 1
