package org.dbos4j;

/// The schema is missing, too old or too new, or it contains the tables of another product.
public final class SchemaException extends DBOSException {
  private static final long serialVersionUID = 1;

  public SchemaException(String message) {
    super(message);
  }
}
