package org.dbos4j.internal.engine;

import static java.util.Objects.requireNonNullElse;

import module java.base;

import java.sql.Connection;
import org.dbos4j.ClientConfig;
import org.dbos4j.DBOSListener;
import org.dbos4j.DatabaseSettings;
import org.dbos4j.internal.client.ConditionPoller;
import org.dbos4j.internal.client.ListenerDispatcher;
import org.dbos4j.internal.client.StreamReader;
import org.dbos4j.internal.client.UnlimitedQueueCache;
import org.dbos4j.internal.client.WorkflowSubmitter;
import org.dbos4j.internal.codec.Codec;
import org.dbos4j.internal.db.AppScope;
import org.dbos4j.internal.db.DatabaseClock;
import org.dbos4j.internal.db.NameIdCache;
import org.dbos4j.internal.db.admin.CancelOperation;
import org.dbos4j.internal.db.admin.VersionRepository;
import org.dbos4j.internal.db.admin.WorkflowExporter;
import org.dbos4j.internal.db.notify.NotificationBus;
import org.dbos4j.internal.db.queue.QueueRepository;
import org.dbos4j.internal.db.search.CatalogQuery;
import org.dbos4j.internal.db.task.HistoryRepository;
import org.dbos4j.internal.db.task.LeaseRepository;
import org.dbos4j.internal.db.task.ScheduleRepository;
import org.dbos4j.internal.db.task.WaitConditionQuery;
import org.dbos4j.internal.db.task.WorkflowLookup;
import org.dbos4j.internal.db.write.WriteRouter;
import org.dbos4j.internal.execution.operation.MessageOperations;
import org.dbos4j.internal.execution.operation.WorkflowHandleImpl;
import org.dbos4j.internal.execution.operation.WorkflowOperations;
import org.dbos4j.internal.jdbc.Database;
import org.dbos4j.internal.jdbc.HeartbeatConnection;
import org.dbos4j.internal.jdbc.StatementBatch;
import org.dbos4j.internal.management.WorkflowAdmin;
import org.dbos4j.internal.management.WorkflowExplainer;
import org.dbos4j.internal.management.WorkflowInspector;
import org.dbos4j.internal.schedule.ScheduleService;
import org.dbos4j.internal.schedule.ScheduleTrigger;
import org.jspecify.annotations.Nullable;

/// The services that a `DBOS` and a `DBOSClient` share. The management services are stateless and
/// created on demand, so a launch does not load their SQL.
public final class ClientRuntime implements AutoCloseable {
  final Database database;
  final AppScope scope;
  final Codec codec;
  final ListenerDispatcher listeners;
  final DatabaseClock clock;
  final NotificationBus notifications;
  final NameIdCache names;
  final WriteRouter writes;
  final WorkflowLookup lookup;
  final HistoryRepository histories;
  final QueueRepository queues;
  final CancelOperation cancellations;
  final ConditionPoller poller;
  final WorkflowSubmitter submitter;
  private final WorkflowOperations operations;

  /// Takes ownership of `database`.
  ///
  /// @param notifying whether to send notifications to other processes
  /// @param ambientTransaction supplies the calling thread's transaction, if a framework manages
  ///   one
  ClientRuntime(
      Database database,
      DatabaseSettings settings,
      String app,
      boolean notifying,
      List<DBOSListener> userListeners,
      Supplier<@Nullable Connection> ambientTransaction) {
    this.database = database;
    try {
      codec = new Codec(settings.serializer(), settings.maxValueBytes());
      clock = new DatabaseClock(database);
    } catch (RuntimeException | Error e) {
      database.close();
      throw e;
    }
    scope = new AppScope(app, null);
    listeners = new ListenerDispatcher(userListeners);
    notifications = new NotificationBus(database, notifying, settings.notificationCoalesce());
    notifications.start();
    names = new NameIdCache(database, app);
    writes = new WriteRouter(database, app, notifications);
    lookup = new WorkflowLookup(database, scope);
    histories = new HistoryRepository(database);
    queues = new QueueRepository(database, notifications);
    cancellations = new CancelOperation(database, notifications);
    poller =
        new ConditionPoller(
            new WaitConditionQuery(database), notifications, settings.outcomePollInterval());
    submitter =
        new WorkflowSubmitter(
            writes,
            names,
            notifications,
            clock,
            codec,
            listeners,
            new UnlimitedQueueCache(database, queues),
            scope);
    operations =
        new WorkflowOperations(
            submitter,
            writes,
            new MessageOperations(writes, lookup, poller, codec, ambientTransaction),
            new WorkflowHandleImpl.Services(lookup, poller, cancellations, codec),
            database,
            ambientTransaction);
  }

  /// Connects a client, which never migrates.
  public static ClientRuntime connect(ClientConfig config) {
    return new ClientRuntime(
        SystemDatabaseFactory.open(config.database(), /* migrate= */ false),
        config.database(),
        requireNonNullElse(config.appName(), AppScope.UNASSIGNED),
        /* notifying= */ true,
        List.of(),
        () -> null);
  }

  /// Starts a connection that only listens for notifications. The caller closes it.
  public HeartbeatConnection startListening() {
    var connection =
        new HeartbeatConnection(
            database,
            Duration.ofSeconds(2),
            () -> new StatementBatch().withoutDurability(),
            notifications::receive,
            notifications::catchUp);
    connection.start(/* keepJvmAlive= */ false);
    return connection;
  }

  public WorkflowOperations getOperations() {
    return operations;
  }

  public QueueRepository getQueues() {
    return queues;
  }

  public int getOwnQueueId(String name) {
    return names.getQueueId(name);
  }

  public AppScope getScope(@Nullable String onlyApp) {
    return scope.narrowTo(onlyApp);
  }

  public Instant readTime() {
    return clock.sync();
  }

  public StreamReader createStreamReader() {
    return new StreamReader(database, histories, lookup, poller, codec);
  }

  public WorkflowInspector createInspector() {
    return new WorkflowInspector(database, scope, lookup);
  }

  public WorkflowExplainer createExplainer(String workflowId) {
    return new WorkflowExplainer(createInspector(), clock, workflowId);
  }

  public WorkflowAdmin createAdmin() {
    return new WorkflowAdmin(database, notifications, scope, lookup);
  }

  public WorkflowExporter createExporter() {
    return new WorkflowExporter(database, notifications, names, lookup);
  }

  public CatalogQuery createCatalogQuery() {
    return new CatalogQuery(database);
  }

  public VersionRepository createVersionRepository() {
    return new VersionRepository(
        database,
        notifications,
        createCatalogQuery(),
        new LeaseRepository(database, notifications));
  }

  public ScheduleService createScheduleService(@Nullable String onlyApp) {
    return new ScheduleService(
        new ScheduleRepository(database, notifications), names, codec, scope.narrowTo(onlyApp));
  }

  public ScheduleTrigger createScheduleTrigger() {
    return new ScheduleTrigger(database, writes, notifications, clock, codec, scope);
  }

  @Override
  public void close() {
    writes.close();
    poller.close();
    notifications.close();
    database.close();
  }
}
