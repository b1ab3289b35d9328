package org.dbos4j.console.cli.io;

import java.util.List;
import java.util.function.Supplier;
import org.dbos4j.DBOSException;
import org.jspecify.annotations.Nullable;

/// Ends a command with a message for the user, and no stack trace.
public final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public static final int REJECTED = 1;
  public static final int USAGE = 2;
  public static final int NOT_FOUND = 3;
  public static final int DATABASE = 4;
  public static final int NOT_CONFIRMED = 5;
  public static final int BUG = 70;

  public final int exitCode;

  /// Lines printed after the message that suggest a fix.
  public final transient List<String> hints;

  public CommandException(int exitCode, @Nullable String message, String... hints) {
    super(message);
    this.exitCode = exitCode;
    this.hints = List.of(hints);
  }

  public static CommandException ofUsage(String message) {
    return new CommandException(USAGE, message);
  }

  public static CommandException ofRejection(String message, String... hints) {
    return new CommandException(REJECTED, message, hints);
  }

  /// Runs `call`, and rethrows any [DBOSException] as a usage error.
  public static <T> T validate(Supplier<T> call) {
    try {
      return call.get();
    } catch (DBOSException e) {
      throw new CommandException(USAGE, e.getMessage());
    }
  }
}
