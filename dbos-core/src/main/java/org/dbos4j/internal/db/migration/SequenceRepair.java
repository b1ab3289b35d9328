package org.dbos4j.internal.db.migration;

import org.dbos4j.DatabaseException;
import org.dbos4j.SchemaException;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.SqlFile;
import org.dbos4j.internal.jdbc.StatementBatch;

/// Advances the sequences of a schema whose rows were copied without them, as logical replication
/// does.
public final class SequenceRepair {
  private static final SqlFile SQL = SqlFile.load(SequenceRepair.class);

  private SequenceRepair() {}

  public static void repairIfBehind(Database database) {
    if (database.findFirst(SQL.bind("check"), _ -> true).isEmpty()) {
      return;
    }
    try {
      database.execute(StatementBatch.of(SQL.bind("lock"), SQL.bind("repair")).withCustomPlans());
    } catch (DatabaseException e) {
      throw new SchemaException(
          "The sequences of the schema "
              + database.getSchema().getIdentifier()
              + " are behind its rows. Call DBOS.migrate(config) as the schema's owner. "
              + e.getMessage());
    }
  }
}
