package org.dbos4j;

import org.jspecify.annotations.Nullable;

/// A value or an exception cannot be stored, or what is stored does not fit the declared type.
public class SerializationException extends DBOSException {
  private static final long serialVersionUID = 1;

  public SerializationException(String message) {
    super(message);
  }

  public SerializationException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
