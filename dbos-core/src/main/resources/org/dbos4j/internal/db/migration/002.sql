-- This migration is additive: processes of schema version 1 continue to work after it.

-- A statement that calls dbos.store fails if the row type of dbos.workflow changes during the call.
-- Every such statement locks dbos.task before it starts.
LOCK TABLE dbos.task;

ALTER TABLE dbos.workflow ADD COLUMN derived_id boolean;
COMMENT ON COLUMN dbos.workflow.derived_id IS
  'Whether workflow_id was derived from a parent or a schedule. Null in forks, imports and rows of schema version 1.';

-- Decides whether the workflow row_id answers a request for its ID. Returns null if it does, and otherwise
-- a description of that workflow. A chosen ID matches only a chosen one, and a derived ID only one that
-- was derived by the same parent, or by a schedule.
CREATE FUNCTION dbos.describe_id_conflict(row_id bigint, request_derived boolean, request_parent bigint)
RETURNS text LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  stored_id text;
  derived boolean;
  parent bigint;
  parent_workflow_id text;
  schedule_name text;
  prefix text;
BEGIN
  SELECT w.workflow_id, w.derived_id, w.parent_id, (SELECT workflow_id FROM dbos.workflow WHERE id = w.parent_id),
    (SELECT value FROM dbos.attribute WHERE id = w.id AND name = 'schedule' AND w.forked_from IS NULL),
    (SELECT app FROM dbos.queue WHERE id = w.queue_id)
  INTO stored_id, derived, parent, parent_workflow_id, schedule_name, prefix
  FROM dbos.workflow w WHERE w.id = row_id;

  IF derived IS NULL THEN
    IF parent = request_parent THEN
      RETURN NULL;  -- The parent may be repeating its own start.
    END IF;
    -- Only the form of the ID is left to decide by. A derived ID over 1024 bytes is replaced by its hash.
    prefix := CASE WHEN parent IS NULL THEN prefix || ':' || schedule_name || '@' ELSE parent_workflow_id || '-' END;
    derived := (
      (left(stored_id, length(prefix)) = prefix
        AND (parent IS NULL OR substr(stored_id, length(prefix) + 1) ~ '^([0-9]+[.])?(undo)?[0-9]+(-[0-9]+)*$'))
      OR (octet_length(prefix) > 990 AND stored_id ~ '^[0-9a-f]{8}-[0-9a-f]{4}-3')) IS TRUE;
  END IF;

  RETURN CASE
    WHEN NOT derived THEN CASE WHEN request_derived THEN 'a workflow whose ID was chosen' END
    WHEN request_derived AND parent IS NOT DISTINCT FROM request_parent THEN NULL
    WHEN parent IS NULL THEN 'a run of schedule ' || quote_nullable(schedule_name)
    ELSE coalesce('a child of workflow ' || quote_literal(parent_workflow_id), 'a child of a deleted workflow') END;
END
$$;

-- Stores one workflow with any options, and returns the workflow that answers the request: the new one,
-- the one that already has its ID, or the one that holds its key. It supersedes the function store, which
-- only processes of schema version 1 call.
CREATE FUNCTION dbos.insert_workflow(
  new_id text, queue int, type int, args text, prio int, line_key text, delay bigint,
  time_limit bigint, held_key text, longest_delay bigint, attributes jsonb, pin int,
  parent bigint, parent_gen int, is_detached boolean, trace_context text, is_derived boolean)
RETURNS dbos.workflow LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  stored dbos.workflow;
  holder bigint;
  ignored text;
