-- Rejects child workflows and pauses new schedules during a replay check. The engine retries most
-- SQL errors, but a data_exception halts the workflow. The sequence records the rejection despite
-- the rollback.
CREATE SEQUENCE replay_child_starts;
CREATE FUNCTION guard_replay() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_TABLE_NAME = 'workflow' THEN
    PERFORM nextval(quote_ident(TG_TABLE_SCHEMA) || '.replay_child_starts');
    RAISE data_exception USING MESSAGE = 'A replay check cannot start a child workflow';
  END IF;
  NEW.paused := true;
  RETURN NEW;
END
$$;
CREATE TRIGGER guard_replay BEFORE INSERT ON workflow
  FOR EACH ROW WHEN (NEW.parent_id IS NOT NULL) EXECUTE FUNCTION guard_replay();
CREATE TRIGGER guard_replay BEFORE INSERT ON schedule
  FOR EACH ROW EXECUTE FUNCTION guard_replay()
