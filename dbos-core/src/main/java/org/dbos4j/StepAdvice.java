package org.dbos4j;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/// For a container that wraps methods, as with a transaction: surrounds the code of [Step] methods.
/// It runs within each attempt, so before the checkpoint and not on replay, and also when one step
/// calls another.
@FunctionalInterface
public interface StepAdvice {
  /// The step's own code.
  interface Code {
    @Nullable Object run(@Nullable Object[] arguments) throws Throwable;

    /// Runs `body`, again if its transaction is lost to contention or an outage. Once it has
    /// committed, the outcome that it recorded is the attempt's, whatever the advice returns. In a
    /// step that another step calls, the [StepTransaction] records nothing.
    @Nullable Object transact(StepTransaction.Body body) throws Throwable;
  }

  /// What this returns or throws is the attempt's result.
  ///
  /// @param target the registered object
  /// @param step the method as the user's class declares or inherits it
  @Nullable Object around(Object target, Method step, @Nullable Object[] arguments, Code code)
      throws Throwable;

  /// Surrounds the code of each `Durable.transaction`.
  ///
  /// @param otherDatabase the source of `connection`, or null if that is on the system database
  default @Nullable Object aroundTransaction(
      Connection connection, @Nullable DataSource otherDatabase, SqlCall<?> code)
      throws SQLException {
    return code.call(connection);
  }
}
