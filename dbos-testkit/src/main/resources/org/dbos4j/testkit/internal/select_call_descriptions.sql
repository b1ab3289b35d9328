-- Describes the last attempt of each call, with compensations last. Parameter: the workflow ID.
-- Omits the name of a result call: it is a workflow ID, which differs between executions.
SELECT DISTINCT ON (s.position < 0, s.position)
  s.kind || CASE WHEN s.kind = 'result' THEN '' ELSE ' ''' || s.name || '''' END
    || CASE WHEN s.mark = 'SUCCESS' THEN '' ELSE ' (' || s.mark || ')' END
FROM step s JOIN workflow w USING (id) WHERE w.workflow_id = ? AND s.attempt > 0
ORDER BY s.position < 0, s.position, s.attempt DESC
