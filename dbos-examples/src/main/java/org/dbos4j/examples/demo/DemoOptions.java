package org.dbos4j.examples.demo;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The demo's parsed command line.
record DemoOptions(
    Example example,
    int workflowCount,
    int stepCount,
    Duration delay,
    int concurrency,
    int workerConcurrency) {
  enum Example {
    QUEUE,
    CRASH,
    ORDER,
    CRAWLER,
    AGENT,
    CONSOLE
  }

  static final String USAGE =
      """
      Usage: mvn -q -Pdemo -Dargs="[EXAMPLE] [OPTION]..."

      Examples:
        queue    workflows share a limited queue (the default)
        crash    a process is killed halfway, and another finishes its workflow
        order    payment, human approval and compensation
        crawler  fan-out over a queue
        agent    a loop that streams its output
        console  the web console, over the last three as they run

      Options of the queue example, with their defaults:
        --workflows 10
        --steps 5
        --delay 0.2             seconds that a step takes; 0.2s and 200ms work too
        --concurrency 10        across all processes
        --worker-concurrency 5  in one process
      """;

  private static final int MAX_COUNT = 100_000;
  private static final Pattern DELAY_PATTERN =
      Pattern.compile("(\\d{1,5}(?:\\.\\d{0,6})?|\\.\\d{1,6})(m?s)?");

  /// @throws IllegalArgumentException if `arguments` is invalid; the message is for the user
  static DemoOptions parse(List<String> arguments) {
    Example example = null;
    Map<String, String> values = new HashMap<>();
    for (var iterator = arguments.iterator(); iterator.hasNext(); ) {
      String argument = iterator.next();
      String[] pair = argument.split("=", 2);
      if (pair.length == 2) {
        values.put(parseOptionName(pair[0]), pair[1]);
      } else if (argument.startsWith("-")) {
        values.put(parseOptionName(argument), iterator.hasNext() ? iterator.next() : "");
      } else if (example == null) {
        example = parseExample(argument);
      } else {
        throw new IllegalArgumentException(
            "Expected at most one EXAMPLE, but also got '" + argument + "'");
      }
    }
    if (example != null && example != Example.QUEUE && !values.isEmpty()) {
      throw new IllegalArgumentException(
          "Options require EXAMPLE queue, but it was " + example.name().toLowerCase(Locale.ROOT));
    }
    return new DemoOptions(
        example == null ? Example.QUEUE : example,
        parseCount("--workflows", values.getOrDefault("workflows", "10")),
        parseCount("--steps", values.getOrDefault("steps", "5")),
        parseDelay(values.getOrDefault("delay", "0.2")),
        parseCount("--concurrency", values.getOrDefault("concurrency", "10")),
        parseCount("--worker-concurrency", values.getOrDefault("workerconcurrency", "5")));
  }

  /// Returns the duration of the queue example with zero library overhead.
  Duration computeIdealDuration() {
    int parallelism = Math.min(concurrency, workerConcurrency);
    long batchCount = Math.ceilDiv(workflowCount, parallelism);
    return delay.multipliedBy(batchCount * stepCount);
  }

  private static String parseOptionName(String argument) {
    String name = argument.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
    if (!Set.of("workflows", "steps", "delay", "concurrency", "workerconcurrency").contains(name)) {
      throw new IllegalArgumentException("Unknown option '" + argument + "'");
    }
    return name;
  }

  private static Example parseExample(String argument) {
    return Stream.of(Example.values())
        .filter(example -> example.name().equalsIgnoreCase(argument))
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("Unknown example '" + argument + "'"));
  }

  private static int parseCount(String option, String text) {
    int count = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (count < 1 || count > MAX_COUNT) {
      throw new IllegalArgumentException(
          option + " must be an integer between 1 and " + MAX_COUNT + ", but was '" + text + "'");
    }
    return count;
  }

  private static Duration parseDelay(String text) {
    var matcher = DELAY_PATTERN.matcher(text);
    if (!matcher.matches()) {
      throw new IllegalArgumentException(
          "--delay must be a duration such as 0.2, 0.2s or 200ms, but was '" + text + "'");
    }
    int nanosExponent = "ms".equals(matcher.group(2)) ? 6 : 9;
    return Duration.ofNanos(
        new BigDecimal(matcher.group(1)).movePointRight(nanosExponent).longValueExact());
  }
}