BEGIN
  ignored := pg_current_xact_id();  -- before a sequence number, which ScanCursor relies on
  LOOP
    SELECT * INTO stored FROM dbos.workflow WHERE workflow_id = new_id;
    EXIT WHEN (stored).id IS NOT NULL;

    IF longest_delay IS NOT NULL THEN
      UPDATE dbos.task SET wake_at = least(dbos.clock() + delay, debounce_until)
      WHERE dedup_key = held_key AND queue_id = queue RETURNING id INTO holder;
      UPDATE dbos.workflow SET arguments = args WHERE id = holder RETURNING * INTO stored;
      EXIT WHEN (stored).id IS NOT NULL;
    ELSIF held_key IS NOT NULL THEN
      SELECT * INTO stored FROM dbos.workflow
      WHERE id = (
        -- An unassigned workflow moves to an application's queue, and still holds its key there.
        SELECT t.id FROM dbos.task t
        WHERE t.dedup_key = held_key AND (t.queue_id = queue OR (
          SELECT theirs.name = ours.name AND '' IN (theirs.app, ours.app)
          FROM dbos.queue theirs, dbos.queue ours WHERE theirs.id = t.queue_id AND ours.id = queue))
        LIMIT 1);
      EXIT WHEN (stored).id IS NOT NULL;
    END IF;

    INSERT INTO dbos.workflow (id, created_at, queue_id, type_id, priority, workflow_id, arguments,
      key, timeout, parent_id, parent_generation, detached, trace, derived_id)
    VALUES (nextval('dbos.turn'),
      dbos.clock() + (date_part('epoch', clock_timestamp() - statement_timestamp()) * 1000000)::bigint,
      queue, type, prio, new_id, args, line_key, time_limit, parent, parent_gen, is_detached,
      trace_context, is_derived)
    ON CONFLICT (workflow_id) DO NOTHING RETURNING * INTO stored;
    CONTINUE WHEN (stored).id IS NULL;

    INSERT INTO dbos.task (id, seq, created_at, queue_id, type_id, priority, state, key, version_id,
      wake_at, timeout, dedup_key, debounce_until)
    VALUES ((stored).id, (stored).id, (stored).created_at, queue, type, prio,
      CASE WHEN delay IS NULL THEN 'queued' ELSE 'delayed' END, coalesce(line_key, ''), pin,
      dbos.clock() + delay, time_limit, held_key, dbos.clock() + longest_delay)
    ON CONFLICT (dedup_key, queue_id) WHERE dedup_key IS NOT NULL DO NOTHING
    RETURNING id INTO holder;
    IF holder IS NOT NULL THEN
      EXIT WHEN attributes IS NULL;
      INSERT INTO dbos.attribute (id, created_at, name, value)
      SELECT (stored).id, (stored).created_at, a.key, a.value FROM jsonb_each_text(attributes) a;
      EXIT;
    END IF;
    DELETE FROM dbos.workflow WHERE id = (stored).id;  -- another transaction took the key first
  END LOOP;
  RETURN stored;
END
$$;

CREATE OR REPLACE FUNCTION dbos.enqueue(
  queue text, workflow text, arguments jsonb DEFAULT '[]', id text DEFAULT NULL,
  app text DEFAULT NULL, priority int DEFAULT 0, key text DEFAULT NULL, delay interval DEFAULT NULL,
  timeout interval DEFAULT NULL, deduplication_key text DEFAULT NULL)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  owner text := coalesce(app, '');
  queue_id int;
  type_id int;
  stored dbos.workflow;
  id_owner text;
  ignored text;
