package org.dbos4j.examples.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// One Markdown file. Each problem that it reports begins with a line number.
final class MarkdownPage {
  private static final Pattern FENCE = Pattern.compile("( *)(`{3,}|~{3,}) *([\\w+-]*)[^`]*");
  private static final Pattern MARKER = Pattern.compile(" *<!-- snippet: (\\S+) --> *");
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s#]*)(?:#([^)\\s]*))?[^)]*\\)");

  /// A fenced block, by the indexes of its two fences.
  private record Block(int first, int last, String indent, boolean isJava) {}

  private final Path file;
  private final List<String> lines;
  private final List<Block> blocks = new ArrayList<>();

  /// A copy of `lines` in which every line of a fenced block is empty.
  private final List<String> prose = new ArrayList<>();

  MarkdownPage(Path file) throws IOException {
    this.file = file;
    lines = Files.readAllLines(file);
    while (prose.size() < lines.size()) {
      int first = prose.size();
      Matcher fence = FENCE.matcher(lines.get(first));
      if (!fence.matches()) {
        prose.add(lines.get(first));
        continue;
      }
      do {
        prose.add("");
      } while (prose.size() < lines.size()
          && !lines.get(prose.size()).strip().equals(fence.group(2)));
      blocks.add(
          new Block(first, prose.size(), fence.group(1), fence.group(3).equalsIgnoreCase("java")));
      prose.add("");
    }
  }

  List<String> checkCodeBlocks(SnippetIndex snippets, boolean update) throws IOException {
    List<String> problems = new ArrayList<>();
    List<String> updated = new ArrayList<>(lines);
    for (Block block : blocks) {
      Matcher marker = MARKER.matcher(block.first == 0 ? "" : lines.get(block.first - 1));
      String location = (block.first + 1) + ": ";
      if (block.last == lines.size()) {
        problems.add(location + "unterminated code block");
      } else if (!marker.matches()) {
        if (block.isJava) {
          problems.add(
              location + "a java block needs <!-- snippet: NAME --> on the line before it");
        }
      } else if (snippets.findSnippet(marker.group(1)).isEmpty()) {
        problems.add(location + "unknown snippet " + marker.group(1));
      } else {
        List<String> code =
            snippets.findSnippet(marker.group(1)).orElseThrow().stream()
                .map(line -> line.isEmpty() ? line : block.indent + line)
                .toList();
        int lineOffset = updated.size() - lines.size();
        List<String> blockLines =
            updated.subList(block.first + 1 + lineOffset, block.last + lineOffset);
        if (update) {
          blockLines.clear();
          blockLines.addAll(code);
        } else if (!blockLines.equals(code)) {
          problems.add(
              location + marker.group(1) + " differs from its source: use -Dsnippets=update");
        }
      }
    }
    if (!updated.equals(lines)) {
      Files.writeString(file, String.join("\n", updated) + "\n");
    }
    return problems;
  }

  List<String> findBrokenLinks() throws IOException {
    List<String> problems = new ArrayList<>();
    for (int i = 0; i < prose.size(); i++) {
      Matcher link = LINK.matcher(prose.get(i).replaceAll("`[^`]*`", ""));
      while (link.find()) {
        String path = link.group(1);
        String anchor = link.group(2);
        if (path.contains(":")) {
          continue;
        }
        Path target = path.isEmpty() ? file : file.resolveSibling(path);
        if (!Files.exists(target)) {
          problems.add((i + 1) + ": missing file " + path);
        } else if (anchor != null
            && target.toString().endsWith(".md")
            && !new MarkdownPage(target).listAnchors().contains(anchor)) {
          problems.add((i + 1) + ": missing heading " + path + "#" + anchor);
        }
      }
    }
    return problems;
  }

  /// Returns the anchors that GitHub generates for the headings.
  private List<String> listAnchors() {
    return prose.stream()
        .filter(line -> line.matches("#+ .*"))
        .map(heading -> heading.replaceAll("[^\\p{L}\\p{N} _-]", "").strip())
        .map(title -> title.replace(' ', '-').toLowerCase(Locale.ROOT))
        .toList();
  }
}
