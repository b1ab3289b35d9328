package org.dbos4j.console.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.dbos4j.console.cli.io.ValueFormatter.formatCount;

import module java.base;

import org.jspecify.annotations.Nullable;

/// A command's output and prompts. Results go to standard output, and everything else to standard
/// error. Lines are escaped, so they cannot move the cursor, start another line or reorder text.
public final class Terminal {
  private static final Pattern UNSAFE_CHARACTER =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  public final PrintWriter out;
  public final PrintWriter err;
  private final @Nullable Supplier<@Nullable String> lineReader;

  /// @param lineReader reads a line of input; null if there is no terminal
  public Terminal(
      PrintWriter out, PrintWriter err, @Nullable Supplier<@Nullable String> lineReader) {
    this.out = out;
    this.err = err;
    this.lineReader = lineReader;
  }

  @SuppressWarnings("SystemConsoleNull") // It is null unless both input and output are a terminal.
  public static Terminal ofSystem() {

    var console = System.console();
    return new Terminal(
        createWriter(FileDescriptor.out),
        createWriter(FileDescriptor.err),
        console == null ? null : console::readLine);
  }

  private static PrintWriter createWriter(FileDescriptor descriptor) {
    return new PrintWriter(new OutputStreamWriter(new FileOutputStream(descriptor), UTF_8), true);
  }

  /// Escapes control characters as JSON does, so single-line JSON keeps its meaning.
  public static String escape(String text) {
    return UNSAFE_CHARACTER
        .matcher(text)
        .replaceAll(match -> Matcher.quoteReplacement(escapeCharacter(match.group())));
  }

  private static String escapeCharacter(String character) {
    return switch (character) {
      case "\n" -> "\\n";
      case "\t" -> "\\t";
      default ->
          character
              .chars()
              .mapToObj(unit -> String.format(Locale.ROOT, "\\u%04x", unit))
              .collect(joining());
    };
  }

  public void printLine(String text) {
    out.println(escape(text));
  }

  /// Prints `text` unescaped. It must contain nothing from the database.
  public void printRaw(String text) {
    out.print(text);
    out.flush();
  }

  public void printNote(String text) {
    err.println(escape(text));
  }

  public boolean hasOutputError() {
    return out.checkError();
  }

  /// Prompts the user, and throws unless the answer is yes.
  public void requireConfirmation() {
    if (lineReader == null) {
      throw new CommandException(
          CommandException.NOT_CONFIRMED,
          "Nothing was changed. Input or output is not a terminal, so confirm with --yes.");
    }
    err.print("Continue? [y/N] ");
    err.flush();
    String answer = lineReader.get();
    if (answer == null) {
      err.println();
    }
    if (answer == null || !answer.strip().matches("(?i)y|yes")) {
      throw new CommandException(CommandException.NOT_CONFIRMED, "Nothing was changed.");
    }
  }

  /// Prints a line for every 5% of `total`, which suits both logs and terminals.
  public LongConsumer trackProgress(long total) {
    AtomicLong lastStep = new AtomicLong(-1);
    return completed -> {
      long step = completed * 20 / Math.max(1, total);
      if (total > 1 && step > lastStep.getAndAccumulate(step, Math::max)) {
        printNote(formatCount(completed) + " of " + formatCount(total));
      }
    };
  }
}
