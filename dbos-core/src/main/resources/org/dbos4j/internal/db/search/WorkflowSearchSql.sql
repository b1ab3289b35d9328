-- A search is a union of sources. Each source reads one index d from the cursor on, once for each of
-- a few keys k, and stops at the page size. Conditions that the index does not cover are looked up
-- row by row. The test resource search-statements.sql shows rendered forms.

-- name: search(sources)
--#if page
SELECT * FROM (${sources}) c ${order_and_limit}
--#end
--#if any
SELECT id FROM (${sources}) c ${order_and_limit}
--#end
--#if count
SELECT count(*) FROM (SELECT FROM (${sources}) c ${order_and_limit}) c
--#end

-- Sources that yield workflows of any status.

-- name: by_row_ids
SELECT c.* FROM (SELECT unnest(:ids::bigint[]) AS id) k, LATERAL (
  SELECT ${columns} FROM dbos.workflow d WHERE ${is_in_range} AND d.id = k.id
  ${and_prefix} ${and_all_conditions} ${order_and_limit}) c

-- name: by_prefix
-- Index: workflow_workflow_id_key.
SELECT c.* FROM (SELECT) k, LATERAL (
  SELECT ${columns} FROM dbos.workflow d WHERE ${is_in_range}
  ${and_prefix} ${and_all_conditions} ${order_and_limit}) c

-- name: by_parent
-- Index: workflow_children.
SELECT c.* FROM (SELECT) k, LATERAL (
  SELECT ${columns} FROM dbos.workflow d WHERE ${is_in_range} AND d.parent_id = :parent
  ${and_all_conditions} ${order_and_limit}) c

-- name: by_attribute
-- Index: attribute_listing.
SELECT c.* FROM (SELECT) k, LATERAL (
  SELECT ${columns} FROM dbos.attribute d WHERE ${is_in_range}
  AND d.name = (:names::text[])[1] AND d.value = (:values::text[])[1]
  ${and_all_conditions} ${order_and_limit}) c

-- name: by_queue_and_name
-- Index: workflow_listing.
SELECT c.* FROM (${queue_and_name_pairs}) k, LATERAL (
  SELECT ${columns} FROM dbos.workflow d WHERE ${is_in_range}
  AND d.queue_id = k.queue_id AND d.type_id = k.type_id ${and_state} ${order_and_limit}) c

-- Sources of finished workflows.

-- name: outcomes_by_status
-- Index: outcome_trouble.
SELECT c.* FROM (SELECT unnest(:sparse::text[]) AS requested) k, LATERAL (
  SELECT ${columns} FROM dbos.outcome d WHERE ${is_in_range}
  AND d.status = k.requested AND d.status <> 'SUCCESS' ${and_version_span}
  AND status = ANY (:sparse::text[]) ${and_version} ${and_finished_before}
  ${and_attributes} ${and_queue_and_name} ${order_and_limit}) c

-- name: outcomes_by_queue_and_name
-- Index: workflow_listing.
SELECT c.* FROM (${queue_and_name_pairs}) k, LATERAL (
  SELECT ${columns} FROM dbos.workflow d WHERE ${is_in_range}
  AND d.queue_id = k.queue_id AND d.type_id = k.type_id ${and_version_span}
  AND (SELECT status = ANY (:common::text[]) ${and_version} ${and_finished_before}
       FROM dbos.outcome WHERE id = d.id) ${order_and_limit}) c

-- name: outcomes_by_version
-- Index: outcome_version. A version implies its application, so the queue needs no check.
SELECT c.* FROM (SELECT unnest(:versions::int[]) AS requested) k, LATERAL (
  SELECT ${columns} FROM dbos.outcome d WHERE ${is_in_range}
  AND d.version_id = k.requested AND d.status = ANY (:common::text[])
  ${and_finished_before} ${order_and_limit}) c

-- Sources of unfinished workflows.

