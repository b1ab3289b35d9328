package org.dbos4j.bench.harness;

import module java.base;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/// The command-line options.
@Command(name = "bench", sortOptions = false)
public final class BenchmarkOptions {
  public static final String PEERS = "peers";
  public static final String FEATURES = "features";

  @Option(
      names = "--tasks",
      split = ",",
      description =
          "Tasks, or the groups peers and features (which excludes steady). Default: peers.")
  public List<String> tasks = List.of(PEERS);

  @Option(
      names = "--libraries",
      split = ",",
      description = "The libraries to compare. Default: all available.")
  public List<String> libraries = new ArrayList<>();

  @Option(names = "--rounds", description = "Measured rounds. Default: 3.")
  public int rounds = 3;

  @Option(
      names = "--warm-up-seconds",
      description = "How long each library repeats a task before it is measured. Default: 10.")
  public int warmUpSeconds = 10;

  @Option(names = "--scale", description = "Multiplies every count. Default: 1.")
  public double scale = 1;

  @Option(
      names = "--steady-seconds",
      description = "The duration of the task steady. Default: 600.")
  public int steadySeconds = 600;

  @Option(
      names = "--round-trip-ms",
      description = "Network latency to add in the comparison tasks.")
  public int roundTripMillis;

  @Option(
      names = "--jdk",
      description = "The JDK home for the measured JVMs. Default: the running JDK.")
  public Path jdk = Path.of(System.getProperty("java.home"));

  @Option(names = "--jvm-flag", description = "A flag for the JVMs of dbos4j. May be repeated.")
  public List<String> jvmFlags = new ArrayList<>();

  @Option(
      names = "--url",
      description =
          "A JDBC URL, instead of embedded Postgres. Its user must be allowed to run CHECKPOINT."
              + " The schemas dbos4j_bench and dbos4j_bench_full are dropped and recreated.")
  public @Nullable String url;

  @Option(names = "--setting", description = "NAME=VALUE for embedded Postgres. May be repeated.")
  public Map<String, String> serverSettings = new HashMap<>();

  @Option(names = "--chart", description = "Writes the ratios to the peers to this SVG file.")
  public @Nullable Path chart;

  @Option(names = "--help", usageHelp = true, description = "Lists the options and the tasks.")
  boolean help;

  public int scaleCount(double count) {
    return (int) Math.max(1, Math.round(count * scale));
  }

  /// Rejects values that would fail later in the run or measure nothing.
  public void validate(CommandLine command, List<String> taskNames, List<String> libraryNames) {
    validateNames(
        command,
        "--tasks",
        tasks,
        Stream.concat(Stream.of(PEERS, FEATURES), taskNames.stream()).toList());
    validateNames(command, "--libraries", libraries, libraryNames);
    if (rounds < 1 || scale <= 0 || steadySeconds < 1) {
      throw new ParameterException(
          command,
          "--rounds, --scale and --steady-seconds must be positive, but were %s, %s and %s"
              .formatted(rounds, scale, steadySeconds));
    }
    if (url != null && !url.startsWith("jdbc:postgresql://")) {
      throw new ParameterException(
          command, "--url must have the form jdbc:postgresql://HOST/DATABASE?user=USER");
    }
  }

  private static void validateNames(
      CommandLine command, String option, List<String> names, List<String> validNames) {
    for (String name : names) {
      if (!validNames.contains(name)) {
        throw new ParameterException(
            command, option + " must be one of " + validNames + ", but was '" + name + "'");
      }
    }
  }
}
