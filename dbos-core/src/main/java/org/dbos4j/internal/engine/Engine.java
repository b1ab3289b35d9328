package org.dbos4j.internal.engine;

import static java.util.Objects.requireNonNullElse;

import module java.base;

import java.sql.Connection;
import org.dbos4j.Config;
import org.dbos4j.DBOSException;
import org.dbos4j.DBOSListener;
import org.dbos4j.Health;
import org.dbos4j.InvalidSettingException;
import org.dbos4j.Problem;
import org.dbos4j.QueueLimits;
import org.dbos4j.internal.db.NameIdCache;
import org.dbos4j.internal.db.admin.PurgeOperation;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.queue.QueueMaintenance;
import org.dbos4j.internal.db.queue.QueuePollQuery;
import org.dbos4j.internal.db.task.LeaseRepository;
import org.dbos4j.internal.db.task.TaskRepository;
import org.dbos4j.internal.execution.CancellationMonitor;
import org.dbos4j.internal.execution.CarrierMonitor;
import org.dbos4j.internal.execution.ClaimReleaser;
import org.dbos4j.internal.execution.FailureLog;
import org.dbos4j.internal.execution.LoadedWorkflows;
import org.dbos4j.internal.execution.WorkflowContextFactory;
import org.dbos4j.internal.execution.WorkflowExecutor;
import org.dbos4j.internal.execution.WorkflowRunner;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.HeartbeatConnection;
import org.dbos4j.internal.management.ProblemMonitor;
import org.dbos4j.internal.management.RetentionService;
import org.dbos4j.internal.model.request.ScheduleDefinition;
import org.dbos4j.internal.model.request.WorkflowDefinition;
import org.dbos4j.internal.queue.Dispatcher;
import org.dbos4j.internal.queue.QueueMonitor;
import org.dbos4j.internal.recovery.LeaseManager;
import org.dbos4j.internal.recovery.OrphanedClaimMonitor;
import org.dbos4j.internal.schedule.ScheduleService;
import org.dbos4j.internal.schedule.Scheduler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Wires the services that run workflows, starts them, and closes them in the reverse order.
public final class Engine {
  private static final Logger log = LoggerFactory.getLogger(Engine.class);

  private final Config config;
  private final ClientRuntime runtime;
  private final LoadedWorkflows loaded = new LoadedWorkflows();
  private final WorkflowExecutor executor;
  private final LeaseManager leases;
  private final OrphanedClaimMonitor orphanedClaims;
  private final HeartbeatConnection heartbeat;
  private final QueueMonitor queueMonitor;
  private final Dispatcher dispatcher;
  private final Scheduler scheduler;
  private final ProblemMonitor problems;
  private final Deque<Runnable> closeActions = new ArrayDeque<>();
  private volatile Duration shutdownTimeout = Duration.ZERO;

  /// Connects and prepares, but runs no workflow before [#start].
  public Engine(
      Config config,
      WorkflowRegistry registry,
      Map<String, QueueLimits> queues,
      List<DBOSListener> listeners,
      Supplier<@Nullable Connection> ambientTransaction) {
    this.config = config;
    String version = config.appVersion();
    if (version == null) {
      throw new InvalidSettingException(
          "appVersion",
          "is missing. Set it, or DBOS__APPVERSION, and change it whenever a deploy changes the steps"
              + " of a workflow.");
    }
    try {
      Database database = SystemDatabaseFactory.open(config.database(), config.migrate());
      runtime =
          new ClientRuntime(
              database,
              config.database(),
              config.appName(),
              config.useListenNotify(),
              listeners,
              ambientTransaction);
      closeActions.push(runtime::close);
      runtime.getOperations().setAdvice(registry.getAdvice());
      NotificationBus notifications = runtime.notifications;
      Map<Integer, WorkflowDefinition> definitions = indexByTypeId(registry.getDefinitions());
      int[] typeIds = definitions.keySet().stream().mapToInt(id -> id).toArray();
      List<Dispatcher.ServedQueue> served = declareQueues(queues);
      int versionId = runtime.names.getVersionId(version);

      executor = createExecutor(definitions);
      var holder =
          new LeaseRepository.Holder(
              config.appName(),
              config.executorId(),
              "pid " + ProcessHandle.current().pid(),
              served.stream().mapToInt(Dispatcher.ServedQueue::id).toArray(),
              typeIds,
              config.leaseDuration());
      var leaseRepository = new LeaseRepository(database, notifications);
      leases =
          new LeaseManager(
              database,
              leaseRepository,
              notifications,
              runtime.listeners,
              versionId,
              holder,
              executor::onLeaseChanged,
              runtime.names::verifyIds);
      orphanedClaims =
          new OrphanedClaimMonitor(
              leaseRepository, leases::getLease, loaded::holdsClaim, config.leaseDuration());
      heartbeat =
          new HeartbeatConnection(
              database,
              leases.getHeartbeatInterval(),
              leases,
              config.useListenNotify() ? notifications::receive : null,
              notifications::catchUp);
      queueMonitor =
          new QueueMonitor(
              new QueuePollQuery(database, runtime.clock, versionId, typeIds),
              new QueueMaintenance(database, notifications, versionId, typeIds),
              runtime.clock,
              notifications,
              heartbeat::isListening);
      dispatcher =
          new Dispatcher(
              runtime.writes::submitClaim,
              executor::launch,
              queueMonitor,
              leases::getLease,
              typeIds,
              served,
              config.maxLoadedWorkflows());
      scheduler = createScheduler(registry.getSchedules(), queues.keySet());
      problems = new ProblemMonitor(database, runtime.createInspector());
    } catch (RuntimeException | Error e) {
      close(Duration.ZERO);
      throw e;
    }
  }

