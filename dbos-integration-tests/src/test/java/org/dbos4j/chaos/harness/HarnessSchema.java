package org.dbos4j.chaos.harness;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.dbos4j.chaos.support.PostgresCluster;

/// The tables and triggers that the harness adds to a migrated database.
final class HarnessSchema {
  private static final String APPLICATION_TABLES =
      """
      CREATE TABLE account AS
        SELECT id, 0::bigint AS balance FROM generate_series(0, %s - 1) id;
      ALTER TABLE account ADD PRIMARY KEY (id);
      CREATE TABLE posting (transfer text, account int, amount bigint);
      CREATE INDEX ON posting (transfer);
      CREATE TABLE caller_row (workflow_id text PRIMARY KEY);
      """
          .formatted(ClientWorkload.ACCOUNT_COUNT);

  private static final String LEASE_END_TRIGGER =
      """
      CREATE TABLE ended_lease (process text, at bigint, expired boolean, released boolean);
      CREATE FUNCTION record_lease_end() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO public.ended_lease VALUES (
          OLD.process, extract(epoch FROM clock_timestamp()) * 1000000,
          clock_timestamp() - OLD.renewed_at > OLD.duration,
          OLD.process = 'pid ' || current_setting('application_name'));
        RETURN NULL;
      END $$;
      CREATE TRIGGER ended AFTER DELETE ON dbos.lease FOR EACH ROW EXECUTE FUNCTION record_lease_end();
      """;

  /// Records only the client's moves. A worker's `application_name` is its process ID.
  private static final String VERSION_MOVE_TRIGGER =
      """
      CREATE TABLE moved (workflow_id text, at bigint, version text);
      CREATE FUNCTION record_move() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO public.moved VALUES (
          (SELECT workflow_id FROM dbos.workflow WHERE id = NEW.id),
          extract(epoch FROM clock_timestamp()) * 1000000,
          (SELECT name FROM dbos.version WHERE id = NEW.version_id));
        RETURN NULL;
      END $$;
      CREATE TRIGGER moved AFTER UPDATE OF version_id ON dbos.task FOR EACH ROW
        WHEN (OLD.version_id <> NEW.version_id AND current_setting('application_name') = 'dbos4j')
        EXECUTE FUNCTION record_move();
      """;

  /// Backdates the outcome of each `-expired` child by a day, so that a purge deletes it and keeps
  /// all other workflows for the checker.
  private static final String BACKDATE_TRIGGER =
      """
      CREATE FUNCTION backdate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF (SELECT workflow_id FROM dbos.workflow WHERE id = NEW.id) LIKE '%%%s' THEN
          NEW.created_at := NEW.created_at - 86400000000;
          NEW.finished_at := NEW.finished_at - 86400000000;
        END IF;
        RETURN NEW;
      END $$;
      CREATE TRIGGER backdated BEFORE INSERT ON dbos.outcome FOR EACH ROW
        EXECUTE FUNCTION backdate();
      """
          .formatted(BankWorkflows.EXPIRED_SUFFIX);

  private HarnessSchema() {}

  static void create(PostgresCluster cluster) throws SQLException {
    cluster.query(APPLICATION_TABLES + LEASE_END_TRIGGER + VERSION_MOVE_TRIGGER + BACKDATE_TRIGGER);
  }

  static void createSecondDatabase(PostgresCluster cluster) throws SQLException {
    cluster.query("CREATE DATABASE second_database");
    PostgresCluster.queryRows(
        toSecondDatabaseUrl(cluster.url()),
        "CREATE TABLE credit (transfer text, amount bigint, started_at bigint)");
  }

  static void execute(Connection connection, String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      statement.execute();
    }
  }

  /// Returns the URL of the second database, on the same host and port as `url`.
  static String toSecondDatabaseUrl(String url) {
    return url.replace("/postgres?", "/second_database?");
  }
}
