package org.dbos4j.examples.docs;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/// Checks the links and code blocks of every Markdown file in a repository.
final class ManualChecker {
  private static final Set<String> EXCLUDED_DIRECTORIES =
      Set.of("target", "node_modules", ".git", ".idea");

  private ManualChecker() {}

  /// Returns one message for each problem.
  ///
  /// @param update whether to rewrite a stale code block instead of reporting it
  static List<String> findProblems(Path root, boolean update) throws IOException {
    List<String> problems = new ArrayList<>();
    SnippetIndex snippets = new SnippetIndex(problems);
    for (Path source : findFiles(root, ".java")) {
      snippets.addSource(root.relativize(source), Files.readAllLines(source));
    }
    for (Path file : findFiles(root, ".md")) {
      MarkdownPage page = new MarkdownPage(file);
      List<String> pageProblems = new ArrayList<>(page.findBrokenLinks());
      pageProblems.addAll(page.checkCodeBlocks(snippets, update));
      pageProblems.forEach(problem -> problems.add(root.relativize(file) + ":" + problem));
    }
    return problems;
  }

  static Set<Path> findFiles(Path root, String suffix) throws IOException {
    Set<Path> matches = new TreeSet<>();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            return !directory.equals(root)
                    && EXCLUDED_DIRECTORIES.contains(directory.getFileName().toString())
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (file.toString().endsWith(suffix)) {
              matches.add(file);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    return matches;
  }
}
