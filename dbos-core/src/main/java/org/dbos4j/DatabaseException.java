package org.dbos4j;

/// The database rejected a call or could not be reached. It never fails a workflow's own calls.
public final class DatabaseException extends DBOSException {
  private static final long serialVersionUID = 1;

  private final boolean outage;

  public DatabaseException(String message, Throwable cause, boolean outage) {
    super(message, cause);
    this.outage = outage;
  }

  /// Whether the database was unavailable, in which case a change may or may not have been stored.
  public boolean isOutage() {
    return outage;
  }
}
