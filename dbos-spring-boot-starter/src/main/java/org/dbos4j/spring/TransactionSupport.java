package org.dbos4j.spring;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.dbos4j.SqlCall;
import org.jspecify.annotations.Nullable;

/// Integrates steps with Spring's transactions. Its implementation needs `spring-jdbc`, which is
/// optional.
interface TransactionSupport {
  /// Returns the interceptors of `step`, changed so that its transaction commits its checkpoint.
  default List<Object> adaptInterceptors(Object target, Method step, List<Object> interceptors) {
    return interceptors;
  }

  /// Runs the code of a `Durable.transaction`.
  default @Nullable Object runInDurableTransaction(
      Connection connection, @Nullable DataSource otherDatabase, SqlCall<?> code)
      throws SQLException {
    return code.call(connection);
  }
}
