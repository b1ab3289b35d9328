package org.dbos4j;

import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/// Where and how a transactional step runs. Each method returns a changed copy.
public final class TransactionOptions {
  /// Postgres's isolation levels.
  public enum Isolation {
    READ_COMMITTED,
    REPEATABLE_READ,
    SERIALIZABLE
  }

  private static final TransactionOptions DEFAULTS =
      new TransactionOptions(Isolation.READ_COMMITTED, null, StepOptions.defaults());

  final Isolation isolation;
  final @Nullable DataSource dataSource;
  final StepOptions step;

  private TransactionOptions(
      Isolation isolation, @Nullable DataSource dataSource, StepOptions step) {
    this.isolation = isolation;
    this.dataSource = dataSource;
    this.step = step;
  }

  /// Read committed, on the system database, with one attempt.
  public static TransactionOptions defaults() {
    return DEFAULTS;
  }

  public TransactionOptions isolation(Isolation level) {
    return new TransactionOptions(level, dataSource, step);
  }

  /// Runs on another Postgres database. The result is kept there, in the table `transaction_result`
  /// of the configured schema, which is created if it is missing. Later steps delete the rows that
  /// are no longer needed.
  public TransactionOptions dataSource(DataSource database) {
    return new TransactionOptions(isolation, database, step);
  }

  /// Retries failures of the code. Serialization failures and outages are always retried.
  public TransactionOptions retries(StepOptions options) {
    if (Options.unwrap(options).timeout() != null) {
      throw new DBOSException(
          "A transactional step takes no timeout. Run SET LOCAL statement_timeout in it.");
    }
    return new TransactionOptions(isolation, dataSource, options);
  }
}
