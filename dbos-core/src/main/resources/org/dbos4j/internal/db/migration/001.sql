-- Times and durations are microseconds; times count from 1970 UTC.
-- The functions do without PERFORM, FOUND and record variables, which CockroachDB lacks.

-- The one source of time for workflows. The test kit replaces it to skip ahead.
CREATE FUNCTION dbos.clock() RETURNS bigint LANGUAGE sql STABLE AS $$
  SELECT (date_part('epoch', statement_timestamp()) * 1000000)::bigint
$$;

CREATE TABLE dbos.workflow_type (
  id   int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text NOT NULL UNIQUE
);

CREATE TABLE dbos.version (
  id         int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  app        text NOT NULL,
  name       text NOT NULL,
  retired    boolean NOT NULL DEFAULT false,
  created_at bigint NOT NULL DEFAULT (date_part('epoch', now()) * 1000000)::bigint,
  UNIQUE (app, name)
);

-- A workflow belongs to the application of its queue.
CREATE TABLE dbos.queue (
  id       int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  app      text NOT NULL,             -- '' while no application has claimed the work
  name     text NOT NULL,             -- '' for the internal queue
  revision int NOT NULL DEFAULT 0,    -- rises with each change, which voids claims planned before
  paused   boolean NOT NULL DEFAULT false,
  declared text,                      -- the limits in the code, as JSON
  override text,                      -- the limits set at run time, which win
  UNIQUE (app, name)
);

-- One launch of one process. Leases follow the real clock, never dbos.clock().
CREATE TABLE dbos.lease (
  id          bigint PRIMARY KEY,
  app         text NOT NULL,
  version_id  int NOT NULL,
  executor_id text NOT NULL,
  process     text NOT NULL,
  queue_ids   int[] NOT NULL,
  type_ids    int[] NOT NULL,
  duration    interval NOT NULL,
  started_at  timestamptz NOT NULL DEFAULT now(),
  renewed_at  timestamptz NOT NULL DEFAULT now(),
  backend_pid int,
  min_claim   bigint NOT NULL DEFAULT 0  -- lower tokens were given up on, and may take nothing
) WITH (fillfactor = 20);

-- Numbers workflows, turns in line and places.
CREATE SEQUENCE dbos.turn;

-- The request.
CREATE TABLE dbos.workflow (
  id                bigint PRIMARY KEY,
  created_at        bigint NOT NULL,
  queue_id          int NOT NULL,
  type_id           int NOT NULL,
  priority          int NOT NULL,
  generation        int NOT NULL DEFAULT 0,  -- how often it has continued as new
  workflow_id       text COLLATE "C" NOT NULL UNIQUE,
  arguments         text NOT NULL,
  key               text,
  timeout           bigint,
  parent_id         bigint,
  parent_generation int,
  detached          boolean,
  forked_from       text,
  trace             text
);
CREATE INDEX workflow_listing ON dbos.workflow (queue_id, type_id, created_at);
CREATE INDEX workflow_children ON dbos.workflow (parent_id, created_at) WHERE parent_id IS NOT NULL;

CREATE TABLE dbos.attribute (
  id         bigint NOT NULL,
  created_at bigint NOT NULL,
  name       text NOT NULL,
  value      text NOT NULL,
  PRIMARY KEY (id, name)
);
CREATE INDEX attribute_listing ON dbos.attribute (name, value, created_at);

-- One row for each unfinished workflow. Its state is one of:
--   delayed  joins the line at wake_at
--   queued   in line; with an owner, on its first stretch of running
--   started  running if it has an owner, else claimable at wake_at
--   halted   waits for an operator
-- A claim from the line of an unlimited queue changes no indexed column, and so touches no index.
CREATE TABLE dbos.task (
  id             bigint PRIMARY KEY,
  seq            bigint NOT NULL,
  created_at     bigint NOT NULL,
  queue_id       int NOT NULL,
  type_id        int NOT NULL,
  priority       int NOT NULL,
  state          text NOT NULL,
  key            text COLLATE "C" NOT NULL,  -- '' for work without a key
  owner          bigint,   -- the lease
  claim          bigint,   -- the token that fences writes
  started_at     bigint,
  version_id     int,      -- the pin; a first owner implies it until it lets go
  wake_at        bigint,
  timeout        bigint,
  stop           text,     -- CANCELLED or TIMED_OUT, once asked for
  place          bigint,   -- the place under the queue's limits, shared with a lender
  borrows        boolean,  -- whether the place is a lender's
  awaits         bigint,   -- the child to whose branch of the family the place is on offer
  borrower       bigint,
  has_history    boolean,
  may_undo       boolean,  -- stopping it has to run its code
  crashes        int,      -- takeovers in a row without a new checkpoint
  progress       bigint,   -- the length of the history at the last takeover
  dedup_key      text,
  debounce_until bigint,
  halt_reason    text
) WITH (
  fillfactor = 40,
  autovacuum_vacuum_scale_factor = 0.01,
  autovacuum_vacuum_threshold = 2000,
  autovacuum_vacuum_cost_delay = 0,
  vacuum_index_cleanup = on,
  vacuum_truncate = false
);
CREATE INDEX task_line ON dbos.task (queue_id, key, priority, seq) WHERE state = 'queued';
CREATE INDEX task_delayed ON dbos.task (queue_id, wake_at) WHERE state = 'delayed';
CREATE INDEX task_unloaded ON dbos.task (version_id, queue_id, wake_at, seq)
  WHERE state = 'started' AND wake_at IS NOT NULL;
