package org.dbos4j.console.cli;

import static org.dbos4j.console.cli.io.ValueFormatter.formatWorkflowCount;

import module java.base;

import org.dbos4j.Schedule;
import org.dbos4j.ScheduleInfo;
import org.dbos4j.Schedules;
import org.dbos4j.console.cli.io.CommandException;
import org.dbos4j.console.cli.io.Json;
import org.dbos4j.console.cli.io.NameResolver;
import org.dbos4j.console.cli.io.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "schedule",
    aliases = "schedules",
    synopsisSubcommandLabel = "COMMAND",
    description = "Lists, creates and manages schedules.")
record ScheduleCommands(Context context) {
  private static final String NAME_HELP = "The schedule's name.";

  @Command(aliases = "ls", description = "Lists schedules with their next fire time.")
  void list() {
    context.printList(
        getSchedules().list(),
        new Table<ScheduleInfo>("schedules")
            .addColumn("NAME", ScheduleInfo::name)
            .addColumn("APP", ScheduleInfo::app)
            .addColumn("CRON", ScheduleInfo::cron)
            .addColumn("ZONE", ScheduleInfo::zone)
            .addColumn("WORKFLOW", ScheduleInfo::workflowName)
            .addColumn("QUEUE", ScheduleInfo::queue)
            .addColumn("NEXT", schedule -> schedule.paused() ? "paused" : schedule.nextTick()));
  }

  @Command(description = "Creates or replaces a schedule. Requires --app.")
  void create(
      @Parameters(index = "0", paramLabel = "SCHEDULE", description = NAME_HELP) String name,
      @Parameters(index = "1", paramLabel = "CRON", description = "Quoted, as in '30 2 * * *'.")
          String cron,
      @Parameters(index = "2", paramLabel = "WORKFLOW", description = "Such as Reports.send.")
          String workflow,
      @Parameters(
              index = "3..*",
              arity = "0..*",
              paramLabel = "JSON",
              description = "One value for each parameter.")
          @Nullable List<String> arguments,
      @Mixin CreateOptions options) {
    if (context.app == null) {
      throw CommandException.ofUsage("--app is required to create a schedule.");
    }
    Object[] values = arguments == null ? new Object[0] : Json.parseArguments(arguments);
    Supplier<Schedule> schedule =
        () -> options.applyTo(Schedule.of(name, cron, workflow).arguments(values));
    getSchedules().create(CommandException.validate(schedule));
    printOutcome("Saved", name);
  }

  /// The options of `create`.
  static final class CreateOptions {
    @Option(
        names = "--zone",
        paramLabel = "ZONE",
        description = "Such as Europe/Paris. Default: UTC.")
    private @Nullable String zone;

    @Option(names = "--queue", paramLabel = "NAME", description = "Where its runs are enqueued.")
    private @Nullable String queue;

    @Option(
        names = "--missed",
        paramLabel = "POLICY",
        description = "skip, run-latest (default) or run-all.")
    private Schedule.Missed missed = Schedule.Missed.RUN_LATEST;

    @Option(
        names = "--overlap",
        paramLabel = "POLICY",
        description = "allow (default), skip or wait.")
    private Schedule.Overlap overlap = Schedule.Overlap.ALLOW;

    @Option(names = "--with-tick", description = "Pass the fire time as the first argument.")
    private boolean withTick;

    Schedule applyTo(Schedule base) {
      Schedule schedule = base.missed(missed).overlap(overlap);
      schedule = zone == null ? schedule : schedule.zone(zone);
      schedule = queue == null ? schedule : schedule.queue(queue);
      return withTick ? schedule.withTick() : schedule;
    }
  }

  @Command(description = "Pauses a schedule.")
  void pause(@Parameters(paramLabel = "SCHEDULE", description = NAME_HELP) String name) {
    resolveSchedules(name).pause(name);
    printOutcome("Paused", name);
  }

  @Command(description = "Resumes a schedule. Fire times during the pause are skipped.")
  void resume(@Parameters(paramLabel = "SCHEDULE", description = NAME_HELP) String name) {
    resolveSchedules(name).resume(name);
    printOutcome("Resumed", name);
  }

  @Command(description = "Starts a run now, and prints its ID.")
  void trigger(@Parameters(paramLabel = "SCHEDULE", description = NAME_HELP) String name) {
    String id = resolveSchedules(name).trigger(name);
    context.printResult(Map.of("id", id), id);
  }

  @Command(description = "Starts the runs of a past period, and prints their IDs.")
  void backfill(
      @Parameters(paramLabel = "SCHEDULE", description = NAME_HELP) String name,
      @Option(
              names = "--since",
              required = true,
              paramLabel = "TIME",
              description = "From this time: 2h, a date or an ISO instant.")
          Instant since,
      @Option(
              names = "--until",
              paramLabel = "TIME",
              description = "Up to but not including this time. Default: now.")
          @Nullable Instant until) {
    Schedules schedules = resolveSchedules(name);
    Instant end = until == null ? context.getClient().now() : until;
    long missingCount = schedules.countBackfill(name, since, end);
    String period =
        "%s from %s until %s".formatted(name, context.formatValue(since), context.formatValue(end));
    if (missingCount == 0) {
      context.terminal.printNote("Nothing to start: no fire time of " + period + " lacks a run.");
    } else {
      context.confirm(
          "This will start %s, one for each fire time of %s that has no run."
              .formatted(formatWorkflowCount(missingCount), period));
    }
    context.printList(
        schedules.backfill(name, since, end, context.terminal.trackProgress(missingCount)),
        new Table<String>("fire times in that period").addColumn("ID", id -> id));
  }

  @Command(description = "Deletes a schedule, but not its runs.")
  void delete(@Parameters(paramLabel = "SCHEDULE", description = NAME_HELP) String name) {
    Schedules schedules = resolveSchedules(name);
    context.confirm("This will delete the schedule " + name + ", but none of its workflows.");
    schedules.delete(name);
    printOutcome("Deleted", name);
  }

  private void printOutcome(String pastTense, String name) {
    context.printResult(Map.of("name", name), pastTense + " the schedule " + name + ".");
  }

  /// Returns the schedules after checking that exactly one has this name.
  private Schedules resolveSchedules(String name) {
    new NameResolver<>("schedule", getSchedules().list(), ScheduleInfo::name, ScheduleInfo::app)
        .resolve(name);
    return getSchedules();
  }

  private Schedules getSchedules() {
    return context.getClient().schedules();
  }
}
