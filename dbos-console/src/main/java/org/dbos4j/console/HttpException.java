package org.dbos4j.console;

/// An HTTP error status, with a message for the user.
final class HttpException extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;

  HttpException(int status, String message) {
    super(message);
    this.status = status;
  }
}
