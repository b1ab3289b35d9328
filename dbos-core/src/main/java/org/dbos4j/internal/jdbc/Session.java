package org.dbos4j.internal.jdbc;

import module java.base;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/// Runs statements on one connection, in its current transaction.
public final class Session {
  private final Connection connection;
  private final Schema schema;

  Session(Connection connection, Schema schema) {
    this.connection = connection;
    this.schema = schema;
  }

  public Connection getConnection() {
    return connection;
  }

  public void run(BoundStatement... queries) throws SQLException {
    run(List.of(queries));
  }

  /// Does not run the batch's commit actions, because the caller commits.
  public void run(StatementBatch batch) throws SQLException {
    if (batch.statements.stream().anyMatch(query -> query.endsRoundTrip) && !isInTransaction()) {
      runAsOneTransaction(batch.statements);
    } else {
      run(batch.statements);
    }
  }

  /// An SQL `BEGIN` opens a transaction even in autocommit mode.
  private boolean isInTransaction() throws SQLException {
    return !connection.getAutoCommit()
        || connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE;
  }

  /// In autocommit mode each round trip would otherwise be a separate transaction.
  private void runAsOneTransaction(List<BoundStatement> queries) throws SQLException {
    connection.setAutoCommit(false);
    try {
      run(queries);
      connection.commit();
    } finally {
      if (!connection.isClosed()) {
        connection.rollback();
        connection.setAutoCommit(true);
      }
    }
  }

  void run(List<BoundStatement> queries) throws SQLException {
    int first = 0;
    for (int next = 1; next <= queries.size(); next++) {
      if (next == queries.size() || queries.get(next - 1).endsRoundTrip) {
        sendRoundTrip(queries.subList(first, next));
        first = next;
      }
    }
  }

  private void sendRoundTrip(List<BoundStatement> queries) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(schema.getText(queries))) {
      int index = 1;
      for (BoundStatement query : queries) {
        index = query.bind(statement, index);
      }
      boolean hasRows = statement.execute();
      for (BoundStatement query : queries) {
        BoundStatement.RowHandler handler = query.handler;
        if (hasRows && handler != null) {
          ResultSet rows = statement.getResultSet();
          while (rows.next()) {
            handler.accept(rows);
          }
        }
        hasRows = statement.getMoreResults();
      }
    }
  }

  /// Runs a statement without parameters or placeholders.
  public void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  public <T> Optional<T> findFirst(BoundStatement query, BoundStatement.RowMapper<T> mapper)
      throws SQLException {
    return list(query, mapper).stream().findFirst();
  }

  public <T> List<T> list(BoundStatement query, BoundStatement.RowMapper<T> mapper)
      throws SQLException {
    List<T> values = new ArrayList<>();
    run(query.onRow(row -> values.add(mapper.map(row))));
    return values;
  }
}
