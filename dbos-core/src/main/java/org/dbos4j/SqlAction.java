package org.dbos4j;

import java.sql.Connection;
import java.sql.SQLException;

/// A [SqlCall] that returns nothing.
@FunctionalInterface
public interface SqlAction {
  void run(Connection connection) throws SQLException;
}
