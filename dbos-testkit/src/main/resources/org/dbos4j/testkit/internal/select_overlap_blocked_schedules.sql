-- Selects the schedules whose next run waits for the previous run to finish.
SELECT s.name FROM schedule s JOIN task t ON t.id = s.last_workflow
WHERE s.overlap = 'WAIT' AND t.state <> 'halted'
