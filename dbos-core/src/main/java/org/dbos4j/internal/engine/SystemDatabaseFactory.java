package org.dbos4j.internal.engine;

import org.dbos4j.DatabaseSettings;
import org.dbos4j.internal.db.migration.Migrations;
import org.dbos4j.internal.db.migration.SequenceRepair;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Schema;
import org.dbos4j.internal.jdbc.connect.ConnectionFactory;

/// Opens the system database.
public final class SystemDatabaseFactory {
  private SystemDatabaseFactory() {}

  /// Connects to a database whose schema is ready for use.
  ///
  /// @param migrate whether to create and upgrade what is missing, instead of throwing
  public static Database open(DatabaseSettings settings, boolean migrate) {
    ConnectionFactory connections =
        ConnectionFactory.of(settings.databaseUrl(), settings.dataSource());
    connections.checkDatabase(migrate);
    Database database =
        new Database(
            connections,
            new Schema(settings.schema()),
            settings.maxConnections(),
            settings.pollingConcurrency().limit(settings.maxConnections()),
            settings.idleTransactionTimeout());
    try {
      if (migrate) {
        Migrations.apply(database);
      } else {
        Migrations.check(database);
      }
      SequenceRepair.repairIfBehind(database);
      return database;
    } catch (RuntimeException | Error e) {
      database.close();
      throw e;
    }
  }
}
