package org.dbos4j.internal.execution.operation;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.dbos4j.SqlCall;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.task.ExternalResultTable;
import org.dbos4j.internal.db.task.StepResultRepository;
import org.dbos4j.internal.db.write.AppendHistory;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
import org.dbos4j.internal.jdbc.UserTransaction;
import org.dbos4j.internal.jdbc.error.SqlErrorCategory;
import org.dbos4j.internal.model.CallResult;
import org.dbos4j.internal.model.CallStatus;
import org.dbos4j.internal.model.Checkpoint;
import org.dbos4j.internal.model.HistoryEntry;
import org.dbos4j.internal.model.HistoryGuard;
import org.dbos4j.internal.model.request.StepDefinition;
import org.dbos4j.internal.util.Backoff;
import org.dbos4j.internal.util.Micros;
import org.dbos4j.internal.util.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The body of a step whose SQL commits together with its result. On the system database that is
/// the checkpoint itself, and on another database it is a row that a repeat of the step finds.
final class TransactionalStep implements ThrowingCallable {
  private interface Commit {
    void commitWith(@Nullable String encodedResult) throws SQLException;
  }

  static final String READ_COMMITTED = "READ COMMITTED";
  private static final Logger log = LoggerFactory.getLogger(TransactionalStep.class);
  private static final String UNDEFINED_TABLE = "42P01";
  private static final String SERIALIZATION_FAILURE = "40001";
  private static final int MAX_CAUSES = 100;

  /// Code that loses its connection this often causes that itself, such as by idling past a
  /// timeout.
  private static final int MAX_LOST_CONNECTIONS = 10;

  private final Database database;
  private final ExternalResultPruner pruner;
  private final WorkflowContext context;
  private final StepDefinition step;
  private final String isolation;
  private final @Nullable DataSource external;
  private final SqlCall<?> code;
  private HistoryGuard guard = HistoryGuard.NONE;
  private boolean commitInDoubt;
  private final List<SQLException> lostConnections = new ArrayList<>(0);

  /// @param external null for the system database
  TransactionalStep(
      Database database,
      ExternalResultPruner pruner,
      WorkflowContext context,
      StepDefinition step,
      String isolation,
      @Nullable DataSource external,
      SqlCall<?> code) {
    this.database = database;
    this.pruner = pruner;
    this.context = context;
    this.step = step;
    this.isolation = isolation;
    this.external = external;
    this.code = code;
  }

  /// The methods below return the failures of user code, and throw the errors that call for a
  /// rerun.
  @Override
  public @Nullable Object call() throws Throwable {
    DurableCall call = requireNonNull(ExecutionScope.findStepAttempt()).call;
    boolean logged = false;
    for (Backoff backoff = new Backoff(); ; backoff.sleep()) {
      context.control().throwIfOwnershipLost();
      WorkflowContext.CodeResult result;
      try {
        result =
            external == null ? runOnSystemDatabase(call) : runOnExternalDatabase(external, call);
      } catch (SQLException e) {
        if (!logged && SqlErrorCategory.of(e) != SqlErrorCategory.CONTENTION) {
          log.warn("The transactional step '{}' will be retried: {}", step.name(), e.getMessage());
          logged = true;
        }
        if (!commitInDoubt) {
          context.control().awaitValidLease();
          context.journal().throwIfCancelled();
        }
        continue;
      }
      if (result.failure() != null) {
        throw result.failure();
      }
      if (external != null) {
        pruner.pruneIfDue(external);
      }
      return result.value();
    }
  }

  private WorkflowContext.CodeResult runOnSystemDatabase(DurableCall call) throws SQLException {
    // Read before the transaction takes its snapshot, which must contain the guarded entries. After
    // a
    // commit in doubt, the result that is found was checked against the earlier guard.
    if (!commitInDoubt) {
      guard = context.journal().getGuard();
    }
    WorkflowContext.CodeResult result =
        database.withUserConnection(session -> {
          Optional<CallResult> stored =
              commitInDoubt ? findStoredResult(session, call) : Optional.empty();
          commitInDoubt = false;
          if (stored.isPresent()) {
            call.addEntry(CallStatus.SUCCESS, stored.get().value());
            return decode(call, stored.get());
          }
          context.journal().throwIfCancelled();

          try (UserTransaction transaction =
              database.beginUserTransaction(session, isolation, /* external= */ false)) {
            return runCode(transaction, encoded -> commitCheckpoint(call, transaction, encoded));
          }
        });
    if (call.isCompleted()) {
      context.journal().onCheckpoint(guard, call.getLastEntry());
    }
    return result;
  }

  private Optional<CallResult> findStoredResult(Session session, DurableCall call)
      throws SQLException {
    try (var _ = database.beginUserTransaction(session, READ_COMMITTED, /* external= */ false)) {
      return StepResultRepository.findResult(session, context.task().rowId(), call.getPosition());
    }
  }

