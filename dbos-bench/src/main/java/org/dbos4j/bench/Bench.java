package org.dbos4j.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.dbos4j.bench.comparison.ComparisonRunner;
import org.dbos4j.bench.features.FeatureRunner;
import org.dbos4j.bench.harness.BenchmarkDatabase;
import org.dbos4j.bench.harness.BenchmarkOptions;
import org.dbos4j.bench.harness.DelayingProxy;
import org.dbos4j.bench.harness.Jvm;
import org.dbos4j.bench.targets.Library;
import org.dbos4j.testkit.PostgresServer;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/// Starts Postgres and runs the chosen benchmarks. Tables go to standard output.
public final class Bench {
  private Bench() {}

  public static void main(String[] args) throws Exception {
    BenchmarkOptions options = new BenchmarkOptions();
    CommandLine command = new CommandLine(options);
    List<String> taskNames = new ArrayList<>(ComparisonRunner.listTaskNames());
    taskNames.addAll(FeatureRunner.listTaskNames());
    try {
      command.parseArgs(args);
      options.validate(command, taskNames, Library.listIds());
    } catch (ParameterException e) {
      System.err.println(e.getMessage());
      System.exit(CommandLine.ExitCode.USAGE);
    }
    if (command.isUsageHelpRequested()) {
      command.usage(System.out);
      System.out.println(
          "Comparison tasks: " + String.join(", ", ComparisonRunner.listTaskNames()));
      System.out.println("Feature tasks: " + String.join(", ", FeatureRunner.listTaskNames()));
      System.out.println("Libraries: " + String.join(", ", Library.listIds()));
      return;
    }
    try (PostgresServer server =
        options.url == null
            ? PostgresServer.embedded(options.serverSettings)
            : PostgresServer.at(options.url)) {
      printEnvironment(options, server.url());
      runComparison(options, server.url());
      FeatureRunner.runInOwnJvm(options, args, server.url());
    }
  }

  private static void runComparison(BenchmarkOptions options, String url) throws Exception {
    if (options.roundTripMillis == 0) {
      ComparisonRunner.run(options, url);
      return;
    }
    System.out.println("A proxy adds " + options.roundTripMillis + " ms to each round trip.");
    try (DelayingProxy proxy = new DelayingProxy(url, Duration.ofMillis(options.roundTripMillis))) {
      ComparisonRunner.run(options, proxy.url());
    }
  }

  private static void printEnvironment(BenchmarkOptions options, String url) throws Exception {
    try (BenchmarkDatabase database = new BenchmarkDatabase(url, BenchmarkDatabase.SCHEMA)) {
      System.out.printf(
          "PostgreSQL %s with fsync and synchronous_commit on; Java %s; %d cores; %d rounds at scale %s.%n",
          database.queryString("SHOW server_version"),
          Jvm.readVersion(options.jdk),
          Runtime.getRuntime().availableProcessors(),
          options.rounds,
          options.scale);
    }
  }
}
