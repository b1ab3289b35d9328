package org.dbos4j;

import org.jspecify.annotations.Nullable;

/// The base of every failure that the library reports.
public class DBOSException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public DBOSException(String message) {
    super(message);
  }

  public DBOSException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
