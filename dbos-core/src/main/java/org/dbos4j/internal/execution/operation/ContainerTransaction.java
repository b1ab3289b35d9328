package org.dbos4j.internal.execution.operation;

import static java.util.Objects.requireNonNull;

import module java.base;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.dbos4j.DBOSException;
import org.dbos4j.StepTransaction;
import org.dbos4j.internal.db.task.ExternalResultTable;
import org.dbos4j.internal.db.task.StepResultRepository;
import org.dbos4j.internal.db.write.AppendHistory;
import org.dbos4j.internal.execution.replay.DurableCall;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.Session;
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

/// Records the outcome of one attempt in a transaction that a container begins and ends. It stores
/// what [TransactionalStep] stores: the checkpoint, or a row of `transaction_result`.
final class ContainerTransaction implements StepTransaction {
  /// For a step that another step calls.
  static final StepTransaction UNRECORDED =
      new StepTransaction() {
        @Override
        public void enlist(@Nullable Connection connection, @Nullable DataSource otherDatabase) {}

        @Override
        public void recordResult(@Nullable Object result) {}

        @Override
        public void recordFailure(Throwable failure) {}
      };

  /// How far the current transaction has come.
  private enum Phase {
    /// The container is beginning it.
    BEGINNING,
    /// The step's key is being reserved on another database.
    RESERVING,
    /// The step's code is running, or the container is flushing its writes.
    RUNNING,
    /// The outcome is being written and committed.
    COMMITTING
  }

  private static final Logger log = LoggerFactory.getLogger(ContainerTransaction.class);
  private static final String UNDEFINED_TABLE = "42P01";
  private static final int MAX_CAUSES = 100;

  /// Bounds the reruns of a step whose commit always fails with a transient error.
  private static final int MAX_COMMITS = 10;

  private final Database database;
  private final ExternalResultPruner pruner;
  private final ExecutionScope.StepAttempt attempt;
  private final WorkflowContext context;
  private final DurableCall call;
  private final StepDefinition step;
  private boolean tableMissing;
  private boolean externalCommitInDoubt;
  private int commitCount;
  private @Nullable Throwable commitFailure;

  // The state of the current transaction.
  private Phase phase = Phase.BEGINNING;
  private HistoryGuard guard = HistoryGuard.NONE;
  private @Nullable Session session;
  private @Nullable DataSource external;
  private @Nullable CallResult earlierResult;
  private @Nullable HistoryEntry writtenEntry;
  private @Nullable String encodedResult;

  private ContainerTransaction(
      Database database,
      ExternalResultPruner pruner,
      ExecutionScope.StepAttempt attempt,
      StepDefinition step) {
    this.database = database;
    this.pruner = pruner;
    this.attempt = attempt;
    this.step = step;
    context = attempt.context;
    call = attempt.call;
  }

  static @Nullable Object run(
      Database database,
      ExternalResultPruner pruner,
      ExecutionScope.StepAttempt attempt,
      StepDefinition step,
      Body body)
      throws Throwable {
    if (attempt.hasBegunCommit()) {
      throw new DBOSException(
          "This attempt of step '" + step.name() + "' has committed, so advice cannot repeat it.");
    }
    return new ContainerTransaction(database, pruner, attempt, step).runUntilDecided(body);
  }

  private @Nullable Object runUntilDecided(Body body) throws Throwable {
    boolean logged = false;
    for (Backoff backoff = new Backoff(); ; backoff.sleep()) {
      phase = Phase.BEGINNING;
      writtenEntry = null;
      // Read before the transaction takes its snapshot, which must contain the guarded entries.
      guard = context.journal().getGuard();
      Object result;
      try {
        result = body.run(this);
      } catch (Throwable failure) {
        if (earlierResult != null) {
          attempt.externalResult = earlierResult;
          warnOfErrorAfterCommit(commitFailure);
          return call.decode(earlierResult.value(), step.resultType());
        }
        if (writtenEntry != null && isStored(writtenEntry)) {
          return completeDespite(failure, writtenEntry);
        }
        if (phase == Phase.COMMITTING) {
          commitFailure = failure;
        }
        if (!requiresRerun(failure)) {
          attempt.abandonCommit();
          throw failure;
        }
        if (!logged && !tableMissing && (external == null || phase != Phase.COMMITTING)) {
          log.warn(
              "The transaction of step '{}' will be retried: {}", step.name(), getReason(failure));
          logged = true;
        }
        prepareRerun();
        continue;
      }
      if (writtenEntry != null) {
        adoptEntry(writtenEntry);
      } else if (external != null && externalCommitInDoubt) {
        attempt.externalResult = CallResult.success(encodedResult);
        pruner.pruneIfDue(external);
      }
      return result;
    }
  }

  /// Waits for the transaction to end, if its connection was lost while it was committing.
  private boolean isStored(HistoryEntry entry) {
    long rowId = context.task().rowId();
    return context
        .control()
        .retryOnDatabaseError(
            () -> database.runTransaction(own -> StepResultRepository.isStored(own, rowId, entry)));
  }

  private @Nullable Object completeDespite(Throwable failure, HistoryEntry entry) throws Throwable {
    adoptEntry(entry);
    if (entry.status() != CallStatus.SUCCESS) {
      throw failure;
    }
    warnOfErrorAfterCommit(failure);
    return call.decode(entry.value(), step.resultType());
  }

