package org.dbos4j;

import java.sql.Connection;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/// For a [StepAdvice] that manages a JDBC transaction on Postgres: commits the step's outcome in
/// that transaction, so that its writes take effect exactly once. See [StepAdvice.Code#transact].
/// If a method throws, the container must roll back and throw.
public interface StepTransaction {
  /// Begins the container's transaction, runs the step's code in it, and ends it.
  @FunctionalInterface
  interface Body {
    @Nullable Object run(StepTransaction transaction) throws Throwable;
  }

  /// Precedes the step's code.
  ///
  /// @param connection null if the outcome will not be recorded in the transaction
  /// @param otherDatabase the source of `connection`, or null if that is on the system database
  void enlist(@Nullable Connection connection, @Nullable DataSource otherDatabase);

  /// Immediately precedes the commit, if the step's code has returned `result`.
  void recordResult(@Nullable Object result);

  /// Immediately precedes the commit, if the container commits although the step's code has thrown.
  void recordFailure(Throwable failure);
}
