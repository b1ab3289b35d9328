--
-- PostgreSQL database dump
--

\restrict HfmvVE4LJeFnUwA6WlrWxGeXccDeu6C6cDXlCCOy9QHmaqg0BiebeaIHFfPA77I

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: dbos4j_dump; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA dbos4j_dump;


--
-- Name: announce_message(text, text); Type: FUNCTION; Schema: dbos4j_dump; Owner: -
--

CREATE FUNCTION dbos4j_dump.announce_message(origin text, to_workflow text) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
  ignored text;
BEGIN
  SELECT pg_notify('dbos4j_dump', origin || ' c' || w.id || coalesce(
    (SELECT ' w' || queue_id FROM "dbos4j_dump".task WHERE id = w.id AND wake_at <= "dbos4j_dump".clock()), ''))
  INTO ignored FROM "dbos4j_dump".workflow w WHERE w.workflow_id = to_workflow;
END
$$;


--
-- Name: checked(text, text, integer); Type: FUNCTION; Schema: dbos4j_dump; Owner: -
--

CREATE FUNCTION dbos4j_dump.checked(what text, value text, max_bytes integer DEFAULT 1024) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $$
BEGIN
  IF value IS NULL OR value = '' THEN
    RAISE invalid_parameter_value USING MESSAGE = what || ' must not be null or empty.';
  ELSIF octet_length(value) > max_bytes THEN
    RAISE invalid_parameter_value USING MESSAGE = what || ' is over the limit of ' || max_bytes || ' bytes.';
  END IF;
  RETURN value;
END
$$;


--
-- Name: clock(); Type: FUNCTION; Schema: dbos4j_dump; Owner: -
--

CREATE FUNCTION dbos4j_dump.clock() RETURNS bigint
    LANGUAGE sql STABLE
    AS $$
  SELECT (date_part('epoch', statement_timestamp()) * 1000000)::bigint
$$;


--
-- Name: deliver(text, text, text, text, text); Type: FUNCTION; Schema: dbos4j_dump; Owner: -
--

CREATE FUNCTION dbos4j_dump.deliver(to_workflow text, within_app text, to_topic text, payload text, idempotency_key text, OUT receiver bigint, OUT woken_queue integer) RETURNS record
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
  ignored bigint;
BEGIN
  SELECT w.id INTO receiver FROM "dbos4j_dump".workflow w
  WHERE w.workflow_id = to_workflow
    -- An old snapshot may not see a queue's row, and then the workflow is this transaction's own.
    AND (within_app = ''
      OR coalesce((SELECT app FROM "dbos4j_dump".queue WHERE id = w.queue_id), '') IN (within_app, ''))
  FOR KEY SHARE;
  IF receiver IS NULL THEN
    RETURN;
  END IF;
  SELECT id INTO ignored FROM "dbos4j_dump".task WHERE id = receiver FOR KEY SHARE;
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    -- An old snapshot cannot see a wait that began since. This lock fails if one did. It is undone
    -- at once, or it would hold up the receiver's steps and the takeover of its process.
    BEGIN
      SELECT id INTO ignored FROM "dbos4j_dump".task WHERE id = receiver FOR NO KEY UPDATE;
      RAISE raise_exception;
    EXCEPTION WHEN raise_exception THEN
    END;
  END IF;
  INSERT INTO "dbos4j_dump".message (id, topic, sent_at, once, value)
  VALUES (receiver, to_topic, "dbos4j_dump".clock(), receiver || ' ' || idempotency_key, payload)
  ON CONFLICT (once) DO NOTHING;
  SELECT q INTO woken_queue FROM "dbos4j_dump".wake(ARRAY[receiver], ARRAY['message ' || to_topic]) q;
END
$$;


--
-- Name: enqueue(text, text, jsonb, text, text, integer, text, interval, interval, text); Type: FUNCTION; Schema: dbos4j_dump; Owner: -
--