BEGIN
  ignored := dbos.checked('A queue''s name', queue) || dbos.checked('A workflow''s name', workflow)
    || dbos.checked('A workflow ID', coalesce(id, '-')) || dbos.checked('A queue key', coalesce(key, '-'))
    || dbos.checked('A deduplication key', coalesce(deduplication_key, '-'));
  IF jsonb_typeof(arguments) IS DISTINCT FROM 'array' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'The arguments must be a JSON array, with an element for each parameter.';
  ELSIF app !~ '^[a-z0-9_-]{3,}$' OR length(app) > 256 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'An application''s name is 3 to 256 of a-z 0-9 - _.';
  ELSIF delay < interval '0' OR timeout <= interval '0' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'The delay must not be negative, and the timeout must be positive.';
  END IF;

  LOOP
    SELECT q.id INTO queue_id FROM dbos.queue q WHERE q.app = owner AND q.name = queue;
    EXIT WHEN queue_id IS NOT NULL;
    INSERT INTO dbos.queue (app, name) VALUES (owner, queue) ON CONFLICT DO NOTHING;
  END LOOP;
  LOOP
    SELECT t.id INTO type_id FROM dbos.workflow_type t WHERE t.name = workflow;
    EXIT WHEN type_id IS NOT NULL;
    INSERT INTO dbos.workflow_type (name) VALUES (workflow) ON CONFLICT DO NOTHING;
  END LOOP;

  stored := dbos.insert_workflow(
    -- A version 7 UUID: the time, then the random end of a version 4 one.
    coalesce(id, (lpad(to_hex(dbos.clock() / 1000), 12, '0') || '7'
      || substr(replace(gen_random_uuid()::text, '-', ''), 14))::uuid::text),
    queue_id, type_id, dbos.checked('The list of arguments', arguments::text, 67108864),
    coalesce(priority, 0), key, (date_part('epoch', delay) * 1000000)::bigint,
    (date_part('epoch', timeout) * 1000000)::bigint, ' ' || deduplication_key,
    NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
  IF (stored).workflow_id = id AND (stored).derived_id IS NOT FALSE THEN
    id_owner := dbos.describe_id_conflict((stored).id, false, NULL);
  END IF;
  IF id_owner IS NOT NULL THEN
    RAISE unique_violation USING MESSAGE = format('The ID %L belongs to %s. Choose another ID.', id, id_owner);
  END IF;
  IF (stored).type_id <> type_id OR ((stored).queue_id <> queue_id AND owner <> ''
      AND (SELECT q.app FROM dbos.queue q WHERE q.id = (stored).queue_id) NOT IN (owner, '')) THEN
    RAISE unique_violation USING MESSAGE = format(
      'Workflow %L has this ID or deduplication key, under another name or application.', (stored).workflow_id);
  END IF;
  ignored := pg_notify('dbos', CASE WHEN owner = '' OR delay IS NOT NULL THEN 'v0' ELSE 'l' || queue_id END);
  RETURN (stored).workflow_id;
END
$$;

-- Describes each table, and each column whose name does not.
COMMENT ON SEQUENCE dbos.turn IS 'Generates row IDs, queue sequence numbers and slot IDs.';
COMMENT ON TABLE dbos.workflow_type IS 'Workflow names.';
COMMENT ON TABLE dbos.version IS 'Application versions.';
COMMENT ON COLUMN dbos.version.retired IS 'Whether its executors start no new workflow.';
COMMENT ON TABLE dbos.queue IS 'Queues by application.';
COMMENT ON COLUMN dbos.queue.app IS 'Empty while no application has claimed the queue''s workflows.';
COMMENT ON COLUMN dbos.queue.name IS 'Empty for the internal queue.';
COMMENT ON COLUMN dbos.queue.revision IS 'Incremented by each change, which invalidates the claims in progress.';
COMMENT ON COLUMN dbos.queue.declared IS 'The limits from code, as JSON.';
COMMENT ON COLUMN dbos.queue.override IS 'The limits set at run time, as JSON. They take precedence.';
COMMENT ON TABLE dbos.lease IS 'One row for each launched executor.';
COMMENT ON COLUMN dbos.lease.renewed_at IS 'The last heartbeat.';
COMMENT ON COLUMN dbos.lease.min_claim IS 'The lowest valid fencing token.';
COMMENT ON TABLE dbos.workflow IS 'Workflow requests. Times and durations are microseconds, and times count from 1970 UTC.';
COMMENT ON COLUMN dbos.workflow.id IS 'The row ID, which all rows of a workflow share.';
COMMENT ON COLUMN dbos.workflow.workflow_id IS 'The ID that the API uses.';
COMMENT ON COLUMN dbos.workflow.generation IS 'The number of continueAsNew calls.';
COMMENT ON COLUMN dbos.workflow.key IS 'The queue key.';
COMMENT ON COLUMN dbos.workflow.trace IS 'The trace context.';
COMMENT ON TABLE dbos.attribute IS 'Searchable name-value pairs of workflows.';
COMMENT ON TABLE dbos.task IS 'The dispatch state of unfinished workflows.';
COMMENT ON COLUMN dbos.task.seq IS 'Orders the queue within a priority.';
COMMENT ON COLUMN dbos.task.state IS 'delayed, queued, started or halted. A task with an owner is running.';
COMMENT ON COLUMN dbos.task.owner IS 'The owning lease.';
COMMENT ON COLUMN dbos.task.claim IS 'The fencing token.';
COMMENT ON COLUMN dbos.task.version_id IS 'The pinned version, which the first owner implies until it releases the task.';
COMMENT ON COLUMN dbos.task.wake_at IS 'When a delayed task is enqueued, or a suspended one becomes claimable.';
COMMENT ON COLUMN dbos.task.stop IS 'The requested cancellation: CANCELLED or TIMED_OUT.';
COMMENT ON COLUMN dbos.task.place IS 'The concurrency slot, which a delegator and its delegate share.';
COMMENT ON COLUMN dbos.task.borrows IS 'Whether this task is a delegate.';
COMMENT ON COLUMN dbos.task.awaits IS 'The child whose subtree may use the slot.';
COMMENT ON COLUMN dbos.task.borrower IS 'The delegate that uses the slot.';
COMMENT ON COLUMN dbos.task.may_undo IS 'Whether cancellation must run compensations.';
COMMENT ON COLUMN dbos.task.crashes IS 'Consecutive takeovers without a new checkpoint.';
COMMENT ON COLUMN dbos.task.progress IS 'The history length at the last takeover.';
COMMENT ON TABLE dbos.step IS 'Histories: one row for each attempt of each durable call.';
COMMENT ON COLUMN dbos.step.position IS 'Negative for compensations.';
COMMENT ON COLUMN dbos.step.attempt IS 'Replay reads only rows in which it is positive.';
COMMENT ON COLUMN dbos.step.mark IS 'The status of the call. RETRY, WAITING and REJECTED are intermediate.';
COMMENT ON COLUMN dbos.step.wake_at IS 'The deadline of a wait or of a retry delay.';
COMMENT ON TABLE dbos.outcome IS 'The results of finished workflows.';
COMMENT ON COLUMN dbos.outcome.failed_position IS 'The call whose exception ended the workflow.';
COMMENT ON TABLE dbos.message IS 'Messages, by receiver.';
COMMENT ON COLUMN dbos.message.state IS 'WAITING, SUCCESS (received) or REJECTED.';
COMMENT ON COLUMN dbos.message.once IS 'The row ID of the receiver and the idempotency key.';
COMMENT ON TABLE dbos.output IS 'Events and streams.';
COMMENT ON COLUMN dbos.output.subject IS 'event KEY or stream KEY.';
COMMENT ON COLUMN dbos.output.value IS 'The last row has the value of an event. Null closes a stream.';
COMMENT ON TABLE dbos.waiter IS 'The wait conditions of suspended workflows.';
COMMENT ON COLUMN dbos.waiter.target IS 'The row ID of the awaited workflow.';
COMMENT ON COLUMN dbos.waiter.subject IS 'end, message TOPIC or event KEY.';
COMMENT ON COLUMN dbos.waiter.task IS 'The row ID of the suspended workflow.';
COMMENT ON TABLE dbos.admission IS 'Rate-limit permits in use.';
COMMENT ON COLUMN dbos.admission.key IS 'Empty for the limit of the whole queue.';
COMMENT ON TABLE dbos.schedule IS 'Schedule definitions.';
COMMENT ON COLUMN dbos.schedule.with_tick IS 'Whether the fire time is passed as the first argument.';
COMMENT ON COLUMN dbos.schedule.declared IS 'Whether it comes from @Recurring.';
COMMENT ON COLUMN dbos.schedule.done_until IS 'The time up to which fire times are processed.';

-- It has no primary key, so a publication of all tables would reject its deletes.
ALTER TABLE dbos.admission REPLICA IDENTITY FULL;

-- Fails the transaction of an owner whose last checkpoint is missing. A write under an outdated
-- token is fenced anyway.
CREATE FUNCTION dbos.reject_history_gap(task_id bigint, task_claim bigint) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  IF EXISTS (SELECT FROM dbos.task WHERE id = task_id AND claim = task_claim) THEN
    RAISE SQLSTATE '22Z01' USING MESSAGE = 'A committed checkpoint is missing after a restore or failover.';
  END IF;
END
$$;

-- A send in a caller's transaction locks and wakes its receiver only at the commit, so the open
-- transaction delays no workflow.
ALTER TABLE dbos.message ADD COLUMN wakes_at_commit boolean;

-- SECURITY DEFINER, because the role that commits may lack the privileges of a function that sent.
CREATE FUNCTION dbos.wake_receiver() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
  ignored bigint;
BEGIN
  SELECT id INTO ignored FROM dbos.task WHERE id = NEW.id FOR KEY SHARE;
  SELECT count(*) INTO ignored FROM dbos.wake(ARRAY[NEW.id], ARRAY['message ' || NEW.topic]);
  RETURN NULL;
END
$$;

CREATE CONSTRAINT TRIGGER message_wake AFTER INSERT ON dbos.message DEFERRABLE INITIALLY DEFERRED
FOR EACH ROW WHEN (NEW.wakes_at_commit) EXECUTE FUNCTION dbos.wake_receiver();

-- Stores a message unless its key is known or its receiver has ended. It replaces deliver, which
-- processes of schema version 1 call.
--   receiver     null if there is no such workflow
--   woken_queue  the receiver's queue, if the message may have made it claimable
--   delivered    whether a message with this key is stored
CREATE FUNCTION dbos.deliver_message(
  to_workflow text, within_app text, to_topic text, payload text, idempotency_key text,
  in_callers_transaction boolean, OUT receiver bigint, OUT woken_queue int, OUT delivered boolean)
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  has_old_snapshot boolean := current_setting('transaction_isolation') <> 'read committed';
  -- With an old snapshot, any change of the receiver before a deferred wake-up would fail the commit.
  is_deferred boolean := in_callers_transaction AND NOT has_old_snapshot;
  task_queue int;
BEGIN
  SELECT w.id INTO receiver FROM dbos.workflow w
  WHERE w.workflow_id = to_workflow
    -- An old snapshot may not see a queue's row, and then the workflow is this transaction's own.
    AND (within_app = ''
      OR coalesce((SELECT app FROM dbos.queue WHERE id = w.queue_id), '') IN (within_app, ''))
  FOR KEY SHARE;
  IF is_deferred THEN
    SELECT queue_id INTO task_queue FROM dbos.task WHERE id = receiver;
  ELSE
    SELECT queue_id INTO task_queue FROM dbos.task WHERE id = receiver FOR KEY SHARE;
  END IF;
  IF task_queue IS NULL THEN
    delivered := EXISTS (SELECT FROM dbos.message WHERE once = receiver || ' ' || idempotency_key);
    RETURN;
  END IF;
  IF has_old_snapshot THEN
    -- It cannot see a wait that began since, and this lock fails if one did. The lock is released
    -- at once, or it would block the receiver's steps and the takeover of its process.
    BEGIN
      SELECT queue_id INTO task_queue FROM dbos.task WHERE id = receiver FOR NO KEY UPDATE;
      RAISE raise_exception;
    EXCEPTION WHEN raise_exception THEN
    END;
  END IF;
  INSERT INTO dbos.message (id, topic, sent_at, once, value, wakes_at_commit)
  VALUES (receiver, to_topic, dbos.clock(), receiver || ' ' || idempotency_key, payload, is_deferred)
  ON CONFLICT (once) DO NOTHING;
  delivered := true;
  IF is_deferred THEN
    woken_queue := task_queue;
  ELSE
    SELECT q INTO woken_queue FROM dbos.wake(ARRAY[receiver], ARRAY['message ' || to_topic]) q;
  END IF;
END
$$;

-- Returns false if the workflow has ended.
DROP FUNCTION dbos.send;
CREATE FUNCTION dbos.send(workflow_id text, topic text, message jsonb, idempotency_key text DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  receiver_id bigint;
  queue_id int;
  is_delivered boolean;
  ignored text;
BEGIN
  SELECT receiver, woken_queue, delivered INTO receiver_id, queue_id, is_delivered
  FROM dbos.deliver_message(dbos.checked('workflow_id', workflow_id), '', dbos.checked('topic', topic),
    dbos.checked('message', nullif(message::text, 'null'), 67108864),
    dbos.checked('idempotency_key', coalesce(idempotency_key, gen_random_uuid()::text)), true);
  IF receiver_id IS NULL THEN
    RAISE no_data_found USING MESSAGE = format('There is no workflow with the ID %L.', workflow_id);
  END IF;
  ignored := pg_notify('dbos', 'c' || receiver_id || coalesce(' w' || queue_id, ''));
  RETURN is_delivered;
END
$$;