CREATE INDEX task_place ON dbos.task (queue_id, key, place) WHERE place IS NOT NULL;
CREATE INDEX task_lender ON dbos.task (queue_id) WHERE awaits + place IS NOT NULL;
CREATE INDEX task_suspect ON dbos.task (queue_id) WHERE crashes >= 2;
CREATE UNIQUE INDEX task_dedup ON dbos.task (dedup_key, queue_id) WHERE dedup_key IS NOT NULL;

-- The history. Replay reads the rows whose attempt is positive; the rest are kept for people.
CREATE TABLE dbos.step (
  id          bigint NOT NULL,
  position    int NOT NULL,  -- negative while undoing
  attempt     int NOT NULL,
  started_at  bigint NOT NULL,
  finished_at bigint NOT NULL,
  kind        text NOT NULL,
  name        text NOT NULL,
  mark        text NOT NULL,
  value       text,
  wake_at     bigint,
  PRIMARY KEY (id, position, attempt)
);

CREATE TABLE dbos.outcome (
  id              bigint PRIMARY KEY,
  created_at      bigint NOT NULL,
  finished_at     bigint NOT NULL,
  started_at      bigint,
  version_id      int,
  status          text NOT NULL,
  value           text,
  failed_position int  -- the call whose exception ended the workflow
);
CREATE INDEX outcome_version ON dbos.outcome (version_id, created_at);
CREATE INDEX outcome_trouble ON dbos.outcome (status, created_at) WHERE status <> 'SUCCESS';

CREATE TABLE dbos.message (
  id      bigint NOT NULL,
  topic   text NOT NULL,
  state   text NOT NULL DEFAULT 'WAITING',  -- then SUCCESS or REJECTED
  number  bigint GENERATED ALWAYS AS IDENTITY,
  sent_at bigint NOT NULL,
  once    text COLLATE "C" NOT NULL UNIQUE,  -- the receiver and the idempotency key
  value   text NOT NULL,
  PRIMARY KEY (id, topic, state, number)
);
CREATE INDEX message_taken ON dbos.message (id, sent_at) WHERE state <> 'WAITING';

-- Events and streams. An event's value is its last row; a null value closes a stream.
CREATE TABLE dbos.output (
  id       bigint NOT NULL,
  subject  text NOT NULL,  -- 'event KEY' or 'stream KEY'
  number   bigint NOT NULL,
  position int NOT NULL,
  value    text,
  PRIMARY KEY (id, subject, number)
);

-- The default method of compression takes longer than all the rest of storing a large value.
DO $$
BEGIN
  ALTER TABLE dbos.workflow ALTER arguments SET COMPRESSION lz4;
  ALTER TABLE dbos.step ALTER value SET COMPRESSION lz4;
  ALTER TABLE dbos.outcome ALTER value SET COMPRESSION lz4;
  ALTER TABLE dbos.message ALTER value SET COMPRESSION lz4;
  ALTER TABLE dbos.output ALTER value SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN  -- The server was built without it.
END
$$;

-- What unloaded workflows wait for.
CREATE TABLE dbos.waiter (
  target  bigint NOT NULL,
  subject text NOT NULL,  -- 'end', 'message TOPIC' or 'event KEY'
  task    bigint NOT NULL,
  PRIMARY KEY (target, subject, task)
);