  private void warnOfErrorAfterCommit(@Nullable Throwable failure) {
    if (failure != null) {
      log.warn("Step '{}' succeeded, because it committed before this error", step.name(), failure);
    }
  }

  private void adoptEntry(HistoryEntry entry) {
    context.journal().onCheckpoint(guard, call.adoptEntry(entry));
  }

  /// On another database, the next reservation finds out whether an in-doubt commit succeeded.
  private boolean requiresRerun(Throwable failure) {
    return switch (phase) {
      case BEGINNING -> externalCommitInDoubt || mayRepeatBegin(failure);
      case RESERVING -> mayRepeatReservation(failure);
      case RUNNING -> false;
      case COMMITTING -> externalCommitInDoubt || mayRepeatCommit(failure);
    };
  }

  /// An exhausted pool, whose error has no SQLSTATE, fails the attempt of a first execution,
  /// because the threads that hold its connections may be waiting for this workflow. A later
  /// execution must find out whether an earlier one has committed.
  private boolean mayRepeatBegin(Throwable failure) {
    SQLException error = findSqlException(failure);
    return error != null
        && (context.task().hasHistory()
            || (error.getSQLState() != null && SqlErrorCategory.of(error).isTransient()));
  }

  /// A permanent error, such as that of a replica, fails the attempt unless an earlier run may have
  /// committed.
  private boolean mayRepeatReservation(Throwable failure) {
    SQLException error = findSqlException(failure);
    return error != null
        && (tableMissing
            || externalCommitInDoubt
            || context.task().hasHistory()
            || SqlErrorCategory.ofUserTransaction(error).isTransient());
  }

  private boolean mayRepeatCommit(Throwable failure) {
    SQLException error = findSqlException(failure);
    return error != null
        && SqlErrorCategory.ofUserTransaction(error).isTransient()
        && commitCount < MAX_COMMITS;
  }

  private void prepareRerun() {
    context.control().throwIfOwnershipLost();
    if (externalCommitInDoubt) {
      Thread.interrupted(); // An interrupt would close the next connection too.
    } else {
      attempt.abandonCommit();
      attempt.checkMayWrite();
      context.control().awaitValidLease();
      context.journal().throwIfCancelled();
    }
  }

  @Override
  public void enlist(@Nullable Connection connection, @Nullable DataSource otherDatabase) {
    session = connection == null ? null : database.openSession(connection);
    external = otherDatabase;
    if (session != null && otherDatabase != null) {
      reserveKey(session);
    }
    phase = Phase.RUNNING;
  }

  private void reserveKey(Session enlisted) {
    String origin = context.control().retryOnDatabaseError(pruner::getOrigin);
    phase = Phase.RESERVING;
    try {
      if (tableMissing) {
        ExternalResultTable.create(enlisted, database.getSchema());
      }
      earlierResult = ExternalResultTable.lock(enlisted, origin, getResultRow()).orElse(null);
      tableMissing = false;
    } catch (SQLException e) {
      tableMissing = UNDEFINED_TABLE.equals(e.getSQLState());
      throw SqlErrorCategory.toException(e);
    }
    if (earlierResult != null) {
      throw new DBOSException("An earlier run of step '" + step.name() + "' has committed.");
    }
    phase = Phase.RUNNING;
    if (externalCommitInDoubt) {
      externalCommitInDoubt = false;
      attempt.abandonCommit();
      context.journal().throwIfCancelled();
      if (commitFailure != null && !mayRepeatCommit(commitFailure)) {
        throw ThrowingCallable.rethrow(commitFailure);
      }
    }
  }

  @Override
  public void recordResult(@Nullable Object result) {
    encodedResult = context.codec().roundTrip(result, step.resultType()).text();
    record(call.createEntry(CallStatus.SUCCESS, encodedResult, Micros.NEVER));
  }

  @Override
  public void recordFailure(Throwable failure) {
    record(StepExecutor.createFailureEntry(context, call, step, failure));
  }

  private void record(HistoryEntry entry) {
    Session enlisted = requireNonNull(session, "enlist must precede the step's code");
    attempt.beginCommit();
    phase = Phase.COMMITTING;
    commitCount++;
    try {
      if (external == null) {
        var checkpoint = new Checkpoint(context.task().token(), guard, List.of(entry), null);
        context.journal().confirmClaim(AppendHistory.runInTransaction(enlisted, checkpoint));
        writtenEntry = entry;
      } else if (entry.status() == CallStatus.SUCCESS) {
        ExternalResultTable.insert(enlisted, pruner.getOrigin(), getResultRow(), entry.value());
        context.control().throwIfOwnershipLost();
        externalCommitInDoubt = true;
      } else {
        // transaction_result holds only successes, so the failure is checkpointed afterwards.
        phase = Phase.RUNNING;
      }
    } catch (SQLException e) {
      throw SqlErrorCategory.toException(e);
    }
  }

  private ExternalResultTable.Row getResultRow() {
    return new ExternalResultTable.Row(
        call.getIdempotencyKey(),
        context.task().rowId(),
        context.task().generation(),
        call.getPosition());
  }

  private static String getReason(Throwable failure) {
    return SqlErrorCategory.describeWithoutValues(
        Objects.requireNonNullElse(findSqlException(failure), failure));
  }

  private static @Nullable SQLException findSqlException(Throwable failure) {
    return (SQLException)
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
            .limit(MAX_CAUSES)
            .filter(SQLException.class::isInstance)
            .findFirst()
            .orElse(null);
  }
}
