package org.dbos4j.console.cli;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.DatabaseException;
import org.dbos4j.WorkflowNotFoundException;
import org.dbos4j.console.cli.io.CommandException;
import org.dbos4j.console.cli.io.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/// Maps an exception to an exit code and a message with passwords redacted.
record ErrorHandler(Terminal terminal, List<String> args) {
  /// A misplaced URL is echoed in messages, as an unknown argument or an unknown ID.
  private static final Pattern SECRET =
      Pattern.compile("(?is)(postgres[\\w+]*://|jdbc:|://[^/@:]*:[^@]*@|password\\s*=).+");

  /// A URL that cannot contain a password, and so needs no redaction.
  private static final Pattern URL_WITHOUT_PASSWORD =
      Pattern.compile("[\\w+:]+://([\\w.-]+@)?[\\w.-]+(:\\d+)?(/[\\w.-]*)?");

  int handleUsageError(ParameterException e) {
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      // Report only the first, without its value: what follows a mistyped option may be a secret.
      String first = redact(unmatched.getUnmatched().getFirst()).replaceFirst("(?s)[=:].*", "...");
      printError(
          "Unknown %s '%s'.".formatted(unmatched.isUnknownOption() ? "option" : "argument", first));
      if (!unmatched.getSuggestions().isEmpty()) {
        terminal.printNote("Did you mean " + unmatched.getSuggestions().getFirst() + "?");
      }
    } else {
      printError(e.getMessage());
    }
    CommandLine command = e.getCommandLine();
    if (command.getSubcommands().isEmpty()) {
      terminal.printNote("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    } else {
      command.usage(terminal.err);
    }
    return CommandException.USAGE;
  }

  int handleException(Exception e) {
    if (!(e instanceof CommandException || e instanceof DBOSException)) {
      printError("Internal error. Please report it with the following stack trace.");
      StringWriter trace = new StringWriter();
      e.printStackTrace(new PrintWriter(trace));
      redact(trace.toString()).replace("\t", "  ").lines().forEach(terminal::printNote);
      return CommandException.BUG;
    }
    printError(e.getMessage());
    return switch (e) {
      case CommandException failure -> {
        failure.hints.forEach(terminal::printNote);
        yield failure.exitCode;
      }
      case WorkflowNotFoundException _ -> CommandException.NOT_FOUND;
      case DatabaseException _ -> CommandException.DATABASE;
      default -> CommandException.REJECTED;
    };
  }

  int handleOutputError() {
    printError("The output is incomplete: its pipe was closed, or its disk is full.");
    return CommandException.REJECTED;
  }

  private void printError(@Nullable String message) {
    terminal.printNote("dbos: " + redact(String.valueOf(message)));
  }

  private String redact(String message) {
    String redacted = message;
    for (String arg : args) {
      Matcher secret = SECRET.matcher(arg);
      if (secret.find() && !URL_WITHOUT_PASSWORD.matcher(arg).matches()) {
        redacted = redacted.replace(secret.group(), "<hidden>");
      }
    }
    return redacted;
  }
}
