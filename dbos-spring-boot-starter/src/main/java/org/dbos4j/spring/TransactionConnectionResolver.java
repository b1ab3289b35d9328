package org.dbos4j.spring;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/// Resolves the connection of the calling thread's Spring transaction on the system database.
final class TransactionConnectionResolver {
  private final DatabaseInspector databases;

  TransactionConnectionResolver(DatabaseInspector databases) {
    this.databases = databases;
  }

  /// Removes a transaction-aware proxy. DBOS commits on its connections, so it must never receive
  /// the caller's.
  static DataSource unwrapDataSource(DataSource dataSource) {
    return dataSource instanceof TransactionAwareDataSourceProxy proxy
            && proxy.getTargetDataSource() != null
        ? proxy.getTargetDataSource()
        : dataSource;
  }

  /// Returns null if there is no transaction, and throws if there is one that cannot be joined.
  @Nullable Connection resolveConnection() {
    // Synchronization ends first: an after-commit event listener sees an "active" transaction.
    if (!TransactionSynchronizationManager.isActualTransactionActive()
        || !TransactionSynchronizationManager.isSynchronizationActive()) {
      return null;
    }
    try {
      Connection connection = findSystemConnection();
      if (connection.getAutoCommit()) {
        return null;
      }
      TransactionSynchronizationManager.registerSynchronization(
          new AfterCommitSynchronization(connection));
      return connection;
    } catch (SQLException e) {
      throw new DBOSException("Cannot join the current transaction: " + e.getMessage(), e);
    }
  }

  private Connection findSystemConnection() throws SQLException {
    for (var resource : TransactionSynchronizationManager.getResourceMap().entrySet()) {
      if (resource.getValue() instanceof ConnectionHolder holder
          && databases.inspect(resource.getKey(), holder.getConnection()).isSystemDatabase()) {
        return holder.getConnection();
      }
    }
    throw new DBOSException(
        "The current transaction has no connection to the DBOS system database, so this"
            + " call cannot commit or roll back with it. Make the call outside the transaction,"
            + " use one database for both, or set dbos.join-transactions=false to commit such"
            + " calls immediately.");
  }

  /// Commits the writes of an `afterCommit` callback. There the transaction still appears active,
  /// but Spring does not commit it again.
  private static final class AfterCommitSynchronization implements TransactionSynchronization {
    private final Connection connection;
    private boolean joinedBeforeCompletion;

    AfterCommitSynchronization(Connection connection) {
      this.connection = connection;
    }

    @Override
    public void beforeCompletion() {
      joinedBeforeCompletion = true;
    }

    @Override
    public void afterCompletion(int status) {
      if (!joinedBeforeCompletion && status == STATUS_COMMITTED) {
        try {
          connection.commit();
        } catch (SQLException e) {
          throw new DBOSException(
              "Cannot commit the writes of an afterCommit callback; they may be lost.", e);
        }
      }
    }
  }
}
