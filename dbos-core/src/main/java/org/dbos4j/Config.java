package org.dbos4j;

import module java.base;

import org.jspecify.annotations.Nullable;

/// The settings of a process that runs workflows. [Builder] documents each one. An invalid setting
/// is rejected with an [InvalidSettingException].
///
/// Components will be added, so the constructor and record patterns are not stable API: use
/// [#builder], [#of] or [#fromEnv].
public record Config(
    String appName,
    DatabaseSettings database,
    @Nullable String appVersion,
    String executorId,
    boolean migrate,
    @Nullable List<String> listenQueues,
    Duration schedulerPollingInterval,
    Duration leaseDuration,
    int maxLoadedWorkflows,
    Duration shutdownTimeout,
    @Nullable Duration retention)
    implements DatabaseAccessors {

  public Config {
    Settings.checkAppName(appName);

    if (appVersion != null) {
      Settings.checkText("appVersion", appVersion, 256);
    }
    Settings.checkText("executorId", executorId, 256);
    if (listenQueues != null) {
      Settings.check(
          listenQueues.stream().allMatch(Objects::nonNull),
          "listenQueues",
          "must not contain null");
      listenQueues = List.copyOf(listenQueues);
    }
    Settings.checkDuration(
        "schedulerPollingInterval", schedulerPollingInterval, Settings.MILLISECOND);
    Settings.checkDuration("leaseDuration", leaseDuration, Duration.ofMillis(500));
    Settings.checkAtLeastOne("maxLoadedWorkflows", maxLoadedWorkflows);
    Settings.checkDuration("shutdownTimeout", shutdownTimeout, Duration.ZERO);
    if (retention != null) {
      Settings.checkDuration("retention", retention, Settings.MILLISECOND);
    }
  }

  /// Starts from the defaults.
  ///
  /// @param appName marks this application's rows among those that share the database: 3 to 256 of
  ///   `a-z 0-9 - _`
  public static Builder builder(String appName) {
    return new Builder(appName, System.getenv());
  }

  /// The defaults, on the database at a URL. The version comes from `DBOS__APPVERSION`.
  public static Config of(String appName, String databaseUrl) {
    return builder(appName).databaseUrl(Settings.checkNotNull("databaseUrl", databaseUrl)).build();
  }

  /// The defaults, on the database at `DBOS_SYSTEM_DATABASE_URL`. If that is unset, `launch` fails.
  public static Config fromEnv(String appName) {
    return fromEnv(appName, System.getenv());
  }

  static Config fromEnv(String appName, Map<String, String> env) {
    return new Builder(appName, env)
        .databaseUrl(Settings.getVariable(env, "DBOS_SYSTEM_DATABASE_URL"))
        .build();
  }

  /// A builder that starts from these settings.
  public Builder toBuilder() {
    return new Builder(appName, Map.of(), database)
        .appVersion(appVersion)
        .executorId(executorId)
        .migrate(migrate)
        .listenQueues(listenQueues)
        .schedulerPollingInterval(schedulerPollingInterval)
        .leaseDuration(leaseDuration)
        .maxLoadedWorkflows(maxLoadedWorkflows)
        .shutdownTimeout(shutdownTimeout)
        .retention(retention);
  }

  /// A limit on concurrent polling reads, so that waiters leave connections for other work.
  public static final class PollingConcurrency {
    private static final int HALF_THE_POOL = 0;

    private final int maxReads;

    private PollingConcurrency(int maxReads) {
      this.maxReads = maxReads;
    }

    /// The default: half of `maxConnections`, and at least one.
    public static PollingConcurrency halfThePool() {
      return new PollingConcurrency(HALF_THE_POOL);
    }

    /// No limit.
    public static PollingConcurrency unlimited() {
      return new PollingConcurrency(Integer.MAX_VALUE);
    }

    /// At most this many, which must be one or more.
    public static PollingConcurrency atMost(int reads) {
      Settings.checkAtLeastOne("pollingConcurrency", reads);
      return new PollingConcurrency(reads);
    }

    /// The limit for a pool of this size; [Integer#MAX_VALUE] if there is none.
    public int limit(int maxConnections) {
      return maxReads == HALF_THE_POOL ? Math.max(1, maxConnections / 2) : maxReads;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof PollingConcurrency that && maxReads == that.maxReads;
    }

    @Override
    public int hashCode() {
      return maxReads;
    }

    @Override
    public String toString() {
      return switch (maxReads) {
        case HALF_THE_POOL -> "half the pool";
        case Integer.MAX_VALUE -> "unlimited";
        default -> "at most " + maxReads;
      };
    }
  }

  /// Collects settings, which [#build] validates. It is not thread-safe.
  public static final class Builder extends SettingsBuilder<Builder> {
    private String appName;
    private @Nullable String appVersion;
    private String executorId;
    private boolean migrate = true;
    private @Nullable List<String> listenQueues;
    private Duration schedulerPollingInterval = Duration.ofSeconds(30);
    private Duration leaseDuration = Duration.ofSeconds(10);
    private int maxLoadedWorkflows = 10_000;
    private Duration shutdownTimeout = Duration.ofSeconds(10);
    private @Nullable Duration retention;

    private Builder(String appName, Map<String, String> env) {
      this(
          appName,
          env,
          DatabaseSettings.createDefaults(/* maxConnections= */ 10, /* useListenNotify= */ true));
    }

    private Builder(String appName, Map<String, String> env, DatabaseSettings initial) {
      super(initial);
      this.appName = appName;
      this.appVersion = Settings.getVariable(env, "DBOS__APPVERSION");
      String vmId = Settings.getVariable(env, "DBOS__VMID");
      this.executorId = vmId == null ? "local" : vmId;
    }

    @Override
    Builder self() {
      return this;
    }

    /// Replaces the name given to [Config#builder].
    public Builder appName(String appName) {
      this.appName = appName;
      return this;
    }

    /// The version of your workflow code. Recovery resumes only workflows that started on it.
    /// Default: `DBOS__APPVERSION`; with neither, `launch` fails.
    public Builder appVersion(@Nullable String appVersion) {
      this.appVersion = appVersion;
      return this;
    }

    /// Names this process; several may share a name. Default: `DBOS__VMID`, else `local`.
    public Builder executorId(String executorId) {
      this.executorId = executorId;
      return this;
    }

    /// Whether `launch` creates and upgrades the database and the schema. If false, it only checks
    /// them and needs no DDL privileges. Default: true.
    public Builder migrate(boolean migrate) {
      this.migrate = migrate;
      return this;
    }

    /// The queues whose work this process runs: none if empty, all if null (the default). The
    /// internal queue is always served.
    public Builder listenQueues(@Nullable List<String> listenQueues) {
      this.listenQueues = listenQueues;
      return this;
    }

    /// How often schedules are re-read. Default: 30 s.
    public Builder schedulerPollingInterval(Duration schedulerPollingInterval) {
      this.schedulerPollingInterval = schedulerPollingInterval;
      return this;
    }

    /// How long an unresponsive process keeps its workflows: at least 500 ms. Default: 10 s.
    public Builder leaseDuration(Duration leaseDuration) {
      this.leaseDuration = leaseDuration;
      return this;
    }

    /// The limit on workflows in memory. Default: 10,000.
    public Builder maxLoadedWorkflows(int maxLoadedWorkflows) {
      this.maxLoadedWorkflows = maxLoadedWorkflows;
      return this;
    }

    /// How long `close` lets running steps finish. Default: 10 s.
    public Builder shutdownTimeout(Duration shutdownTimeout) {
      this.shutdownTimeout = shutdownTimeout;
      return this;
    }

    /// The age after which finished workflows are deleted; null (the default) keeps them all.
    public Builder retention(@Nullable Duration retention) {
      this.retention = retention;
      return this;
    }

    /// Validates the settings.
    ///
    /// @throws InvalidSettingException for the first invalid one
    public Config build() {
      return new Config(
          Settings.checkAppName(appName),
          buildDatabaseSettings(),
          appVersion,
          executorId,
          migrate,
          listenQueues,
          schedulerPollingInterval,
          leaseDuration,
          maxLoadedWorkflows,
          shutdownTimeout,
          retention);
    }
  }
}
