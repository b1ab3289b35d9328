package org.dbos4j.spring;

import module java.base;

import org.dbos4j.QueueLimits;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/// The `dbos.*` properties. The `@param` descriptions become the IDE metadata, so they are plain
/// text. A null component selects the default of `Config`.
///
/// @param appName Name that identifies this application's rows in a shared database. Default:
///   spring.application.name.
/// @param databaseUrl URL of the system database. Default: DBOS_SYSTEM_DATABASE_URL, else the
///   database of the application's DataSource.
/// @param appVersion Version of the workflow code. Recovery resumes only workflows that started on
///   it. Required, unless DBOS__APPVERSION is set.
/// @param executorId ID of this process. Default: DBOS__VMID, else "local".
/// @param maxConnections Size of the library's own connection pool. Default: 10.
/// @param schema Schema of the library's tables. Default: "dbos".
/// @param migrate Whether startup creates and migrates the schema. Default: true.
/// @param useListenNotify Whether LISTEN/NOTIFY notifies waiting threads immediately. Default:
///   true.
/// @param listenQueues Queues whose workflows this process runs; none if empty. Default: all.
/// @param pollingConcurrency Maximum number of concurrent polling queries: a number, or
///   "unlimited". Default: half the pool.
/// @param outcomePollInterval Polling interval for the result of a workflow in another process.
///   Default: 1s.
/// @param notificationCoalesce Maximum delay of a notification, to batch it with others. Default:
///   10ms.
/// @param idleTransactionTimeout Timeout after which Postgres closes a connection that is idle in a
///   transaction; 0 keeps the server's setting. Default: 60s.
/// @param schedulerPollingInterval Polling interval for schedule changes. Default: 30s.
/// @param leaseDuration Time without a heartbeat after which the lease of a process expires.
///   Default: 10s.
/// @param maxLoadedWorkflows Maximum number of workflows in memory. Default: 10000.
/// @param shutdownTimeout Timeout for running steps to finish at shutdown. Default: 10s.
/// @param retention Age after which finished workflows are deleted. Default: never deleted.
/// @param maxValueBytes Size above which a serialized value is rejected. Default: 64MB.
/// @param joinTransactions Whether start, enqueue and send join the caller's transaction. If false,
///   they commit immediately and independently.
/// @param queues Queues to declare, by name. Each becomes a bean with its name as the qualifier.
@ConfigurationProperties("dbos")
record DBOSProperties(
    @Nullable String appName,
    @Nullable String databaseUrl,
    @Nullable String appVersion,
    @Nullable String executorId,
    @Nullable Integer maxConnections,
    @Nullable String schema,
    @Nullable Boolean migrate,
    @Nullable Boolean useListenNotify,
    @Nullable List<String> listenQueues,
    @Nullable String pollingConcurrency,
    @Nullable Duration outcomePollInterval,
    @Nullable Duration notificationCoalesce,
    @Nullable Duration idleTransactionTimeout,
    @Nullable Duration schedulerPollingInterval,
    @Nullable Duration leaseDuration,
    @Nullable Integer maxLoadedWorkflows,
    @Nullable Duration shutdownTimeout,
    @Nullable Duration retention,
    @Nullable DataSize maxValueBytes,
    @DefaultValue("true") boolean joinTransactions,
    @DefaultValue Map<String, QueueLimits> queues) {}
