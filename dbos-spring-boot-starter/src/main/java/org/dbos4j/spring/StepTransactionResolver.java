package org.dbos4j.spring;

import module java.base;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/// Finds the connection on which the calling thread's transaction can record a step's outcome.
final class StepTransactionResolver {
  sealed interface Resolution {}

  /// @param otherDatabase null for the system database
  record Supported(Connection connection, @Nullable DataSource otherDatabase)
      implements Resolution {}

  record Unsupported(String reason) implements Resolution {}

  private static final Logger log = LoggerFactory.getLogger(StepTransactionResolver.class);

  private final DatabaseInspector databases;
  private final Set<String> reportedSteps = ConcurrentHashMap.newKeySet();

  /// For each transaction manager's qualifier. Only startup uses it.
  private final Map<String, Optional<Resolution>> probes = new HashMap<>();

  StepTransactionResolver(DatabaseInspector databases) {
    this.databases = databases;
  }

  /// Logs a warning, once for each step, if the result is [Unsupported].
  Resolution resolve(String stepName) {
    Resolution resolution = resolve();
    reportIfUnsupported(stepName, resolution);
    return resolution;
  }

  /// Logs the same warning at startup. It runs one empty transaction for each manager.
  ///
  /// @param inTransaction runs its argument in a transaction of the manager
  void probe(String stepName, String qualifier, Consumer<Runnable> inTransaction) {
    probes
        .computeIfAbsent(
            qualifier,
            _ -> {
              List<Resolution> found = new ArrayList<>();
              try {
                inTransaction.accept(() -> found.add(resolve()));
              } catch (RuntimeException e) {
                log.debug("The transaction of {} will be checked when it runs", stepName, e);
              }
              return found.stream().findFirst();
            })
        .ifPresent(resolution -> reportIfUnsupported(stepName, resolution));
  }

  private void reportIfUnsupported(String stepName, Resolution resolution) {
    if (resolution instanceof Unsupported(String reason) && reportedSteps.add(stepName)) {
      log.warn(
          "The @Transactional step {} runs at least once, not exactly once, because {}.",
          stepName,
          reason);
    }
  }

  private Resolution resolve() {
    var bound =
        TransactionSynchronizationManager.getResourceMap().entrySet().stream()
            .filter(resource -> resource.getValue() instanceof ConnectionHolder)
            .toList();
    if (!TransactionSynchronizationManager.isSynchronizationActive()
        || bound.size() != 1
        || !(bound.getFirst().getKey() instanceof DataSource source)) {
      return new Unsupported("its transaction manager does not expose one JDBC transaction");
    }
    try {
      Connection connection = ((ConnectionHolder) bound.getFirst().getValue()).getConnection();
      DatabaseInspector.Target target = databases.inspect(source, connection);
      if (connection.getAutoCommit()) {
        return new Unsupported("its connection is in autocommit mode");
      } else if (connection.isReadOnly()) {
        return new Unsupported("its connection is read-only");
      } else if (!target.isPostgres()) {
        return new Unsupported("its database is not PostgreSQL");
      } else if (!target.canRecordSteps()) {
        return new Unsupported(
            target.isSystemDatabase()
                ? "its database role lacks the privileges of DBOS.grantScript"
                : "its database role can neither write nor create the table transaction_result");
      }
      return new Supported(connection, target.isSystemDatabase() ? null : source);
    } catch (SQLException e) {
      throw new DBOSException("Cannot inspect the step's transaction: " + e.getMessage(), e);
    }
  }
}