-- Recent starts, for rate limits. The key '' counts the whole queue.
CREATE TABLE dbos.admission (
  queue_id   int NOT NULL,
  key        text COLLATE "C" NOT NULL,
  expires_at bigint NOT NULL,
  count      int NOT NULL
);
CREATE INDEX admission_window ON dbos.admission (queue_id, key, expires_at);

-- Makes the waiters claimable and returns their queues. A null subject stands for all of them.
-- The caller has locked the targets' tasks in an earlier statement.
CREATE FUNCTION dbos.wake(targets bigint[], subjects text[]) RETURNS SETOF int
LANGUAGE plpgsql AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM dbos.waiter WHERE target = ANY (targets)) THEN
    RETURN;
  END IF;
  RETURN QUERY
  WITH fired AS (
    DELETE FROM dbos.waiter w
    USING (SELECT unnest(targets) AS target, unnest(subjects) AS subject) item
    WHERE w.target BETWEEN item.target AND item.target
      AND (item.subject IS NULL OR w.subject = item.subject)
    RETURNING w.task
  ), woken AS (
    UPDATE dbos.task SET wake_at = dbos.clock()
    WHERE id = ANY (ARRAY(SELECT task FROM fired)) AND state <> 'delayed' AND wake_at > dbos.clock()
    RETURNING id
  )
  -- Also those that a rival woke first: the claim for its signal may have skipped our lock.
  SELECT DISTINCT queue_id FROM dbos.task
  WHERE id = ANY (ARRAY(SELECT task FROM fired)) AND state <> 'delayed' AND wake_at IS NOT NULL;
END
$$;

-- Stores a message unless its key is known. The receiver is null if there is no such workflow.
CREATE FUNCTION dbos.deliver(
  to_workflow text, within_app text, to_topic text, payload text, idempotency_key text,
  OUT receiver bigint, OUT woken_queue int)
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  ignored bigint;
BEGIN
  SELECT w.id INTO receiver FROM dbos.workflow w
  WHERE w.workflow_id = to_workflow
    -- An old snapshot may not see a queue's row, and then the workflow is this transaction's own.
    AND (within_app = ''
      OR coalesce((SELECT app FROM dbos.queue WHERE id = w.queue_id), '') IN (within_app, ''))
  FOR KEY SHARE;
  IF receiver IS NULL THEN
    RETURN;
  END IF;
  SELECT id INTO ignored FROM dbos.task WHERE id = receiver FOR KEY SHARE;
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    -- An old snapshot cannot see a wait that began since. This lock fails if one did. It is undone
    -- at once, or it would hold up the receiver's steps and the takeover of its process.
    BEGIN
      SELECT id INTO ignored FROM dbos.task WHERE id = receiver FOR NO KEY UPDATE;
      RAISE raise_exception;
    EXCEPTION WHEN raise_exception THEN
    END;
  END IF;
  INSERT INTO dbos.message (id, topic, sent_at, once, value)
  VALUES (receiver, to_topic, dbos.clock(), receiver || ' ' || idempotency_key, payload)
  ON CONFLICT (once) DO NOTHING;
  SELECT q INTO woken_queue FROM dbos.wake(ARRAY[receiver], ARRAY['message ' || to_topic]) q;
END
$$;

-- Tells listening processes that a workflow has a message, and its queue if that has woken it.
CREATE FUNCTION dbos.announce_message(origin text, to_workflow text) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  ignored text;
BEGIN
  SELECT pg_notify('dbos', origin || ' c' || w.id || coalesce(
    (SELECT ' w' || queue_id FROM dbos.task WHERE id = w.id AND wake_at <= dbos.clock()), ''))
  INTO ignored FROM dbos.workflow w WHERE w.workflow_id = to_workflow;
END
$$;

-- Stores one workflow with any options, and returns the workflow that stands for the request: the
-- new one, the one that already has its ID, or the one that holds its key.
CREATE FUNCTION dbos.store(
  new_id text, queue int, type int, args text, prio int, line_key text, delay bigint,
  time_limit bigint, held_key text, longest_delay bigint, attributes jsonb, pin int,
  parent bigint, parent_gen int, is_detached boolean, trace_context text)
RETURNS dbos.workflow LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  stored dbos.workflow;
  holder bigint;
  ignored text;
