package org.dbos4j.console.cli;

import static java.util.stream.Collectors.joining;

import module java.base;

import org.dbos4j.QueueControl;
import org.dbos4j.QueueInfo;
import org.dbos4j.QueueLimits;
import org.dbos4j.Queues;
import org.dbos4j.RateLimit;
import org.dbos4j.console.cli.io.CommandException;
import org.dbos4j.console.cli.io.NameResolver;
import org.dbos4j.console.cli.io.Table;
import org.dbos4j.console.cli.io.TimeParser;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "queue",
    aliases = "queues",
    synopsisSubcommandLabel = "COMMAND",
    description = "Lists, pauses and limits queues.")
record QueueCommands(Context context) {
  private static final String NAME_HELP = "The queue's name.";
  private static final Pattern RATE = Pattern.compile("(?i)(\\d{1,9})\\s*(?:/|per)\\s*(\\d)?(.+)");

  @Command(aliases = "ls", description = "Lists queues with their backlog and limits.")
  void list() {
    context.printList(
        context.getClient().queues().list(),
        new Table<QueueInfo>("queues")
            .addColumn("NAME", QueueInfo::name)
            .addColumn("APP", QueueInfo::app)
            .addColumn("PAUSED", QueueInfo::paused)
            .addColumn("DEPTH", QueueInfo::depth)
            .addColumn("OLDEST", queue -> queue.depth() == 0 ? null : queue.oldestAge())
            .addColumn("RUNNING", QueueInfo::running)
            .addColumn("WAITING", QueueInfo::waiting)
            .addColumn("DELAYED", QueueInfo::delayed)
            .addColumn("PROCESSES", QueueInfo::liveProcesses)
            .addColumn("LIMITS", this::describeLimits));
  }

  private String describeLimits(QueueInfo queue) {
    return formatLimits(queue.limits()) + (queue.overridden() ? " (overridden)" : "");
  }

  @Command(description = "Stops starting workflows from a queue. Started ones continue.")
  void pause(@Parameters(paramLabel = "QUEUE", description = NAME_HELP) String name) {
    changeQueue(name, QueueControl::pause);
  }

  @Command(description = "Resumes a paused queue.")
  void resume(@Parameters(paramLabel = "QUEUE", description = NAME_HELP) String name) {
    changeQueue(name, QueueControl::resume);
  }

  @Command(
      aliases = "limits",
      description = "Overrides the given limits, and keeps the rest. 'none' removes a limit.")
  void limit(
      @Parameters(paramLabel = "QUEUE", description = NAME_HELP) String name,
      @Option(names = "--concurrency", paramLabel = "N", description = "Across all processes.")
          @Nullable String concurrency,
      @Option(names = "--worker-concurrency", paramLabel = "N", description = "In each process.")
          @Nullable String workerConcurrency,
      @Option(names = "--key-concurrency", paramLabel = "N", description = "For each key.")
          @Nullable String keyConcurrency,
      @Option(names = "--rate", paramLabel = "RATE", description = "Starts, such as 100/1m or 5/s.")
          @Nullable String rate,
      @Option(names = "--key-rate", paramLabel = "RATE", description = "Starts for each key.")
          @Nullable String keyRate) {
    if (Stream.of(concurrency, workerConcurrency, keyConcurrency, rate, keyRate)
        .allMatch(Objects::isNull)) {
      throw CommandException.ofUsage("Specify a limit to change, such as --concurrency 10.");
    }
    UnaryOperator<QueueLimits> change =
        current ->
            new QueueLimits(
                parseCount("--concurrency", concurrency, current.concurrency()),
                parseCount("--worker-concurrency", workerConcurrency, current.workerConcurrency()),
                parseRate("--rate", rate, current.rate()),
                parseCount("--key-concurrency", keyConcurrency, current.keyConcurrency()),
                parseRate("--key-rate", keyRate, current.keyRate()));
    // A dry run validates the options before a transaction is opened.
    var _ = CommandException.validate(() -> change.apply(QueueLimits.NONE));
    changeQueue(name, queue -> queue.changeLimits(change));
  }

  @Command(description = "Restores the limits declared in the code.")
  void reset(@Parameters(paramLabel = "QUEUE", description = NAME_HELP) String name) {
    changeQueue(name, QueueControl::resetLimits);
  }

  private void changeQueue(String name, Consumer<QueueControl> change) {
    Queues queues = context.getClient().queues();
    new NameResolver<>("queue", queues.list(), QueueInfo::name, QueueInfo::app).resolve(name);
    QueueControl queue = queues.get(name);
    change.accept(queue);
    boolean paused = queue.isPaused();
    QueueLimits limits = queue.limits();
    context.printResult(
        Map.of("name", name, "paused", paused, "limits", limits),
        "The queue %s is %s. Limits: %s."
            .formatted(name, paused ? "paused" : "active", formatLimits(limits)));
  }

  private String formatLimits(QueueLimits limits) {
    Map<String, @Nullable Object> limitsByName = new LinkedHashMap<>();
    limitsByName.put("concurrency", limits.concurrency());
    limitsByName.put("worker-concurrency", limits.workerConcurrency());
    limitsByName.put("rate", limits.rate());
    limitsByName.put("key-concurrency", limits.keyConcurrency());
    limitsByName.put("key-rate", limits.keyRate());
    limitsByName.values().removeIf(Objects::isNull);
    return limitsByName.isEmpty()
        ? "none"
        : limitsByName.entrySet().stream()
            .map(limit -> limit.getKey() + " " + context.formatValue(limit.getValue()))
            .collect(joining(", "));
  }

  private static @Nullable Integer parseCount(
      String option, @Nullable String input, @Nullable Integer current) {
    if (input == null || isNone(input)) {
      return input == null ? current : null;
    }
    if (!input.strip().matches("[1-9]\\d{0,8}")) {
      throw CommandException.ofUsage(
          "%s must be a positive integer or none, but was '%s'. To start nothing, pause the queue."
              .formatted(option, input));
    }
    return Integer.valueOf(input.strip());
  }

  private static @Nullable RateLimit parseRate(
      String option, @Nullable String input, @Nullable RateLimit current) {
    if (input == null || isNone(input)) {
      return input == null ? current : null;
    }
    Matcher rate = RATE.matcher(input.strip());
    if (!rate.matches()) {
      throw CommandException.ofUsage(
          "%s must be a rate, such as 100/1m or 5/s, or none, but was '%s'."
              .formatted(option, input));
    }
    try {
      String period = Objects.requireNonNullElse(rate.group(2), "1") + rate.group(3);
      return new RateLimit(Integer.parseInt(rate.group(1)), TimeParser.parseDuration(period));
    } catch (TypeConversionException e) {
      throw CommandException.ofUsage(option + ": the period " + e.getMessage());
    }
  }

  private static boolean isNone(String input) {
    return input.strip().matches("(?i)none|unlimited|off");
  }
}
