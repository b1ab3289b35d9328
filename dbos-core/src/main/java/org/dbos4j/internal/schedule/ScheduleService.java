package org.dbos4j.internal.schedule;

import static java.util.Objects.requireNonNullElse;

import module java.base;

import org.dbos4j.DBOSException;
import org.dbos4j.Recurring;
import org.dbos4j.Schedule;
import org.dbos4j.ScheduleInfo;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.NameIdCache;
import org.dbos4j.internal.db.task.ScheduleRepository;
import org.dbos4j.internal.model.request.ScheduleDefinition;
import org.dbos4j.internal.model.request.WorkflowDefinition;
import org.dbos4j.internal.util.Preconditions;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/// Validates, stores and changes the schedules of an [AppScope].
public record ScheduleService(
    ScheduleRepository repository, NameIdCache names, Codec codec, AppScope scope) {

  /// A validated definition with the default settings.
  public static ScheduleDefinition define(String name, String cron, String workflowName) {
    var definition =
        new ScheduleDefinition(
            Preconditions.checkName("name", name),
            Preconditions.checkName("cron", cron).strip(),
            Preconditions.checkName("workflowName", workflowName),
            ZoneId.of("UTC"),
            null,
            Schedule.Missed.RUN_LATEST,
            Schedule.Overlap.ALLOW,
            List.of(),
            false);
    CronSchedule.parse(cron, definition.zone());
    return definition;
  }

  public static ScheduleDefinition define(
      Recurring annotation, WorkflowDefinition workflow, UnaryOperator<String> placeholders) {
    String queue = placeholders.apply(annotation.queue());
    return define(workflow.name(), placeholders.apply(annotation.cron()), workflow.name())
        .with(draft -> {
          draft.zone = CronSchedule.parseZone(placeholders.apply(annotation.zone()));
          draft.queue = queue.isEmpty() ? null : queue;
          draft.missed = annotation.missed();
          draft.overlap = annotation.overlap();
          draft.withFireTime = takesFireTime(workflow.name(), 0, workflow);
        });
  }

  private static boolean takesFireTime(
      String scheduleName, int argumentCount, WorkflowDefinition workflow) {
    Type[] types = workflow.parameterTypes();
    if (types.length == argumentCount + 1 && types[0] == Instant.class) {
      return true;
    }
    if (types.length != argumentCount) {
      throw new DBOSException(
          ("The schedule '%s' gives %s arguments, but %s has %s parameters. It may take the fire time as"
                  + " an Instant, and then the schedule's arguments.")
              .formatted(scheduleName, argumentCount, workflow.name(), types.length));
    }
    return false;
  }

  /// @param workflow null if this process has not registered it
  /// @param declared whether the definition comes from an annotation
  public void save(
      ScheduleDefinition schedule, @Nullable WorkflowDefinition workflow, boolean declared) {
    if (scope.isUnscoped()) {
      throw new DBOSException("A schedule belongs to an application. Set the client's appName.");
    }
    @Nullable Object[] arguments = schedule.arguments().toArray();
    boolean withFireTime =
        workflow == null
            ? schedule.withFireTime()
            : takesFireTime(schedule.name(), arguments.length, workflow);
    String encoded =
        workflow == null
            ? codec.encodeUntypedArguments(arguments)
            : codec.encodeArguments(
                arguments,
                Arrays.copyOfRange(
                    workflow.parameterTypes(),
                    withFireTime ? 1 : 0,
                    workflow.parameterTypes().length));
    repository.save(
        scope.app(),
        new ScheduleRepository.Spec(
            schedule.name(),
            resolveCron(schedule),
            schedule.zone().getId(),
            names.getQueueId(requireNonNullElse(schedule.queue(), NameIdCache.INTERNAL_QUEUE)),
            names.getTypeId(schedule.workflowName()),
            withFireTime,
            encoded,
            schedule.missed(),
            schedule.overlap(),
            declared));
  }

  /// Returns the expression to store. One that the schedule already has is kept even if it is
  /// ambiguous, so that an application that declares it again launches and fires as before.
  private String resolveCron(ScheduleDefinition schedule) {
    String cron = schedule.cron();
    Optional<String> ambiguity =
        CronDialects.findAmbiguity(CronParser.splitFields(cron))
            .map(cause ->
                "The cron expression \"%s\" of schedule '%s' is ambiguous: %s."
                    .formatted(cron, schedule.name(), cause));
    String normalized = CronSchedule.normalizeMinutes(cron, schedule.zone());
    if (ambiguity.isEmpty() && normalized.equals(cron)) {
      return cron;
    }
    if (findAll().stream()
        .map(ScheduleRepository.StoredSchedule::spec)
        .anyMatch(stored -> stored.name().equals(schedule.name()) && stored.cron().equals(cron))) {
      ambiguity.ifPresent(message ->
          LoggerFactory.getLogger(ScheduleService.class)
              .warn("{} It is already stored, so it fires as before.", message));
      return cron;
    }
    if (ambiguity.isPresent()) {
      throw new DBOSException(ambiguity.get());
    }
    return normalized;
  }

  public ScheduleRepository.StoredSchedule getByName(String name) {
    return repository.getByName(scope, name);
  }

  public void setPaused(String name, boolean paused) {
    repository.setPaused(getByName(name), paused);
  }

  public void delete(String name) {
    repository.delete(getByName(name));
  }

  List<ScheduleRepository.StoredSchedule> findAll() {
    return repository.findAll(scope);
  }

  public List<ScheduleInfo> list() {
    return findAll().stream().map(ScheduleService::toInfo).toList();
  }

  private static ScheduleInfo toInfo(ScheduleRepository.StoredSchedule schedule) {
    ScheduleRepository.Spec spec = schedule.spec();
    return new ScheduleInfo(
        schedule.app(),
        spec.name(),
        spec.cron(),
        ZoneId.of(spec.zone()),
        schedule.workflowName(),
        schedule.queue(),
        spec.missed(),
        spec.overlap(),
        spec.declared(),
        schedule.paused(),
        schedule.paused() ? null : ScheduleTrigger.getNextFireTime(schedule));
  }
}
