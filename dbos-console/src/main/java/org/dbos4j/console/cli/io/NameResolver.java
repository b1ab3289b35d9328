package org.dbos4j.console.cli.io;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Resolves the name of a queue, schedule or version, before any confirmation prompt or change.
public record NameResolver<T>(
    String kind, List<T> items, Function<T, String> name, Function<T, @Nullable String> app) {
  private static final int MAX_SUGGESTIONS = 10;

  public T resolve(String input) {
    List<T> assigned = items.stream().filter(item -> app.apply(item) != null).toList();
    List<T> matches = assigned.stream().filter(item -> name.apply(item).equals(input)).toList();
    if (matches.isEmpty()) {
      List<String> names = assigned.stream().map(name).distinct().toList();
      throw CommandException.ofRejection(
          "There is no %s '%s'.".formatted(kind, input), createHint(input, names));
    }
    if (matches.size() > 1) {
      throw CommandException.ofRejection(
          "The applications %s each have a %s '%s'. Choose one with --app."
              .formatted(matches.stream().map(app).collect(joining(", ")), kind, input));
    }
    return matches.getFirst();
  }

  private String createHint(String input, List<String> names) {
    for (String known : names) {
      if (known.equalsIgnoreCase(input.strip())) {
        return "Did you mean '" + known + "'?";
      }
    }
    if (names.isEmpty()) {
      return "No application has declared any in this schema. Check --url, --schema and --app.";
    }
    return names.size() > MAX_SUGGESTIONS
        ? "See 'dbos " + kind + " list'."
        : "Choose from: " + String.join(", ", names) + ".";
  }
}
