package org.dbos4j.chaos.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.dbos4j.tests.support.ChildProcess;
import org.dbos4j.tests.support.Commands;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/// Runs tests in a child JVM, against a given server.
public final class SuiteRunner {
  /// Logs each test's start and end, to identify a test that hangs.
  private static final class ProgressListener implements TestExecutionListener {
    @Override
    public void executionStarted(TestIdentifier test) {
      System.out.println(Instant.now() + " STARTED " + test.getUniqueId());
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      System.out.println(Instant.now() + " " + result.getStatus() + " " + test.getUniqueId());
    }
  }

  private SuiteRunner() {}

  /// Fails with the child JVM's output unless at least one test ran and all passed.
  ///
  /// @param classNamePattern a regular expression for fully qualified class names
  public static void assertPasses(
      String url, List<String> jvmOptions, String classNamePattern, String... excludedTags)
      throws Exception {
    List<String> options = new ArrayList<>(jvmOptions);
    options.add("-Ddbos.test.postgres=" + url);
    options.add("-Djunit.jupiter.execution.timeout.default=120s");
    List<String> command = Commands.buildJavaCommand(options, SuiteRunner.class, classNamePattern);
    command.addAll(List.of(excludedTags));
    Path output = TempResources.createDirectory("suite").resolve("tests.log");
    try (ChildProcess jvm = ChildProcess.start(command, output)) {
      jvm.shutDown();
      jvm.readOutput()
          .lines()
          .filter(line -> line.contains("tests successful"))
          .forEach(System.out::println);
    }
  }

  public static void main(String[] arguments) {
    LauncherDiscoveryRequestBuilder request =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectPackage("org.dbos4j"))
            .filters(ClassNameFilter.includeClassNamePatterns(arguments[0]));
    Stream.of(arguments).skip(1).map(TagFilter::excludeTags).forEach(request::filters);
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create().execute(request.build(), listener, new ProgressListener());
    TestExecutionSummary summary = listener.getSummary();
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    summary.printFailuresTo(out, 25);
    summary.printTo(out);
    System.exit(summary.getTestsSucceededCount() > 0 && summary.getFailures().isEmpty() ? 0 : 1);
  }
}
