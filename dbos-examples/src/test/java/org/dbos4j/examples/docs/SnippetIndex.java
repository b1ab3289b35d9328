package org.dbos4j.examples.docs;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The marked source regions that pages may copy, by name. Regions may be nested.
final class SnippetIndex {
  private static final String BEGIN = "// snippet: ";
  private static final String END = "// end snippet";

  private record OpenSnippet(String name, String location, List<String> lines) {}

  private final Map<String, List<String>> snippetsByName = new HashMap<>();
  private final List<String> problems;

  SnippetIndex(List<String> problems) {
    this.problems = problems;
  }

  Optional<List<String>> findSnippet(String name) {
    return Optional.ofNullable(snippetsByName.get(name));
  }

  void addSource(Path source, List<String> lines) {
    Deque<OpenSnippet> openSnippets = new ArrayDeque<>();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      String text = line.strip();
      String location = source + ":" + (i + 1);
      if (text.startsWith(BEGIN)) {
        openSnippets.push(
            new OpenSnippet(text.substring(BEGIN.length()), location, new ArrayList<>()));
      } else if (!text.equals(END)) {
        openSnippets.forEach(snippet -> snippet.lines.add(line));
      } else if (openSnippets.isEmpty()) {
        problems.add(location + ": end marker without a start marker");
      } else {
        addSnippet(openSnippets.pop());
      }
    }
    openSnippets.forEach(snippet -> problems.add(snippet.location + ": unterminated snippet"));
  }

  private void addSnippet(OpenSnippet snippet) {
    // The formatter puts a blank line before a marker between two members.
    String code = String.join("\n", snippet.lines).replaceFirst("^\n+", "").stripTrailing();
    if (snippetsByName.put(snippet.name, code.stripIndent().lines().toList()) != null) {
      problems.add(snippet.location + ": duplicate snippet name " + snippet.name);
    }
  }
}
