package org.dbos4j;

import module java.base;

import java.sql.Connection;
import org.dbos4j.internal.db.migration.DeploymentScripts;
import org.dbos4j.internal.engine.ClientRuntime;
import org.dbos4j.internal.engine.Engine;
import org.dbos4j.internal.engine.SystemDatabaseFactory;
import org.dbos4j.internal.engine.WorkflowRegistry;
import org.dbos4j.internal.execution.operation.ExecutionScope;
import org.dbos4j.internal.execution.operation.WorkflowOperations;
import org.dbos4j.internal.model.request.WorkflowDefinition;
import org.dbos4j.internal.proxy.DurableClass;
import org.dbos4j.internal.util.Preconditions;
import org.dbos4j.internal.util.Threads;
import org.jspecify.annotations.Nullable;

/// Runs durable workflows in this process. Register classes and queues, then [#launch]. A launched
/// instance is thread-safe, and keeps the JVM alive until it is closed.
public final class DBOS extends DBOSAccess {

  private final Config config;
  private final WorkflowRegistry registry = new WorkflowRegistry(this::getOperations);
  private final Map<String, QueueLimits> queues = new LinkedHashMap<>();
  private final List<DBOSListener> listeners = new ArrayList<>();
  private Supplier<@Nullable Connection> ambientTransaction = () -> null;
  private volatile @Nullable Engine engine;
  private volatile boolean closed;
  private @Nullable Thread shutdownHook = Threads.newDaemon("shutdown", this::close);

  /// Does not connect to the database before [#launch].
  public DBOS(Config config) {
    this.config = config;
  }

  /// Creates the database if it is missing and brings the schema up to date, as a deployment step.
  public static void migrate(Config config) {
    SystemDatabaseFactory.open(config.database(), /* migrate= */ true).close();
  }

  /// The SQL that sets up a new schema, for a deployment's own tools. Run it as one transaction.
  public static String migrationScript(String schema) {
    Settings.checkIdentifier("schema", schema);
    return DeploymentScripts.getMigrationScript(schema);
  }

  /// The SQL that grants an existing role the privileges for a process with `migrate(false)`. Run
  /// it as the schema's owner after each migration.
  public static String grantScript(String schema, String role) {
    Settings.checkIdentifier("schema", schema);
    Settings.checkIdentifier("role", role);
    return DeploymentScripts.getGrantScript(schema, role);
  }

  public Config config() {
    return config;
  }

  /// Constructs an object whose [Workflow] and [Step] methods are durable.
  public <T> T register(Class<T> type, @Nullable Object... constructorArguments) {
    return construct(null, type, constructorArguments);
  }

  /// Like [#register], for one of several objects of a class. Its workflows are stored as
  /// `Class.method@instanceName`.
  public <T> T registerNamed(
      String instanceName, Class<T> type, @Nullable Object... constructorArguments) {
    return construct(
        Preconditions.checkName("instanceName", instanceName), type, constructorArguments);
  }

  /// For a container that constructs objects itself: the subclass to construct in place of `type`,
  /// which has the same constructors. Pass the object to [#adopt].
  public static <T> Class<? extends T> durableSubclass(Class<T> type) {
    return DurableClass.of(type).getSubclass();
  }

  /// Registers an object of a [#durableSubclass], under an instance name if one is given.
  public synchronized <T> void adopt(T object, @Nullable String instanceName) {
    checkNotLaunched("Register objects");
    registry.register(DurableClass.ofInstance(object), object, instanceName);
  }

  private <T> T construct(
      @Nullable String instanceName, Class<T> type, @Nullable Object @Nullable [] arguments) {
    checkNotLaunched("Register objects");
    // Java passes a single null as the varargs array itself.
    T object = DurableClass.of(type).construct(arguments == null ? new Object[] {null} : arguments);
    adopt(object, instanceName);
    return object;
  }

  /// Begins the declaration of a queue, which [Queue.Builder#register] completes.
  public Queue.Builder queue(String name) {
    return new Queue.Builder(this, Queue.checkName(name));
  }

  synchronized void declareQueue(String queue, QueueLimits limits) {
    checkNotLaunched("Register queues");
    if (queues.putIfAbsent(queue, limits) != null) {
      throw new DBOSException("The queue '" + queue + "' is already registered.");
    }
  }

  public synchronized void addListener(DBOSListener listener) {
    checkNotLaunched("Add listeners");
    listeners.add(listener);
  }

  /// For a framework that manages transactions: `current` gives the connection of the calling
  /// thread's transaction on the system database, or null. `start`, `enqueue` and `send` then join
  /// it.
  public synchronized void joinTransactions(Supplier<@Nullable Connection> current) {
    checkNotLaunched("Call joinTransactions");
    ambientTransaction = current;
  }

  /// For a container that wraps methods: sets the advice for the steps of all objects.
  public synchronized void adviseSteps(StepAdvice advice) {
    checkNotLaunched("Call adviseSteps");
    registry.setAdvice(advice);
  }