-- name: all_tasks(condition)
-- Index: task_pkey, from the newest down, so that few rows displace one in the top-N sort.
SELECT c.* FROM (SELECT) k, LATERAL (
  SELECT ${columns}
  FROM (SELECT id, created_at, queue_id, type_id, ${task_version} AS version_id FROM dbos.task t
        WHERE id > 0 AND (${condition}) ORDER BY id DESC) d
  WHERE ${is_in_range} ${and_version} AND ${has_queue_and_name} ${order_and_limit}) c

-- name: indexed_tasks(condition)
-- Index: the partial index whose predicate the condition contains.
SELECT c.* FROM (SELECT) k, LATERAL (
  SELECT ${columns}
  FROM (SELECT id, created_at, queue_id, type_id, version_id FROM dbos.task WHERE ${condition}) d
  WHERE ${is_in_range} ${and_version} AND ${has_queue_and_name} ${order_and_limit}) c

-- name: is_delayed
state = 'delayed'

-- name: is_enqueued
state = 'queued' AND owner IS NULL

-- name: is_running
owner IS NOT NULL

-- name: is_waiting
state = 'started' AND wake_at IS NOT NULL AND owner IS NULL

-- name: is_halted
state = 'halted'

-- Fragments.

-- name: columns
--#if prefix
d.id, d.created_at, d.workflow_id
--#else
d.id, d.created_at
--#end

-- name: is_in_range
d.created_at BETWEEN :since AND :until
--#if page
-- A count omits this, and so can often use an index-only scan.
  AND (d.created_at < :until OR d.id < :before)
--#end

-- name: order_and_limit
--#if page
--#if prefix
ORDER BY workflow_id
--#else
ORDER BY created_at DESC, id DESC
--#end
--#end
LIMIT :limit

-- name: queue_and_name_pairs
--#if name
SELECT unnest(:queues::int[]) AS queue_id, :type::int AS type_id
--#else
-- A skip scan, downwards, because the newest rows are the least likely to be dead.
WITH RECURSIVE pair(queue_id, type_id) AS (
  SELECT unnest(:queues::int[]), 2147483647
  UNION ALL
  SELECT queue_id, (SELECT type_id FROM dbos.workflow WHERE queue_id = pair.queue_id
    AND type_id < pair.type_id ORDER BY type_id DESC LIMIT 1) FROM pair WHERE type_id IS NOT NULL)
SELECT * FROM pair WHERE type_id < 2147483647
--#end

-- name: has_queue_and_name
queue_id = ANY (:queues::int[]) AND :type IN (0, type_id)

-- name: and_all_conditions
${and_queue_and_name}
--#if parent
AND (SELECT parent_id = :parent FROM dbos.workflow WHERE id = d.id)
--#end
${and_attributes} ${and_state}

-- name: and_prefix
--#if prefix
AND d.workflow_id BETWEEN :prefix AND :prefixEnd AND d.workflow_id > :afterId
--#end

-- name: and_queue_and_name
--#if queue_or_name
AND (SELECT ${has_queue_and_name} FROM dbos.workflow WHERE id = d.id)
--#end

-- name: and_attributes
--#if attributes
AND (SELECT bool_and(a.value IS NOT DISTINCT FROM (SELECT value FROM dbos.attribute WHERE id = d.id AND name = a.name))
     FROM unnest(:names::text[], :values::text[]) a(name, value))
--#end

-- name: and_state
--#if state
AND coalesce(
  (SELECT status = ANY (:statuses::text[]) ${and_version} ${and_finished_before} FROM dbos.outcome WHERE id = d.id),
  (SELECT status = ANY (:statuses::text[]) ${and_version}
   FROM (SELECT ${task_status} AS status, ${task_version} AS version_id FROM dbos.task t WHERE id = d.id) t))
--#end

-- name: and_version
--#if version
-- The "+ 0" keeps outcome_version and task_unloaded out of the plan.
AND version_id + 0 = ANY (:versions::int[])
--#end

-- name: and_version_span
--#if version
-- The version has no outcome outside these times, which bounds a scan that finds nothing.
AND d.created_at BETWEEN :versionFirst AND :versionLast
--#end

-- name: and_finished_before
--#if finished_before
AND finished_at < :finishedBefore
--#end