BEGIN
  ignored := pg_current_xact_id();  -- before a turn is drawn: see LinePosition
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
        -- Work of no application moves to an application's queue, and still holds its key there.
        SELECT t.id FROM dbos.task t
        WHERE t.dedup_key = held_key AND (t.queue_id = queue OR (
          SELECT theirs.name = ours.name AND '' IN (theirs.app, ours.app)
          FROM dbos.queue theirs, dbos.queue ours WHERE theirs.id = t.queue_id AND ours.id = queue))
        LIMIT 1);
      EXIT WHEN (stored).id IS NOT NULL;
    END IF;

    INSERT INTO dbos.workflow (id, created_at, queue_id, type_id, priority, workflow_id, arguments,
      key, timeout, parent_id, parent_generation, detached, trace)
    VALUES (nextval('dbos.turn'),
      dbos.clock() + (date_part('epoch', clock_timestamp() - statement_timestamp()) * 1000000)::bigint,
      queue, type, prio, new_id, args, line_key, time_limit, parent, parent_gen, is_detached,
      trace_context)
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

CREATE TABLE dbos.schedule (
  app           text NOT NULL,
  name          text NOT NULL,
  cron          text NOT NULL,
  zone          text NOT NULL,
  queue_id      int NOT NULL,
  type_id       int NOT NULL,
  with_tick     boolean NOT NULL,  -- whether the tick goes before the arguments
  arguments     text NOT NULL,
  missed        text NOT NULL,
  overlap       text NOT NULL,
  declared      boolean NOT NULL,  -- by an annotation, so that only its processes fire it
  paused        boolean NOT NULL DEFAULT false,
  done_until    bigint NOT NULL,  -- every tick up to here is dealt with
  last_workflow bigint,
  PRIMARY KEY (app, name)
);

CREATE FUNCTION dbos.checked(what text, value text, max_bytes int DEFAULT 1024) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  IF value IS NULL OR value = '' THEN
    RAISE invalid_parameter_value USING MESSAGE = what || ' must not be null or empty.';
  ELSIF octet_length(value) > max_bytes THEN
    RAISE invalid_parameter_value USING MESSAGE = what || ' is over the limit of ' || max_bytes || ' bytes.';
  END IF;
  RETURN value;
END
$$;

-- For triggers and programs in other languages. Returns the workflow's ID.
CREATE FUNCTION dbos.enqueue(
  queue text, workflow text, arguments jsonb DEFAULT '[]', id text DEFAULT NULL,
  app text DEFAULT NULL, priority int DEFAULT 0, key text DEFAULT NULL, delay interval DEFAULT NULL,
  timeout interval DEFAULT NULL, deduplication_key text DEFAULT NULL)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  owner text := coalesce(app, '');
  queue_id int;
  type_id int;
  stored dbos.workflow;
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

  stored := dbos.store(
    -- A version 7 UUID: the time, then the random end of a version 4 one.
    coalesce(id, (lpad(to_hex(dbos.clock() / 1000), 12, '0') || '7'
      || substr(replace(gen_random_uuid()::text, '-', ''), 14))::uuid::text),
    queue_id, type_id, dbos.checked('The list of arguments', arguments::text, 67108864),
    coalesce(priority, 0), key, (date_part('epoch', delay) * 1000000)::bigint,
    (date_part('epoch', timeout) * 1000000)::bigint, ' ' || deduplication_key,
    NULL, NULL, NULL, NULL, NULL, NULL, NULL);
  IF (stored).type_id <> type_id OR ((stored).queue_id <> queue_id AND owner <> ''
      AND (SELECT q.app FROM dbos.queue q WHERE q.id = (stored).queue_id) NOT IN (owner, '')) THEN
    RAISE unique_violation USING MESSAGE = format(
      'Workflow %L has this ID or deduplication key, under another name or application.', (stored).workflow_id);
  END IF;
  ignored := pg_notify('dbos', CASE WHEN owner = '' OR delay IS NOT NULL THEN 'v0' ELSE 'l' || queue_id END);
  RETURN (stored).workflow_id;
END
$$;

CREATE FUNCTION dbos.send(workflow_id text, topic text, message jsonb, idempotency_key text DEFAULT NULL)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  sent_to bigint;
  ignored text;
BEGIN
  SELECT receiver INTO sent_to
  FROM dbos.deliver(dbos.checked('A workflow ID', workflow_id), '', dbos.checked('A topic', topic),
    dbos.checked('A message', nullif(message::text, 'null'), 67108864),
    dbos.checked('An idempotency key', coalesce(idempotency_key, gen_random_uuid()::text)));
  IF sent_to IS NULL THEN
    RAISE no_data_found USING MESSAGE = format('There is no workflow with the ID %L.', workflow_id);
  END IF;
  ignored := dbos.announce_message('', workflow_id);
END
$$;
