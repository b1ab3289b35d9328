package org.dbos4j.console;

import module java.base;

import org.dbos4j.ChangeOptions;
import org.dbos4j.DBOSAccess;
import org.dbos4j.QueueControl;
import org.dbos4j.QueueLimits;
import org.dbos4j.Queues;
import org.dbos4j.RateLimit;
import org.dbos4j.Schedules;
import org.dbos4j.Versions;
import org.dbos4j.Workflows;
import org.jspecify.annotations.Nullable;

/// The POST handlers. The target of an action is in the query string, because browsers normalize
/// line breaks in form fields.
record ActionHandlers(DBOSAccess dbos, StatisticsCache statistics) {
  /// The URL to redirect to, and the flash message to show there.
  record Result(String redirectUrl, String message) {}

  private static final String ALREADY_ENDED = "Nothing changed: it is finished or being cancelled.";
  private static final String ALREADY_ACTIVE = "Nothing changed: it is already in progress.";

  /// Returns null if `path` is not the path of an action.
  @Nullable Function<Request, Result> findHandler(String path) {
    return switch (path) {
      case "/workflow/cancel" -> changeWorkflow(Workflows::cancel, "Cancelled.", ALREADY_ENDED);
      case "/workflow/resume" -> changeWorkflow(Workflows::resume, "Resumed.", ALREADY_ACTIVE);
      case "/workflow/retry" ->
          changeWorkflow(Workflows::retry, "Retrying from the failed call.", ALREADY_ACTIVE);
      case "/workflow/fork" -> this::forkWorkflow;
      case "/queues/pause" -> changeQueue(QueueControl::pause, "is paused");
      case "/queues/resume" -> changeQueue(QueueControl::resume, "is resumed");
      case "/queues/limits" -> this::changeLimits;
      case "/queues/reset" -> changeQueue(QueueControl::resetLimits, "uses its declared limits");
      case "/schedules/pause" -> changeSchedule(Schedules::pause, "paused");
      case "/schedules/resume" -> changeSchedule(Schedules::resume, "resumed");
      case "/schedules/trigger" -> this::triggerSchedule;
      case "/versions/retire" -> changeVersion(Versions::retire, "retired");
      case "/versions/unretire" -> changeVersion(Versions::unretire, "no longer retired");
      case "/versions/move" -> this::moveWorkflows;
      default -> null;
    };
  }

  private Function<Request, Result> changeWorkflow(
      BiPredicate<Workflows, String> change, String ifChanged, String ifUnchanged) {
    return request -> {
      String id = request.getField("id");
      return redirectToWorkflow(id, change.test(dbos.workflows(), id) ? ifChanged : ifUnchanged);
    };
  }

  private Result forkWorkflow(Request request) {
    Integer position = request.getIntField("position");
    if (position == null) {
      throw new HttpException(400, "position is required.");
    }
    String version = request.getTrimmedField("version");
    ChangeOptions options =
        version == null ? ChangeOptions.defaults() : ChangeOptions.defaults().version(version);
    return redirectToWorkflow(
        dbos.workflows()
            .fork(request.getField("id"), position, request.getTrimmedField("newId"), options),
        "This is the fork. It executes again from position " + position + ".");
  }

  private Result changeLimits(Request request) {
    QueueLimits limits =
        QueueLimits.NONE
            .concurrency(request.getIntField("concurrency"))
            .workerConcurrency(request.getIntField("workerConcurrency"))
            .keyConcurrency(request.getIntField("keyConcurrency"))
            .rate(parseRate(request, "rate"))
            .keyRate(parseRate(request, "keyRate"));
    return changeQueue(queue -> queue.changeLimits(_ -> limits), "has new limits").apply(request);
  }

  private static @Nullable RateLimit parseRate(Request request, String field) {
    Integer count = request.getIntField(field);
    if (count == null) {
      return null;
    }
    String seconds = request.getField(field + "Seconds").strip();
    if (!seconds.matches("\\d{1,9}|\\d{0,9}\\.\\d{1,9}")) {
      throw new HttpException(
          400,
          "%sSeconds must be a period in seconds, such as 60 or 0.5, but was '%s'."
              .formatted(field, seconds));
    }
    return new RateLimit(
        count, Duration.ofNanos(new BigDecimal(seconds).movePointRight(9).longValueExact()));
  }

  private Result moveWorkflows(Request request) {
    long movedCount = getVersions(request).move(request.getField("name"), request.getField("to"));
    statistics.versions.invalidate();
    return new Result(
        "/versions", "Workflows moved to " + request.getField("to") + ": " + movedCount + ".");
  }

  private static Result redirectToWorkflow(String id, String message) {
    return new Result("/workflow?id=" + Request.encode(id), message);
  }

  private Result triggerSchedule(Request request) {
    String id = getSchedules(request).trigger(request.getField("name"));
    return redirectToWorkflow(id, "Run started.");
  }

  private Function<Request, Result> changeQueue(Consumer<QueueControl> change, String effect) {
    return request -> {
      String app = request.getTrimmedField("app");
      Queues queues = app == null ? dbos.queues() : dbos.queues().of(app);
      change.accept(queues.get(request.getField("name")));
      statistics.queues.invalidate();
      return new Result("/queues", "Queue " + request.getField("name") + " " + effect + ".");
    };
  }

  private Function<Request, Result> changeSchedule(
      BiConsumer<Schedules, String> change, String state) {
    return request -> {
      String name = request.getField("name");
      change.accept(getSchedules(request), name);
      return new Result("/schedules", "Schedule " + name + " is " + state + ".");
    };
  }

  private Function<Request, Result> changeVersion(
      BiConsumer<Versions, String> change, String state) {
    return request -> {
      change.accept(getVersions(request), request.getField("name"));
      statistics.versions.invalidate();
      return new Result("/versions", "Version " + request.getField("name") + " is " + state + ".");
    };
  }

  private Schedules getSchedules(Request request) {
    String app = request.getTrimmedField("app");
    return app == null ? dbos.schedules() : dbos.schedules().of(app);
  }

  private Versions getVersions(Request request) {
    return dbos.versions().of(request.getField("app"));
  }
}
