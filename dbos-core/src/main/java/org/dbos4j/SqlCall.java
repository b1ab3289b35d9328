package org.dbos4j;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/// The code of a transactional step. It must not commit, roll back or close the connection.
@FunctionalInterface
public interface SqlCall<T extends @Nullable Object> {
  T call(Connection connection) throws SQLException;
}
