package org.dbos4j.bench.harness;

import java.util.Collections;
import java.util.List;

/// Builds a Markdown table.
public final class MarkdownTable {
  private final StringBuilder text = new StringBuilder("\n");

  public MarkdownTable(List<String> headings) {
    add(headings);
    add(Collections.nCopies(headings.size(), "---"));
  }

  /// Appends a row and returns its text.
  public String add(List<String> cells) {
    String row = "| " + String.join(" | ", cells) + " |";
    text.append(row).append('\n');
    return row;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