  private Map<Integer, WorkflowDefinition> indexByTypeId(
      Collection<WorkflowDefinition> definitions) {
    runtime.names.loadTypes(definitions.stream().map(WorkflowDefinition::name).toList());
    return definitions.stream()
        .collect(Collectors.toMap(each -> runtime.names.getTypeId(each.name()), each -> each));
  }

  /// Stores the limits of the queues that this process serves, and returns those queues. A process
  /// that only enqueues does not affect a queue's limits.
  private List<Dispatcher.ServedQueue> declareQueues(Map<String, QueueLimits> registered) {
    Collection<String> servedNames = requireNonNullElse(config.listenQueues(), registered.keySet());
    for (String name : servedNames) {
      if (!registered.containsKey(name)) {
        throw new InvalidSettingException(
            "listenQueues", "names '" + name + "', which is not a registered queue.");
      }
    }
    runtime.names.loadQueues(
        Stream.concat(registered.keySet().stream(), Stream.of(NameIdCache.INTERNAL_QUEUE))
            .toList());
    List<Dispatcher.ServedQueue> served = new ArrayList<>();
    registered.forEach((name, limits) -> {
      if (servedNames.contains(name)) {
        served.add(new Dispatcher.ServedQueue(runtime.getOwnQueueId(name), name, limits));
      }
    });
    served.forEach(queue -> runtime.queues.declareLimits(queue.id(), queue.limits()));
    served.add(
        new Dispatcher.ServedQueue(
            runtime.getOwnQueueId(NameIdCache.INTERNAL_QUEUE),
            NameIdCache.INTERNAL_QUEUE,
            QueueLimits.NONE));
    return served;
  }

  private WorkflowExecutor createExecutor(Map<Integer, WorkflowDefinition> definitions) {
    TaskRepository tasks = new TaskRepository(runtime.database, runtime.notifications);
    var monitor =
        new CancellationMonitor(
            loaded,
            tasks,
            runtime.cancellations,
            runtime.clock,
            runtime.notifications,
            config.outcomePollInterval(),
            /* quarantinePeriod= */ config.leaseDuration().multipliedBy(3));
    closeActions.push(monitor::close);
    runtime.poller.setLocalWorkflows(loaded::contains);
    runtime.clock.onJump(loaded::notifyAllWaiters);
    var contexts =
        new WorkflowContextFactory(
            definitions,
            runtime.histories,
            runtime.writes,
            tasks,
            runtime.poller,
            runtime.listeners,
            runtime.clock,
            runtime.getOperations());
    return new WorkflowExecutor(
        contexts,
        new WorkflowRunner(tasks, runtime.cancellations),
        new ClaimReleaser(runtime.writes, tasks, runtime.poller, loaded, new FailureLog()),
        monitor,
        loaded);
  }

  private Scheduler createScheduler(
      List<ScheduleDefinition> declared, Set<String> registeredQueues) {
    ScheduleService schedules = runtime.createScheduleService(null);
    for (ScheduleDefinition schedule : declared) {
      if (schedule.queue() != null && !registeredQueues.contains(schedule.queue())) {
        throw new DBOSException(
            "The schedule of %s names '%s', which is not a registered queue."
                .formatted(schedule.name(), schedule.queue()));
      }
      schedules.save(schedule, null, /* declared= */ true);
    }
    Set<String> names = declared.stream().map(ScheduleDefinition::name).collect(Collectors.toSet());
    return new Scheduler(
        schedules,
        runtime.createScheduleTrigger(),
        runtime.clock,
        runtime.notifications,
        names,
        config.schedulerPollingInterval());
  }

  public ClientRuntime getRuntime() {
    return runtime;
  }

  public void start() {
    closeActions.push(leases::close);
    leases.start();
    closeActions.push(heartbeat::close);
    heartbeat.start(/* keepJvmAlive= */ true);
    // The heartbeat continues until the last step has ended and the last write is committed.
    closeActions.push(runtime.writes::close);
    CarrierMonitor carriers = new CarrierMonitor(loaded);
    closeActions.push(carriers::close);
    carriers.start();
    closeActions.push(() -> executor.drain(shutdownTimeout));
    closeActions.push(queueMonitor::close);
    closeActions.push(dispatcher::close);
    runtime.submitter.setDispatcher(dispatcher);
    queueMonitor.start(dispatcher);
    closeActions.push(orphanedClaims::close);
    orphanedClaims.start();
    closeActions.push(scheduler::close);
    scheduler.start();
    closeActions.push(problems::close);
    problems.start(config.leaseDuration().multipliedBy(2));
    if (config.retention() != null) {
      var retention =
          new RetentionService(
              new PurgeOperation(runtime.database),
              runtime.clock,
              config.appName(),
              config.retention());
      closeActions.push(retention::close);
      retention.start();
    }
  }

  public Health checkHealth() {
    List<Problem> latest = problems.getProblems();
    String outage = runtime.database.getOutage();
    return new Health(
        outage == null,
        outage,
        leases.getLease().isValid(),
        heartbeat.isListening(),
        loaded.getCount(),
        latest);
  }

  public void close(Duration timeout) {
    shutdownTimeout = timeout;
    for (Runnable action = closeActions.poll(); action != null; action = closeActions.poll()) {
      try {
        action.run();
      } catch (RuntimeException e) {
        log.warn("A part of the shutdown failed", e);
      }
    }
  }
}
