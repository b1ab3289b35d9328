package org.dbos4j.internal.jdbc;

import module java.base;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.dbos4j.DBOSException;
import org.dbos4j.internal.jdbc.connect.ConnectionFactory;
import org.dbos4j.internal.jdbc.connect.ConnectionPool;
import org.dbos4j.internal.jdbc.connect.PooledConnection;
import org.dbos4j.internal.jdbc.error.SqlErrorCategory;
import org.dbos4j.internal.util.Backoff;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs transactions on pooled connections, and tracks whether the database is reachable.
public final class Database implements AutoCloseable {
  /// The body of a transaction. It may run again, even after it has committed.
  public interface Work<T> {
    T run(Session session) throws SQLException;
  }

  private interface Attempt<T> {
    T run() throws SQLException;
  }

  private static final Logger log = LoggerFactory.getLogger(Database.class);
  private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(10);
  private static final SqlTemplate BEGIN = new SqlTemplate("BEGIN ISOLATION LEVEL READ COMMITTED");
  private static final SqlTemplate COMMIT = new SqlTemplate("COMMIT");

  final ConnectionPool pool;
  private final Schema schema;
  private final TransactionSettings settings;
  private final Semaphore pollingPermits;
  private final Semaphore userConnectionPermits;
  private final AtomicReference<@Nullable String> outage = new AtomicReference<>();
  private volatile boolean closed;

  public Database(
      ConnectionFactory connections,
      Schema schema,
      int maxConnections,
      int maxPollingReads,
      @Nullable Duration idleTransactionTimeout) {
    this.schema = schema;
    settings = new TransactionSettings(idleTransactionTimeout);
    pollingPermits = new Semaphore(maxPollingReads, true);
    userConnectionPermits = new Semaphore(Math.max(1, maxConnections / 2), true);
    try {
      pool = new ConnectionPool(connections, maxConnections);
    } catch (SQLException e) {
      throw SqlErrorCategory.toException(e);
    }
  }

  public Schema getSchema() {
    return schema;
  }

  /// The error with which the database was last found unreachable, or null if it has answered
  /// since.
  public @Nullable String getOutage() {
    return outage.get();
  }

  public boolean isAvailable() {
    return outage.get() == null;
  }

  /// A session on a connection whose transaction the caller manages.
  public Session openSession(Connection connection) {
    return new Session(connection, schema);
  }

  public void execute(BoundStatement... statements) {
    execute(StatementBatch.of(statements));
  }

  /// Commits `batch` in one round trip. Transient errors are retried for ten seconds.
  public void execute(StatementBatch batch) {
    runWithRetries(() -> {
      commit(batch);
      return batch;
    });
  }

  public <T> List<T> list(BoundStatement query, BoundStatement.RowMapper<T> mapper) {
    return list(StatementBatch::new, query, mapper);
  }

  public <T> Optional<T> findFirst(BoundStatement query, BoundStatement.RowMapper<T> mapper) {
    return list(query, mapper).stream().findFirst();
  }

  /// Like [#list], with custom plans, for a statement that reads much of a table.
  public <T> List<T> scan(BoundStatement query, BoundStatement.RowMapper<T> mapper) {
    return list(() -> new StatementBatch().withCustomPlans(), query, mapper);
  }

  private <T> List<T> list(
      Supplier<StatementBatch> emptyBatch,
      BoundStatement query,
      BoundStatement.RowMapper<T> mapper) {
    return runWithRetries(() -> {
      List<T> values = new ArrayList<>();
      commit(emptyBatch.get().add(query.onRow(row -> values.add(mapper.map(row)))));
      return values;
    });
  }

  /// Runs a polling read within the `pollingConcurrency` limit.
  public <T> T withPollingPermit(Supplier<T> read) {
    pollingPermits.acquireUninterruptibly();
    try {
      return read.get();
    } finally {
      pollingPermits.release();
    }
  }

  /// Commits work that takes several round trips.
  public <T> T runTransaction(Work<T> work) {
    return runTransaction(new StatementBatch(), work);
  }

  /// Like [#runTransaction], with custom plans.
  public <T> T runScanTransaction(Work<T> work) {
    return runTransaction(new StatementBatch().withCustomPlans(), work);
  }

