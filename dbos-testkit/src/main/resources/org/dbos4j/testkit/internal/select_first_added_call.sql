-- Selects the first call that is not in the exported history.
-- Parameters: the workflow ID, and the positions in the export.
SELECT kind || ' ''' || name || '''' AS description, kind = 'patch' AS is_patch FROM step
WHERE attempt > 0 AND id = (SELECT id FROM workflow WHERE workflow_id = ?)
  AND position <> ALL (?::int[]) ORDER BY position < 0, position LIMIT 1