  /// For a container with configuration placeholders: applies `resolver` to the `cron`, `zone` and
  /// `queue` of each [Recurring] annotation. It affects the objects that are registered afterwards.
  public synchronized void resolvePlaceholders(UnaryOperator<String> resolver) {
    checkNotLaunched("Call resolvePlaceholders");
    registry.setPlaceholderResolver(resolver);
  }

  /// For a container that calls [#close] itself. Otherwise a shutdown hook calls it.
  public synchronized void disableShutdownHook() {
    checkNotLaunched("Disable the shutdown hook");
    shutdownHook = null;
  }

  /// Connects, migrates, and starts to run queued and recovered workflows.
  ///
  /// @throws DBOSException naming the cause; the launch may then be tried again
  public synchronized void launch() {
    checkNotLaunched("Call launch once, and register everything");
    Engine prepared = new Engine(config, registry, queues, listeners, ambientTransaction);
    engine = prepared;
    try {
      prepared.start();
    } catch (RuntimeException | Error e) {
      prepared.close(Duration.ZERO);
      engine = null;
      throw e;
    }
    if (shutdownHook != null) {
      Runtime.getRuntime().addShutdownHook(shutdownHook);
    }
  }

  /// Starts a workflow in the background, and returns once it is committed.
  ///
  /// @param call makes exactly one workflow call and returns its value unchanged
  public <T extends @Nullable Object> WorkflowHandle<T> start(Call<T, ?> call) {
    return start(call, WorkflowOptions.defaults());
  }

  public <T extends @Nullable Object> WorkflowHandle<T> start(
      Call<T, ?> call, WorkflowOptions options) {
    WorkflowOperations operations = getOperations();
    return operations.start(
        WorkflowRegistry.capture(operations, call, Options.unwrap(options)),
        /* mayJoinTransaction= */ true);
  }

  public WorkflowHandle<@Nullable Void> start(Action<?> call) {
    return start(call, WorkflowOptions.defaults());
  }

  public WorkflowHandle<@Nullable Void> start(Action<?> call, WorkflowOptions options) {
    WorkflowOperations operations = getOperations();
    return operations.start(
        WorkflowRegistry.capture(operations, call, Options.unwrap(options)),
        /* mayJoinTransaction= */ true);
  }

  /// The state of this process. It returns at once, even while the database is unavailable, so its
  /// problems may be some seconds old.
  public Health health() {
    ExecutionScope.rejectInWorkflowCode("DBOS.health");
    Engine launched = engine;
    if (launched == null || closed) {
      String reason =
          closed ? "This DBOS instance is closed." : "This DBOS instance is not launched.";
      return new Health(false, reason, false, false, 0, List.of());
    }
    return launched.checkHealth();
  }

  @Override
  @Nullable String getOwnVersion() {
    return config.appVersion();
  }

  @Override
  ClientRuntime getRuntime() {
    return getEngine().getRuntime();
  }

  @Override
  @Nullable WorkflowDefinition findDefinition(String name) {
    return registry.findDefinition(name);
  }

  private Engine getEngine() {
    Engine launched = engine;
    if (launched == null) {
      throw new DBOSException(
          closed
              ? "This DBOS instance is closed."
              : "This DBOS instance is not launched: call launch.");
    }
    return launched;
  }

  private void checkNotLaunched(String action) {
    if (closed) {
      throw new DBOSException("This DBOS instance is closed. Create a new one.");
    }
    if (engine != null) {
      throw new DBOSException(action + " before launch.");
    }
  }

  /// Closes within the `shutdownTimeout` setting: see [#close(Duration)].
  @Override
  public void close() {
    close(config.shutdownTimeout());
  }

  /// Stops claiming, lets running steps finish, stores their results and releases the unfinished
  /// workflows. A step that exceeds `timeout` is interrupted, and runs again on the next owner.
  public void close(Duration timeout) {
    rejectInOwnWorkflow("close");
    synchronized (this) {
      closed = true;
      Engine launched = engine;
      if (launched != null) {
        launched.close(timeout);
        removeShutdownHook();
      }
    }
  }

  /// Like [#close()], except that [#launch] may be called again. Handles from before the stop are
  /// unusable afterwards: get new ones from [#handle].
  public void stop() {
    rejectInOwnWorkflow("stop");
    synchronized (this) {
      Engine launched = engine;
      if (launched != null && !closed) {
        launched.close(config.shutdownTimeout());
        removeShutdownHook();
        engine = null;
      }
    }
  }

  private void rejectInOwnWorkflow(String action) {
    Engine launched = engine;
    if (launched != null && ExecutionScope.isRunBy(launched.getRuntime().getOperations())) {
      throw new DBOSException("A workflow cannot " + action + " the DBOS instance that runs it.");
    }
  }

  private void removeShutdownHook() {
    try {
      if (shutdownHook != null) {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
      }
    } catch (IllegalStateException _) {
      // The JVM is already exiting.
    }
  }
}
