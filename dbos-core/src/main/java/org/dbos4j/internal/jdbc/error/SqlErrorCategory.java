package org.dbos4j.internal.jdbc.error;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Objects;
import java.util.stream.Stream;
import org.dbos4j.DatabaseException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/// Classifies a database error by its SQLSTATE.

public enum SqlErrorCategory {
  /// The server is unreachable or out of resources. A commit may or may not have happened.
  OUTAGE,
  /// The transaction conflicted with another one and was rolled back.
  CONTENTION,
  /// The server will never accept this data.
  BAD_DATA,
  /// Any other error, such as a missing privilege or table, which an operator has to fix.
  NON_TRANSIENT;

  public static final String READ_ONLY_TRANSACTION = "25006";

  /// Raised by the SQL function `reject_history_gap`.
  private static final String HISTORY_GAP = "22Z01";

  public static SqlErrorCategory of(Throwable failure) {
    if (!(failure instanceof SQLException error)) {
      return NON_TRANSIENT;
    }
    String state = error.getSQLState();
    if (state == null
        || state.length() < 2
        || error instanceof SQLTransientConnectionException
        || hasEndedConnection(error)) {
      return OUTAGE;
    }
    return switch (state) {
      // serialization_failure, deadlock_detected, lock_not_available
      case "40001", "40P01", "55P03" -> CONTENTION;
      // read_only_sql_transaction (after a failover), idle_in_transaction_session_timeout
      case READ_ONLY_TRANSACTION, "25P03" -> OUTAGE;
      default ->
          switch (state.substring(0, 2)) {
            case "08", "53", "57", "58" -> OUTAGE;
            case "22", "54" -> BAD_DATA;
            default -> NON_TRANSIENT;
          };
    };
  }

  /// Whether the server or a pooler closed the connection after `error`. Whatever its SQLSTATE, a
  /// commit is then in doubt. The driver appends the failure of its next read.
  private static boolean hasEndedConnection(SQLException error) {
    return Stream.iterate(
            error.getNextException(), Objects::nonNull, SQLException::getNextException)
        .anyMatch(next -> String.valueOf(next.getSQLState()).startsWith("08"));
  }

  /// Like [#of], for a transaction that the user controls, and so may have made read-only.
  public static SqlErrorCategory ofUserTransaction(SQLException error) {
    return READ_ONLY_TRANSACTION.equals(error.getSQLState()) ? NON_TRANSIENT : of(error);
  }

  /// Whether a write was rejected because an earlier checkpoint of its workflow is missing.
  public static boolean isHistoryGap(@Nullable Throwable failure) {
    return failure instanceof SQLException error && HISTORY_GAP.equals(error.getSQLState());
  }

  /// Whether user SQL that failed with `error` must run again. A timeout that the user set is the
  /// user's own failure.
  public static boolean requiresRerun(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    return state.equals("40001") || state.equals("40P01");
  }

  public boolean isTransient() {
    return this == OUTAGE || this == CONTENTION;
  }

  public static DatabaseException toException(SQLException error) {
    return of(error).wrap(error);
  }

  /// The exception that callers get for an `error` of this category.
  public DatabaseException wrap(SQLException error) {
    boolean outage = this == OUTAGE;
    String summary =
        outage ? "The database is unavailable: " : "The database rejected a statement: ";
    return new DatabaseException(summary + error.getMessage(), error, outage);
  }

  /// Describes an error for the log. It omits the server's detail, which can quote a row with user
  /// data.
  public static String describeWithoutValues(Throwable failure) {
    ServerErrorMessage reply =
        failure instanceof PSQLException error ? error.getServerErrorMessage() : null;
    return reply == null ? failure.toString() : String.valueOf(reply.getMessage());
  }
}
