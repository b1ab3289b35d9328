-- name: wake
-- Makes the suspended waiters of the targets claimable, and returns their queues.
-- Locks: an earlier statement of the batch has locked the targets' tasks.
SELECT dbos.wake(:targets::bigint[], :subjects::text[])