  private <T> T runTransaction(StatementBatch mode, Work<T> work) {
    return runWithRetries(() ->
        withConnection(
            mode.replyTimeout,
            session -> {
              session.run(getPreamble(mode));
              T result = work.run(session);
              session.run(COMMIT.bind());
              return result;
            }));
  }

  /// Like [#withConnection], for user SQL, which may hold at most half of the pool.
  public <T> T withUserConnection(Work<T> work) throws SQLException {
    userConnectionPermits.acquireUninterruptibly();
    try {
      return withConnection(Duration.ZERO, work);
    } finally {
      userConnectionPermits.release();
    }
  }

  /// Begins a transaction for user SQL.
  ///
  /// @param external whether the session is on another database
  public UserTransaction beginUserTransaction(Session session, String isolation, boolean external)
      throws SQLException {
    return new UserTransaction(session, isolation, settings.getForUserSql(), external);
  }

  /// Runs `work` once on a connection in autocommit mode, and rolls back if it throws.
  public <T> T withConnection(Duration replyTimeout, Work<T> work) throws SQLException {
    // An interrupt would fail the wait for the pool, and would close a virtual thread's socket.
    boolean interrupted = Thread.interrupted();
    try (PooledConnection pooled = pool.acquire()) {
      T result = runOn(pooled, replyTimeout, work);
      markAvailable();
      return result;
    } catch (SQLException e) {
      recordFailure(e);
      throw e;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /// Commits `batch` without retries.
  public void commit(StatementBatch batch) throws SQLException {
    withConnection(batch.replyTimeout, session -> send(batch, session)).runCommitActions();
  }

  void commit(StatementBatch batch, PooledConnection pooled) throws SQLException {
    runOn(pooled, batch.replyTimeout, session -> send(batch, session)).runCommitActions();
  }

  private StatementBatch send(StatementBatch batch, Session session) throws SQLException {
    List<BoundStatement> statements = getPreamble(batch);
    statements.addAll(batch.statements);
    statements.add(COMMIT.bind());
    statements.addAll(batch.trailingStatements);
    session.run(statements);
    return batch;
  }

  private List<BoundStatement> getPreamble(StatementBatch batch) {
    return new ArrayList<>(List.of(BEGIN.bind(), settings.getFor(batch)));
  }

  private <T> T runOn(PooledConnection pooled, Duration replyTimeout, Work<T> work)
      throws SQLException {
    Connection connection = pooled.getConnection();
    try {
      connection.setNetworkTimeout(Runnable::run, (int) replyTimeout.toMillis());
      return work.run(openSession(connection));
    } catch (SQLException | RuntimeException | Error e) {
      if (SqlErrorCategory.of(e) == SqlErrorCategory.OUTAGE || !tryRollBack(connection)) {
        pooled.discard();
      }
      throw e;
    }
  }

  private static boolean tryRollBack(Connection connection) {
    try (Statement statement = connection.createStatement()) {
      statement.execute("ROLLBACK");
      return true;
    } catch (SQLException _) {
      return false;
    }
  }

  private <T> T runWithRetries(Attempt<T> attempt) {
    long startNanos = System.nanoTime();
    for (Backoff backoff = new Backoff(); ; backoff.sleep()) {
      if (closed) {
        throw new DBOSException("This DBOS instance or client is closed.");
      }
      try {
        return attempt.run();
      } catch (SQLException e) {
        if (!SqlErrorCategory.of(e).isTransient()
            || Thread.currentThread().isInterrupted()
            || System.nanoTime() - startNanos > RETRY_TIMEOUT.toNanos()) {
          throw SqlErrorCategory.toException(e);
        }
      }
    }
  }

  void markAvailable() {
    if (outage.get() != null && outage.getAndSet(null) != null) {
      log.info("The database is available again");
    }
  }

  void recordFailure(SQLException error) {
    // A failure that an interrupt caused says nothing about the database.
    if (!closed
        && !Thread.currentThread().isInterrupted()
        && !(error.getCause() instanceof InterruptedException)
        && SqlErrorCategory.of(error) == SqlErrorCategory.OUTAGE
        && outage.getAndSet(String.valueOf(error.getMessage())) == null) {
      log.warn("The database is unavailable; work waits for it: {}", error.getMessage());
    }
  }

  @Override
  public void close() {
    closed = true;
    pool.close();
  }
}
