package org.dbos4j.examples.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Checks that every Java block in the manual is a copy of compiled code. `-Dsnippets=update`
/// rewrites the blocks from the sources.
class SnippetsTest {
  @TempDir Path root;

  @Test
  void codeBlocksMatchSourcesAndLinksResolve() throws IOException {
    Path repository = Path.of("").toAbsolutePath().getParent();
    assertThat(repository.resolve("docs")).isDirectory();
    assertThat(ManualChecker.findFiles(repository, ".md"))
        .contains(repository.resolve("README.md"), repository.resolve("CONTRIBUTING.md"));
    assertThat(
            ManualChecker.findProblems(repository, "update".equals(System.getProperty("snippets"))))
        .isEmpty();
  }

  @Test
  void staleCodeBlocksAreReportedOrRewritten() throws IOException {
    writeFile(
        "A.java|  // snippet: outer|  if (a) {||    // snippet: inner|    b();|    // end snippet"
            + "|  }||  // end snippet");
    writeFile(
        "a.md|<!-- snippet: outer -->|```java|```|  <!-- snippet: inner -->|  ```java|c();|  ```");
    assertThat(ManualChecker.findProblems(root, false))
        .containsExactly(
            "a.md:2: outer differs from its source: use -Dsnippets=update",
            "a.md:5: inner differs from its source: use -Dsnippets=update");

    assertThat(ManualChecker.findProblems(root, true)).isEmpty();
    assertThat(String.join("|", Files.readAllLines(root.resolve("a.md"))))
        .isEqualTo(
            "<!-- snippet: outer -->|```java|if (a) {||  b();|}|```"
                + "|  <!-- snippet: inner -->|  ```java|  b();|  ```");
    assertThat(ManualChecker.findProblems(root, false)).isEmpty();
  }

  @Test
  void updateModeStillReportsOtherProblems() throws IOException {
    writeFile("A.java|// snippet: a|// end snippet|// snippet: a|// end snippet|// end snippet");
    writeFile("B.java|// snippet: b");
    writeFile("a.md|```java|```|<!-- snippet: c -->|```java|```|```sh|```|```");
    assertThat(ManualChecker.findProblems(root, true))
        .containsExactly(
            "A.java:3: duplicate snippet name a",
            "A.java:5: end marker without a start marker",
            "B.java:1: unterminated snippet",
            "a.md:1: a java block needs <!-- snippet: NAME --> on the line before it",
            "a.md:4: unknown snippet c",
            "a.md:8: unterminated code block");
  }

  @Test
  void brokenLinksAreReported() throws IOException {
    writeFile(
        "a.md|# Top|[ok](b.md#the-close-call) [ok](#top) [ok](https://example.com) `a[0](x)`");
    writeFile("b.md|## The `close` call|[no](c.md) [no](a.md#end)|```|[ok](code)|```");
    assertThat(ManualChecker.findProblems(root, false))
        .containsExactly("b.md:2: missing file c.md", "b.md:2: missing heading a.md#end");
  }

  /// Writes a file. `nameAndLines` is its name followed by its lines, separated by `|`.
  private void writeFile(String nameAndLines) throws IOException {
    List<String> parts = List.of(nameAndLines.split("\\|", -1));
    Files.write(root.resolve(parts.getFirst()), parts.subList(1, parts.size()));
  }
}