CREATE FUNCTION dbos4j_dump.enqueue(queue text, workflow text, arguments jsonb DEFAULT '[]'::jsonb, id text DEFAULT NULL::text, app text DEFAULT NULL::text, priority integer DEFAULT 0, key text DEFAULT NULL::text, delay interval DEFAULT NULL::interval, timeout interval DEFAULT NULL::interval, deduplication_key text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    AS $_$
DECLARE
  owner text := coalesce(app, '');
  queue_id int;
  type_id int;
  stored "dbos4j_dump".workflow;
  ignored text;
BEGIN
  ignored := "dbos4j_dump".checked('A queue''s name', queue) || "dbos4j_dump".checked('A workflow''s name', workflow)
    || "dbos4j_dump".checked('A workflow ID', coalesce(id, '-')) || "dbos4j_dump".checked('A queue key', coalesce(key, '-'))
    || "dbos4j_dump".checked('A deduplication key', coalesce(deduplication_key, '-'));
  IF jsonb_typeof(arguments) IS DISTINCT FROM 'array' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'The arguments must be a JSON array, with an element for each parameter.';
  ELSIF app !~ '^[a-z0-9_-]{3,}$' OR length(app) > 256 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'An application''s name is 3 to 256 of a-z 0-9 - _.';
  ELSIF delay < interval '0' OR timeout <= interval '0' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'The delay must not be negative, and the timeout must be positive.';
  END IF;

  LOOP
    SELECT q.id INTO queue_id FROM "dbos4j_dump".queue q WHERE q.app = owner AND q.name = queue;
    EXIT WHEN queue_id IS NOT NULL;
    INSERT INTO "dbos4j_dump".queue (app, name) VALUES (owner, queue) ON CONFLICT DO NOTHING;
  END LOOP;
  LOOP
    SELECT t.id INTO type_id FROM "dbos4j_dump".workflow_type t WHERE t.name = workflow;
    EXIT WHEN type_id IS NOT NULL;
    INSERT INTO "dbos4j_dump".workflow_type (name) VALUES (workflow) ON CONFLICT DO NOTHING;
  END LOOP;

  stored := "dbos4j_dump".store(
    -- A version 7 UUID: the time, then the random end of a version 4 one.
    coalesce(id, (lpad(to_hex("dbos4j_dump".clock() / 1000), 12, '0') || '7'
      || substr(replace(gen_random_uuid()::text, '-', ''), 14))::uuid::text),
    queue_id, type_id, "dbos4j_dump".checked('The list of arguments', arguments::text, 67108864),
    coalesce(priority, 0), key, (date_part('epoch', delay) * 1000000)::bigint,
    (date_part('epoch', timeout) * 1000000)::bigint, ' ' || deduplication_key,
    NULL, NULL, NULL, NULL, NULL, NULL, NULL);
  IF (stored).type_id <> type_id OR ((stored).queue_id <> queue_id AND owner <> ''
      AND (SELECT q.app FROM "dbos4j_dump".queue q WHERE q.id = (stored).queue_id) NOT IN (owner, '')) THEN
    RAISE unique_violation USING MESSAGE = format(
      'Workflow %L has this ID or deduplication key, under another name or application.', (stored).workflow_id);
  END IF;
  ignored := pg_notify('dbos4j_dump', CASE WHEN owner = '' OR delay IS NOT NULL THEN 'v0' ELSE 'l' || queue_id END);
  RETURN (stored).workflow_id;
END
$_$;


--
-- Name: send(text, text, jsonb, text); Type: FUNCTION; Schema: dbos4j_dump; Owner: -
--

CREATE FUNCTION dbos4j_dump.send(workflow_id text, topic text, message jsonb, idempotency_key text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
  sent_to bigint;
  ignored text;
BEGIN
  SELECT receiver INTO sent_to
  FROM "dbos4j_dump".deliver("dbos4j_dump".checked('A workflow ID', workflow_id), '', "dbos4j_dump".checked('A topic', topic),
    "dbos4j_dump".checked('A message', nullif(message::text, 'null'), 67108864),
    "dbos4j_dump".checked('An idempotency key', coalesce(idempotency_key, gen_random_uuid()::text)));
  IF sent_to IS NULL THEN
    RAISE no_data_found USING MESSAGE = format('There is no workflow with the ID %L.', workflow_id);
  END IF;
  ignored := "dbos4j_dump".announce_message('', workflow_id);
END
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: workflow; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.workflow (
    id bigint NOT NULL,
    created_at bigint NOT NULL,
    queue_id integer NOT NULL,
    type_id integer NOT NULL,
    priority integer NOT NULL,
    generation integer DEFAULT 0 NOT NULL,
    workflow_id text NOT NULL COLLATE pg_catalog."C",
    arguments text NOT NULL,
    key text,
    timeout bigint,
    parent_id bigint,
    parent_generation integer,
    detached boolean,
    forked_from text,
    trace text
);


--
-- Name: store(text, integer, integer, text, integer, text, bigint, bigint, text, bigint, jsonb, integer, bigint, integer, boolean, text); Type: FUNCTION; Schema: dbos4j_dump; Owner: -
--

CREATE FUNCTION dbos4j_dump.store(new_id text, queue integer, type integer, args text, prio integer, line_key text, delay bigint, time_limit bigint, held_key text, longest_delay bigint, attributes jsonb, pin integer, parent bigint, parent_gen integer, is_detached boolean, trace_context text) RETURNS dbos4j_dump.workflow
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
  stored "dbos4j_dump".workflow;
  holder bigint;
  ignored text;
BEGIN
  ignored := pg_current_xact_id();  -- before a turn is drawn: see LinePosition
  LOOP
    SELECT * INTO stored FROM "dbos4j_dump".workflow WHERE workflow_id = new_id;
    EXIT WHEN (stored).id IS NOT NULL;

    IF longest_delay IS NOT NULL THEN
      UPDATE "dbos4j_dump".task SET wake_at = least("dbos4j_dump".clock() + delay, debounce_until)
      WHERE dedup_key = held_key AND queue_id = queue RETURNING id INTO holder;
      UPDATE "dbos4j_dump".workflow SET arguments = args WHERE id = holder RETURNING * INTO stored;
      EXIT WHEN (stored).id IS NOT NULL;
    ELSIF held_key IS NOT NULL THEN
      SELECT * INTO stored FROM "dbos4j_dump".workflow
      WHERE id = (
        -- Work of no application moves to an application's queue, and still holds its key there.
        SELECT t.id FROM "dbos4j_dump".task t
        WHERE t.dedup_key = held_key AND (t.queue_id = queue OR (
          SELECT theirs.name = ours.name AND '' IN (theirs.app, ours.app)
          FROM "dbos4j_dump".queue theirs, "dbos4j_dump".queue ours WHERE theirs.id = t.queue_id AND ours.id = queue))
        LIMIT 1);
      EXIT WHEN (stored).id IS NOT NULL;
    END IF;

    INSERT INTO "dbos4j_dump".workflow (id, created_at, queue_id, type_id, priority, workflow_id, arguments,
      key, timeout, parent_id, parent_generation, detached, trace)
    VALUES (nextval('"dbos4j_dump".turn'),
      "dbos4j_dump".clock() + (date_part('epoch', clock_timestamp() - statement_timestamp()) * 1000000)::bigint,
      queue, type, prio, new_id, args, line_key, time_limit, parent, parent_gen, is_detached,
      trace_context)
    ON CONFLICT (workflow_id) DO NOTHING RETURNING * INTO stored;
    CONTINUE WHEN (stored).id IS NULL;

    INSERT INTO "dbos4j_dump".task (id, seq, created_at, queue_id, type_id, priority, state, key, version_id,
      wake_at, timeout, dedup_key, debounce_until)
    VALUES ((stored).id, (stored).id, (stored).created_at, queue, type, prio,
      CASE WHEN delay IS NULL THEN 'queued' ELSE 'delayed' END, coalesce(line_key, ''), pin,
      "dbos4j_dump".clock() + delay, time_limit, held_key, "dbos4j_dump".clock() + longest_delay)
    ON CONFLICT (dedup_key, queue_id) WHERE dedup_key IS NOT NULL DO NOTHING
    RETURNING id INTO holder;
    IF holder IS NOT NULL THEN
      EXIT WHEN attributes IS NULL;
      INSERT INTO "dbos4j_dump".attribute (id, created_at, name, value)
      SELECT (stored).id, (stored).created_at, a.key, a.value FROM jsonb_each_text(attributes) a;
      EXIT;
    END IF;
    DELETE FROM "dbos4j_dump".workflow WHERE id = (stored).id;  -- another transaction took the key first
  END LOOP;
  RETURN stored;
END
$$;


--
-- Name: wake(bigint[], text[]); Type: FUNCTION; Schema: dbos4j_dump; Owner: -
--

CREATE FUNCTION dbos4j_dump.wake(targets bigint[], subjects text[]) RETURNS SETOF integer
    LANGUAGE plpgsql
    AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM "dbos4j_dump".waiter WHERE target = ANY (targets)) THEN
    RETURN;
  END IF;
  RETURN QUERY
  WITH fired AS (
    DELETE FROM "dbos4j_dump".waiter w
    USING (SELECT unnest(targets) AS target, unnest(subjects) AS subject) item
    WHERE w.target BETWEEN item.target AND item.target
      AND (item.subject IS NULL OR w.subject = item.subject)
    RETURNING w.task
  ), woken AS (
    UPDATE "dbos4j_dump".task SET wake_at = "dbos4j_dump".clock()
    WHERE id = ANY (ARRAY(SELECT task FROM fired)) AND state <> 'delayed' AND wake_at > "dbos4j_dump".clock()
    RETURNING id
  )
  -- Also those that a rival woke first: the claim for its signal may have skipped our lock.
  SELECT DISTINCT queue_id FROM "dbos4j_dump".task
  WHERE id = ANY (ARRAY(SELECT task FROM fired)) AND state <> 'delayed' AND wake_at IS NOT NULL;
END
$$;


--
-- Name: admission; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.admission (
    queue_id integer NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint NOT NULL,
    count integer NOT NULL
);


--
-- Name: attribute; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.attribute (
    id bigint NOT NULL,
    created_at bigint NOT NULL,
    name text NOT NULL,
    value text NOT NULL
);


--
-- Name: dbos4j_migration; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.dbos4j_migration (
    version integer NOT NULL,
    oldest_reader integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: lease; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.lease (
    id bigint NOT NULL,
    app text NOT NULL,
    version_id integer NOT NULL,
    executor_id text NOT NULL,
    process text NOT NULL,
    queue_ids integer[] NOT NULL,
    type_ids integer[] NOT NULL,
    duration interval NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    renewed_at timestamp with time zone DEFAULT now() NOT NULL,
    backend_pid integer,
    min_claim bigint DEFAULT 0 NOT NULL
)
WITH (fillfactor='20');


--
-- Name: message; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.message (
    id bigint NOT NULL,
    topic text NOT NULL,
    state text DEFAULT 'WAITING'::text NOT NULL,
    number bigint NOT NULL,
    sent_at bigint NOT NULL,
    once text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL
);


--
-- Name: message_number_seq; Type: SEQUENCE; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE dbos4j_dump.message ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME dbos4j_dump.message_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: outcome; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.outcome (
    id bigint NOT NULL,
    created_at bigint NOT NULL,
    finished_at bigint NOT NULL,
    started_at bigint,
    version_id integer,
    status text NOT NULL,
    value text,
    failed_position integer
);


--
-- Name: output; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.output (
    id bigint NOT NULL,
    subject text NOT NULL,
    number bigint NOT NULL,
    "position" integer NOT NULL,
    value text
);


--
-- Name: queue; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.queue (
    id integer NOT NULL,
    app text NOT NULL,
    name text NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    declared text,
    override text
);


--
-- Name: queue_id_seq; Type: SEQUENCE; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE dbos4j_dump.queue ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME dbos4j_dump.queue_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: schedule; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.schedule (
    app text NOT NULL,
    name text NOT NULL,
    cron text NOT NULL,
    zone text NOT NULL,
    queue_id integer NOT NULL,
    type_id integer NOT NULL,
    with_tick boolean NOT NULL,
    arguments text NOT NULL,
    missed text NOT NULL,
    overlap text NOT NULL,
    declared boolean NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    done_until bigint NOT NULL,
    last_workflow bigint
);


--
-- Name: step; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.step (
    id bigint NOT NULL,
    "position" integer NOT NULL,
    attempt integer NOT NULL,
    started_at bigint NOT NULL,
    finished_at bigint NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    mark text NOT NULL,
    value text,
    wake_at bigint
);


--
-- Name: task; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.task (
    id bigint NOT NULL,
    seq bigint NOT NULL,
    created_at bigint NOT NULL,
    queue_id integer NOT NULL,
    type_id integer NOT NULL,
    priority integer NOT NULL,
    state text NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    owner bigint,
    claim bigint,
    started_at bigint,
    version_id integer,
    wake_at bigint,
    timeout bigint,
    stop text,
    place bigint,
    borrows boolean,
    awaits bigint,
    borrower bigint,
    has_history boolean,
    may_undo boolean,
    crashes integer,
    progress bigint,
    dedup_key text,
    debounce_until bigint,
    halt_reason text
)
WITH (fillfactor='40', autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='2000', autovacuum_vacuum_cost_delay='0', vacuum_index_cleanup='on', vacuum_truncate='false');


--
-- Name: turn; Type: SEQUENCE; Schema: dbos4j_dump; Owner: -
--

CREATE SEQUENCE dbos4j_dump.turn
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: version; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.version (
    id integer NOT NULL,
    app text NOT NULL,
    name text NOT NULL,
    retired boolean DEFAULT false NOT NULL,
    created_at bigint DEFAULT ((date_part('epoch'::text, now()) * (1000000)::double precision))::bigint NOT NULL
);


--
-- Name: version_id_seq; Type: SEQUENCE; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE dbos4j_dump.version ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME dbos4j_dump.version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: waiter; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.waiter (
    target bigint NOT NULL,
    subject text NOT NULL,
    task bigint NOT NULL
);


--
-- Name: workflow_type; Type: TABLE; Schema: dbos4j_dump; Owner: -
--

CREATE TABLE dbos4j_dump.workflow_type (
    id integer NOT NULL,
    name text NOT NULL
);


--
-- Name: workflow_type_id_seq; Type: SEQUENCE; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE dbos4j_dump.workflow_type ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME dbos4j_dump.workflow_type_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Data for Name: admission; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--



--
-- Data for Name: attribute; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.attribute (id, created_at, name, value) VALUES (1, 1799054817502797, 'customer', 'c1');


--
-- Data for Name: dbos4j_migration; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.dbos4j_migration (version, oldest_reader, applied_at) VALUES (1, 1, '2027-01-04 09:26:57.257757+00');


--
-- Data for Name: lease; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.lease (id, app, version_id, executor_id, process, queue_ids, type_ids, duration, started_at, renewed_at, backend_pid, min_claim) VALUES (1949002701899068990, 'kept', 1, 'local', 'pid 31373', '{1,2,3}', '{1,2,3,4,5,6,7,8,9,10}', '00:00:01', '2027-01-04 09:26:57.43485+00', '2027-01-04 09:26:58.972908+00', 31415, 0);


--
-- Data for Name: message; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.message (id, topic, state, number, sent_at, once, value) OVERRIDING SYSTEM VALUE VALUES (12, 'payment', 'WAITING', 1, 1799054819105257, '12 01a2e005-ff1f-7000-93f1-2731464ee49c', '{"@type":"Card","amount":12.50,"expiry":"2030-01-31","note":"é"}');


--
-- Data for Name: outcome; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.outcome (id, created_at, finished_at, started_at, version_id, status, value, failed_position) VALUES (1, 1799054817502797, 1799054817514299, 1799054817503944, 1, 'SUCCESS', '{"@type":"Card","amount":12.50,"expiry":"2030-01-31","note":"é"}', NULL);
INSERT INTO dbos4j_dump.outcome (id, created_at, finished_at, started_at, version_id, status, value, failed_position) VALUES (2, 1799054817523358, 1799054817551726, 1799054817523358, 1, 'ERROR', '{"type":"java.io.IOException","message":"declined","stack":["org.dbos4j.tests.format.Kept.failing(Kept.java:115)","org.dbos4j.internal.intercept.DurableMethod.invokeOriginal(DurableMethod.java:71)","org.dbos4j.internal.intercept.Registry.lambda$define$3(Registry.java:145)","org.dbos4j.internal.execution.Lifecycle.lambda$outcome$0(Lifecycle.java:100)","org.dbos4j.internal.execution.Run.callCode(Run.java:104)","org.dbos4j.internal.execution.Lifecycle.outcome(Lifecycle.java:98)","org.dbos4j.internal.execution.Lifecycle.observedEnding(Lifecycle.java:74)","org.dbos4j.internal.execution.Scope.enter(Scope.java:63)","org.dbos4j.internal.execution.Lifecycle.run(Lifecycle.java:52)","org.dbos4j.internal.execution.Workers.work(Workers.java:121)","java.lang.Thread.run(Thread.java:840)"]}', NULL);
INSERT INTO dbos4j_dump.outcome (id, created_at, finished_at, started_at, version_id, status, value, failed_position) VALUES (15, 1799054817648975, 1799054817655470, NULL, NULL, 'CANCELLED', NULL, NULL);
INSERT INTO dbos4j_dump.outcome (id, created_at, finished_at, started_at, version_id, status, value, failed_position) VALUES (8, 1799054817564765, 1799054817679120, 1799054817564765, 1, 'TIMED_OUT', NULL, NULL);


--
-- Data for Name: output; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.output (id, subject, number, "position", value) VALUES (8, 'event state', 0, 0, '"waiting"');
INSERT INTO dbos4j_dump.output (id, subject, number, "position", value) VALUES (8, 'stream log', 0, 1, '"before"');
INSERT INTO dbos4j_dump.output (id, subject, number, "position", value) VALUES (12, 'event state', 0, 0, '"waiting"');
INSERT INTO dbos4j_dump.output (id, subject, number, "position", value) VALUES (12, 'stream log', 0, 1, '"before"');


--
-- Data for Name: queue; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.queue (id, app, name, revision, paused, declared, override) OVERRIDING SYSTEM VALUE VALUES (1, 'kept', '', 0, false, NULL, NULL);
INSERT INTO dbos4j_dump.queue (id, app, name, revision, paused, declared, override) OVERRIDING SYSTEM VALUE VALUES (2, 'kept', 'limited', 1, false, '{"concurrency":1,"workerConcurrency":null,"rate":null,"keyConcurrency":null,"keyRate":null}', NULL);
INSERT INTO dbos4j_dump.queue (id, app, name, revision, paused, declared, override) OVERRIDING SYSTEM VALUE VALUES (3, 'kept', 'paused', 3, true, '{"concurrency":null,"workerConcurrency":null,"rate":null,"keyConcurrency":1,"keyRate":null}', '{"concurrency":null,"workerConcurrency":null,"rate":{"count":100,"period":"PT1S"},"keyConcurrency":1,"keyRate":null}');


--
-- Data for Name: schedule; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.schedule (app, name, cron, zone, queue_id, type_id, with_tick, arguments, missed, overlap, declared, paused, done_until, last_workflow) VALUES ('kept', 'yearly', '0 0 1 1 *', 'Europe/Paris', 1, 9, true, '[]', 'RUN_LATEST', 'ALLOW', false, false, 1799054817683854, NULL);


--
-- Data for Name: step; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (3, 0, 1, 1799054817533660, 1799054817534571, 'step', 'pay', 'SUCCESS', '{"@type":"Card","amount":12.50,"expiry":"2030-01-31","note":"é"}', NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (4, 0, 1, 1799054817535215, 1799054817535413, 'step', 'pay', 'SUCCESS', '{"@type":"Card","amount":12.50,"expiry":"2030-01-31","note":"é"}', NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (4, 1, 1, 1799054817551294, 1799054817551628, 'sleep', 'sleep', 'WAITING', NULL, 1799054827551618);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (5, 0, 1, 1799054817551679, 1799054817551989, 'step', 'pay', 'SUCCESS', '{"@type":"Card","amount":12.50,"expiry":"2030-01-31","note":"é"}', NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (6, -2000, 1, 1799054817554026, 1799054817554034, 'undo', 'undo', 'WAITING', '0', NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (5, 1, 1, 1799054817559093, 1799054817560297, 'step', 'failAtFirst', 'RETRY', '{"type":"java.io.IOException","message":"not yet","stack":["org.dbos4j.tests.format.Kept.failAtFirst(Kept.java:69)","org.dbos4j.internal.intercept.DurableMethod.invokeOriginal(DurableMethod.java:71)","org.dbos4j.internal.intercept.Registry.lambda$intercept$4(Registry.java:157)","org.dbos4j.internal.intercept.Registry.lambda$new$0(Registry.java:35)","org.dbos4j.internal.intercept.Registry.lambda$intercept$5(Registry.java:158)","org.dbos4j.internal.execution.Scope.enter(Scope.java:63)","org.dbos4j.internal.execution.Steps.lambda$attempt$1(Steps.java:91)","org.dbos4j.internal.execution.Steps.attempt(Steps.java:97)","org.dbos4j.internal.execution.Steps.result(Steps.java:69)","org.dbos4j.internal.execution.Steps.run(Steps.java:55)","org.dbos4j.internal.intercept.Registry.intercept(Registry.java:158)","org.dbos4j.internal.intercept.Registry.lambda$add$1(Registry.java:98)","org.dbos4j.internal.intercept.DurableClass.lambda$handlers$0(DurableClass.java:139)","org.dbos4j.tests.format.Kept$DBOS.failAtFirst(:-1)","org.dbos4j.tests.format.Kept.retrying(Kept.java:95)","org.dbos4j.internal.intercept.DurableMethod.invokeOriginal(DurableMethod.java:71)","org.dbos4j.internal.intercept.Registry.lambda$define$3(Registry.java:145)","org.dbos4j.internal.execution.Lifecycle.lambda$outcome$0(Lifecycle.java:100)","org.dbos4j.internal.execution.Run.callCode(Run.java:104)","org.dbos4j.internal.execution.Lifecycle.outcome(Lifecycle.java:98)","org.dbos4j.internal.execution.Lifecycle.observedEnding(Lifecycle.java:74)","org.dbos4j.internal.execution.Scope.enter(Scope.java:63)","org.dbos4j.internal.execution.Lifecycle.run(Lifecycle.java:52)","org.dbos4j.internal.execution.Workers.work(Workers.java:121)","java.lang.Thread.run(Thread.java:840)"]}', 1799054827560242);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (6, -1999, 1, 1799054817560657, 1799054817560807, 'step', 'pay', 'SUCCESS', '{"@type":"Card","amount":12.50,"expiry":"2030-01-31","note":"é"}', NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (7, 0, 1, 1799054817560436, 1799054817560869, 'step', 'pay', 'SUCCESS', '{"@type":"Card","amount":12.50,"expiry":"2030-01-31","note":"é"}', NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (6, -2000, 2, 1799054817554026, 1799054817569476, 'undo', 'undo', 'SUCCESS', NULL, NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (7, 1, 1, 1799054817568551, 1799054817568561, 'sleep', 'sleep', 'WAITING', NULL, 1799054819068557);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (8, 0, 1, 1799054817569105, 1799054817569435, 'set_event', 'state', 'SUCCESS', NULL, NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (6, -1000, 1, 1799054817588110, 1799054817588116, 'undo', 'undo', 'WAITING', '0', NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (8, 1, 1, 1799054817588225, 1799054817588235, 'stream', 'log', 'SUCCESS', NULL, NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (8, 2, 1, 1799054817594847, 1799054817606526, 'recv', 'go', 'WAITING', NULL, 10439054817594996);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (12, 0, 1, 1799054817633662, 1799054817633676, 'set_event', 'state', 'SUCCESS', NULL, NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (12, 1, 1, 1799054817637613, 1799054817637623, 'stream', 'log', 'SUCCESS', NULL, NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (12, 2, 1, 1799054817648812, 1799054817649592, 'recv', 'go', 'WAITING', NULL, 10439054817648819);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (8, 2, 0, 1799054817672974, 1799054817672974, 'stop', 'stop', 'TIMED_OUT', NULL, NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (9, 0, 1, 1799054817583710, 1799054817603977, 'start', 'Kept.receiving', 'SUCCESS', '[{"number":12,"id":"lending-0"}]', NULL);
INSERT INTO dbos4j_dump.step (id, "position", attempt, started_at, finished_at, kind, name, mark, value, wake_at) VALUES (9, 1, 1, 1799054817615018, 1799054817618902, 'result', 'lending-0', 'WAITING', NULL, NULL);


--
-- Data for Name: task; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.task (id, seq, created_at, queue_id, type_id, priority, state, key, owner, claim, started_at, version_id, wake_at, timeout, stop, place, borrows, awaits, borrower, has_history, may_undo, crashes, progress, dedup_key, debounce_until, halt_reason) VALUES (3, 3, 1799054817526689, 1, 1, 0, 'started', '', 1949002701899068990, 2504614031968270726, 1799054817526689, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.task (id, seq, created_at, queue_id, type_id, priority, state, key, owner, claim, started_at, version_id, wake_at, timeout, stop, place, borrows, awaits, borrower, has_history, may_undo, crashes, progress, dedup_key, debounce_until, halt_reason) VALUES (6, 6, 1799054817551412, 1, 10, 0, 'started', '', 1949002701899068990, 2504614031968270729, 1799054817551412, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.task (id, seq, created_at, queue_id, type_id, priority, state, key, owner, claim, started_at, version_id, wake_at, timeout, stop, place, borrows, awaits, borrower, has_history, may_undo, crashes, progress, dedup_key, debounce_until, halt_reason) VALUES (4, 4, 1799054817533755, 1, 8, 0, 'started', '', NULL, NULL, 1799054817533755, 1, 1799054827551618, NULL, NULL, NULL, NULL, NULL, NULL, true, false, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.task (id, seq, created_at, queue_id, type_id, priority, state, key, owner, claim, started_at, version_id, wake_at, timeout, stop, place, borrows, awaits, borrower, has_history, may_undo, crashes, progress, dedup_key, debounce_until, halt_reason) VALUES (5, 5, 1799054817540476, 1, 7, 0, 'started', '', NULL, NULL, 1799054817540476, 1, 1799054827560242, NULL, NULL, NULL, NULL, NULL, NULL, true, false, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.task (id, seq, created_at, queue_id, type_id, priority, state, key, owner, claim, started_at, version_id, wake_at, timeout, stop, place, borrows, awaits, borrower, has_history, may_undo, crashes, progress, dedup_key, debounce_until, halt_reason) VALUES (11, 11, 1799054817587209, 2, 2, 0, 'queued', '', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.task (id, seq, created_at, queue_id, type_id, priority, state, key, owner, claim, started_at, version_id, wake_at, timeout, stop, place, borrows, awaits, borrower, has_history, may_undo, crashes, progress, dedup_key, debounce_until, halt_reason) VALUES (13, 13, 1799054817627575, 3, 2, 0, 'queued', 'k', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, ' d', NULL, NULL);
INSERT INTO dbos4j_dump.task (id, seq, created_at, queue_id, type_id, priority, state, key, owner, claim, started_at, version_id, wake_at, timeout, stop, place, borrows, awaits, borrower, has_history, may_undo, crashes, progress, dedup_key, debounce_until, halt_reason) VALUES (14, 14, 1799054817638131, 3, 2, 0, 'delayed', '', NULL, NULL, NULL, NULL, 1799054827638131, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.task (id, seq, created_at, queue_id, type_id, priority, state, key, owner, claim, started_at, version_id, wake_at, timeout, stop, place, borrows, awaits, borrower, has_history, may_undo, crashes, progress, dedup_key, debounce_until, halt_reason) VALUES (9, 9, 1799054817574107, 2, 5, 0, 'started', '', NULL, NULL, 1799054817574816, 1, 9223372036854775807, NULL, NULL, 10, NULL, 12, 12, true, false, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.task (id, seq, created_at, queue_id, type_id, priority, state, key, owner, claim, started_at, version_id, wake_at, timeout, stop, place, borrows, awaits, borrower, has_history, may_undo, crashes, progress, dedup_key, debounce_until, halt_reason) VALUES (12, 12, 1799054817595552, 2, 6, 0, 'started', '', NULL, NULL, 1799054817631580, 1, 10439054817648819, NULL, NULL, 10, true, NULL, NULL, true, false, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.task (id, seq, created_at, queue_id, type_id, priority, state, key, owner, claim, started_at, version_id, wake_at, timeout, stop, place, borrows, awaits, borrower, has_history, may_undo, crashes, progress, dedup_key, debounce_until, halt_reason) VALUES (7, 7, 1799054817559372, 1, 4, 0, 'halted', '', NULL, NULL, 1799054817559372, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, true, true, NULL, NULL, NULL, NULL, 'The code no longer matches the history: call 0 was step ''pay'', and is now value ''now''.');


--
-- Data for Name: version; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.version (id, app, name, retired, created_at) OVERRIDING SYSTEM VALUE VALUES (1, 'kept', '1', false, 1799054817426294);


--
-- Data for Name: waiter; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.waiter (target, subject, task) VALUES (12, 'end', 9);
INSERT INTO dbos4j_dump.waiter (target, subject, task) VALUES (12, 'message go', 12);


--
-- Data for Name: workflow; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (1, 1799054817502797, 1, 2, 0, 0, 'succeeded', '[{"@type":"Card","amount":12.50,"expiry":"2030-01-31","note":"é"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (2, 1799054817523358, 1, 3, 0, 0, 'failed', '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (3, 1799054817526689, 1, 1, 0, 0, 'crashed', '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (4, 1799054817533755, 1, 8, 0, 0, 'sleeping', '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (5, 1799054817540476, 1, 7, 0, 0, 'retrying', '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (6, 1799054817551412, 1, 10, 0, 0, 'undoing', '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (7, 1799054817559372, 1, 4, 0, 0, 'halted', '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (8, 1799054817564765, 1, 6, 0, 0, 'timed-out', '[]', NULL, 100000, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (9, 1799054817574107, 2, 5, 0, 0, 'lending', '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (11, 1799054817587209, 2, 2, 0, 0, 'blocked', '[{"@type":"Card","amount":12.50,"expiry":"2030-01-31","note":"é"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (12, 1799054817595552, 2, 6, 0, 0, 'lending-0', '[]', NULL, NULL, 9, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (13, 1799054817627575, 3, 2, 0, 0, 'keyed', '[{"@type":"Card","amount":12.50,"expiry":"2030-01-31","note":"é"}]', 'k', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (14, 1799054817638131, 3, 2, 0, 0, 'delayed', '[{"@type":"Card","amount":12.50,"expiry":"2030-01-31","note":"é"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos4j_dump.workflow (id, created_at, queue_id, type_id, priority, generation, workflow_id, arguments, key, timeout, parent_id, parent_generation, detached, forked_from, trace) VALUES (15, 1799054817648975, 3, 2, 0, 0, 'cancelled', '[{"@type":"Card","amount":12.50,"expiry":"2030-01-31","note":"é"}]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);


--
-- Data for Name: workflow_type; Type: TABLE DATA; Schema: dbos4j_dump; Owner: -
--

INSERT INTO dbos4j_dump.workflow_type (id, name) OVERRIDING SYSTEM VALUE VALUES (1, 'Kept.crashed');
INSERT INTO dbos4j_dump.workflow_type (id, name) OVERRIDING SYSTEM VALUE VALUES (2, 'Kept.echo');
INSERT INTO dbos4j_dump.workflow_type (id, name) OVERRIDING SYSTEM VALUE VALUES (3, 'Kept.failing');
INSERT INTO dbos4j_dump.workflow_type (id, name) OVERRIDING SYSTEM VALUE VALUES (4, 'Kept.halting');
INSERT INTO dbos4j_dump.workflow_type (id, name) OVERRIDING SYSTEM VALUE VALUES (5, 'Kept.lending');
INSERT INTO dbos4j_dump.workflow_type (id, name) OVERRIDING SYSTEM VALUE VALUES (6, 'Kept.receiving');
INSERT INTO dbos4j_dump.workflow_type (id, name) OVERRIDING SYSTEM VALUE VALUES (7, 'Kept.retrying');
INSERT INTO dbos4j_dump.workflow_type (id, name) OVERRIDING SYSTEM VALUE VALUES (8, 'Kept.sleeping');
INSERT INTO dbos4j_dump.workflow_type (id, name) OVERRIDING SYSTEM VALUE VALUES (9, 'Kept.tick');
INSERT INTO dbos4j_dump.workflow_type (id, name) OVERRIDING SYSTEM VALUE VALUES (10, 'Kept.undoing');


--
-- Name: message_number_seq; Type: SEQUENCE SET; Schema: dbos4j_dump; Owner: -
--

SELECT pg_catalog.setval('dbos4j_dump.message_number_seq', 1, true);


--
-- Name: queue_id_seq; Type: SEQUENCE SET; Schema: dbos4j_dump; Owner: -
--

SELECT pg_catalog.setval('dbos4j_dump.queue_id_seq', 3, true);


--
-- Name: turn; Type: SEQUENCE SET; Schema: dbos4j_dump; Owner: -
--

SELECT pg_catalog.setval('dbos4j_dump.turn', 15, true);


--
-- Name: version_id_seq; Type: SEQUENCE SET; Schema: dbos4j_dump; Owner: -
--

SELECT pg_catalog.setval('dbos4j_dump.version_id_seq', 1, true);


--
-- Name: workflow_type_id_seq; Type: SEQUENCE SET; Schema: dbos4j_dump; Owner: -
--

SELECT pg_catalog.setval('dbos4j_dump.workflow_type_id_seq', 10, true);


--
-- Name: attribute attribute_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.attribute
    ADD CONSTRAINT attribute_pkey PRIMARY KEY (id, name);


--
-- Name: dbos4j_migration dbos4j_migration_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.dbos4j_migration
    ADD CONSTRAINT dbos4j_migration_pkey PRIMARY KEY (version);


--
-- Name: lease lease_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.lease
    ADD CONSTRAINT lease_pkey PRIMARY KEY (id);


--
-- Name: message message_once_key; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.message
    ADD CONSTRAINT message_once_key UNIQUE (once);


--
-- Name: message message_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.message
    ADD CONSTRAINT message_pkey PRIMARY KEY (id, topic, state, number);


--
-- Name: outcome outcome_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.outcome
    ADD CONSTRAINT outcome_pkey PRIMARY KEY (id);


--
-- Name: output output_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.output
    ADD CONSTRAINT output_pkey PRIMARY KEY (id, subject, number);


--
-- Name: queue queue_app_name_key; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.queue
    ADD CONSTRAINT queue_app_name_key UNIQUE (app, name);


--
-- Name: queue queue_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (id);


--
-- Name: schedule schedule_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (app, name);


--
-- Name: step step_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.step
    ADD CONSTRAINT step_pkey PRIMARY KEY (id, "position", attempt);


--
-- Name: task task_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.task
    ADD CONSTRAINT task_pkey PRIMARY KEY (id);


--
-- Name: version version_app_name_key; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.version
    ADD CONSTRAINT version_app_name_key UNIQUE (app, name);


--
-- Name: version version_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.version
    ADD CONSTRAINT version_pkey PRIMARY KEY (id);


--
-- Name: waiter waiter_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.waiter
    ADD CONSTRAINT waiter_pkey PRIMARY KEY (target, subject, task);


--
-- Name: workflow workflow_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.workflow
    ADD CONSTRAINT workflow_pkey PRIMARY KEY (id);


--
-- Name: workflow_type workflow_type_name_key; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.workflow_type
    ADD CONSTRAINT workflow_type_name_key UNIQUE (name);


--
-- Name: workflow_type workflow_type_pkey; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.workflow_type
    ADD CONSTRAINT workflow_type_pkey PRIMARY KEY (id);


--
-- Name: workflow workflow_workflow_id_key; Type: CONSTRAINT; Schema: dbos4j_dump; Owner: -
--

ALTER TABLE ONLY dbos4j_dump.workflow
    ADD CONSTRAINT workflow_workflow_id_key UNIQUE (workflow_id);


--
-- Name: admission_window; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX admission_window ON dbos4j_dump.admission USING btree (queue_id, key, expires_at);


--
-- Name: attribute_listing; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX attribute_listing ON dbos4j_dump.attribute USING btree (name, value, created_at);


--
-- Name: message_taken; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX message_taken ON dbos4j_dump.message USING btree (id, sent_at) WHERE (state <> 'WAITING'::text);


--
-- Name: outcome_trouble; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX outcome_trouble ON dbos4j_dump.outcome USING btree (status, created_at) WHERE (status <> 'SUCCESS'::text);


--
-- Name: outcome_version; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX outcome_version ON dbos4j_dump.outcome USING btree (version_id, created_at);


--
-- Name: task_dedup; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE UNIQUE INDEX task_dedup ON dbos4j_dump.task USING btree (dedup_key, queue_id) WHERE (dedup_key IS NOT NULL);


--
-- Name: task_delayed; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX task_delayed ON dbos4j_dump.task USING btree (queue_id, wake_at) WHERE (state = 'delayed'::text);


--
-- Name: task_lender; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX task_lender ON dbos4j_dump.task USING btree (queue_id) WHERE ((awaits + place) IS NOT NULL);


--
-- Name: task_line; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX task_line ON dbos4j_dump.task USING btree (queue_id, key, priority, seq) WHERE (state = 'queued'::text);


--
-- Name: task_place; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX task_place ON dbos4j_dump.task USING btree (queue_id, key, place) WHERE (place IS NOT NULL);


--
-- Name: task_suspect; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX task_suspect ON dbos4j_dump.task USING btree (queue_id) WHERE (crashes >= 2);


--
-- Name: task_unloaded; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX task_unloaded ON dbos4j_dump.task USING btree (version_id, queue_id, wake_at, seq) WHERE ((state = 'started'::text) AND (wake_at IS NOT NULL));


--
-- Name: workflow_children; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX workflow_children ON dbos4j_dump.workflow USING btree (parent_id, created_at) WHERE (parent_id IS NOT NULL);


--
-- Name: workflow_listing; Type: INDEX; Schema: dbos4j_dump; Owner: -
--

CREATE INDEX workflow_listing ON dbos4j_dump.workflow USING btree (queue_id, type_id, created_at);


--
-- PostgreSQL database dump complete
--

\unrestrict HfmvVE4LJeFnUwA6WlrWxGeXccDeu6C6cDXlCCOy9QHmaqg0BiebeaIHFfPA77I