  private void commitCheckpoint(
      DurableCall call, UserTransaction transaction, @Nullable String encodedResult)
      throws SQLException {
    HistoryEntry entry = call.createEntry(CallStatus.SUCCESS, encodedResult, Micros.NEVER);
    Checkpoint checkpoint = new Checkpoint(context.task().token(), guard, List.of(entry), null);
    context
        .journal()
        .confirmClaim(AppendHistory.runInTransaction(transaction.getSession(), checkpoint));
    commitInDoubt = true;
    transaction.commit();
    call.adoptEntry(entry);
  }

  private WorkflowContext.CodeResult runOnExternalDatabase(DataSource source, DurableCall call)
      throws SQLException {
    String origin = context.control().retryOnDatabaseError(pruner::getOrigin);
    String key = call.getIdempotencyKey();
    var row =
        new ExternalResultTable.Row(
            key, context.task().rowId(), context.task().generation(), call.getPosition());
    try (Connection connection = connect(source)) {
      Session session = database.openSession(connection);
      try (UserTransaction transaction =
          database.beginUserTransaction(session, isolation, /* external= */ true)) {
        Optional<CallResult> stored = ExternalResultTable.reserve(session, origin, row);
        if (stored.isPresent()) {
          return decode(call, stored.get());
        }
        return runCode(
            transaction,
            encoded -> {
              ExternalResultTable.save(session, key, encoded);
              context.control().throwIfOwnershipLost();
              transaction.commit();
            });
      } catch (SQLException e) {
        if (!UNDEFINED_TABLE.equals(e.getSQLState())) {
          throw e;
        }
        try (UserTransaction transaction =
            database.beginUserTransaction(session, READ_COMMITTED, /* external= */ true)) {
          ExternalResultTable.create(session, database.getSchema());
          transaction.commit();
        }
        throw new SQLException(
            "The table transaction_result had to be created", SERIALIZATION_FAILURE, e);
      }
    }
  }

  /// A lazily started pool reports an outage by an unchecked exception.
  private static Connection connect(DataSource source) throws SQLException {
    try {
      return source.getConnection();
    } catch (RuntimeException e) {
      throw new SQLTransientConnectionException(
          "Its dataSource threw " + e.getClass().getName(), e);
    }
  }

  private WorkflowContext.CodeResult decode(DurableCall call, CallResult stored) {
    return new WorkflowContext.CodeResult(call.decode(stored.value(), step.resultType()), null);
  }

  /// Is called only when no earlier run has committed.
  private WorkflowContext.CodeResult runCode(UserTransaction transaction, Commit commit)
      throws SQLException {
    if (lostConnections.size() == MAX_LOST_CONNECTIONS) {
      SQLException last = lostConnections.getLast();
      lostConnections.clear();
      return new WorkflowContext.CodeResult(
          null,
          new SQLException(
              "The transactional step '"
                  + step.name()
                  + "' lost its connection "
                  + MAX_LOST_CONNECTIONS
                  + " times: "
                  + last.getMessage(),
              last.getSQLState(),
              last));
    }
    try {
      return runAndCommit(transaction, commit);
    } catch (SQLException e) {
      if (SqlErrorCategory.of(e) == SqlErrorCategory.OUTAGE) {
        lostConnections.add(e);
      }
      throw e;
    }
  }

  private WorkflowContext.CodeResult runAndCommit(UserTransaction transaction, Commit commit)
      throws SQLException {
    Codec.Value value;
    try {
      value = context.codec().roundTrip(transaction.call(code), step.resultType());
    } catch (Throwable e) {
      return classifyFailure(transaction, e);
    }
    try {
      commit.commitWith(value.text());
      return new WorkflowContext.CodeResult(value.value(), null);
    } catch (SQLException e) {
      if (SqlErrorCategory.ofUserTransaction(e).isTransient()) {
        throw e;
      }
      return classifyFailure(transaction, e);
    }
  }

  /// A failure belongs to user code unless Postgres requires a rerun or the connection is lost.
  private static WorkflowContext.CodeResult classifyFailure(
      UserTransaction transaction, Throwable failure) throws SQLException {
    boolean nonTransient = false;
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
      if (cause instanceof SQLException error) {
        if (SqlErrorCategory.requiresRerun(error)) {
          throw error;
        }
        nonTransient = !SqlErrorCategory.ofUserTransaction(error).isTransient();
      }
    }
    // The rollback throws if the connection is lost. It is skipped after a non-transient error, for
    // some of which HikariCP closes a healthy connection.
    if (!nonTransient) {
      transaction.rollBack();
    }
    return new WorkflowContext.CodeResult(null, failure);
  }
}
