package org.dbos4j;

import module java.base;

import org.jspecify.annotations.Nullable;

/// What is stored about a workflow. Components will be added, so the constructor is not stable API.
///
/// @param app null while it is not assigned to an application
/// @param queue null if it was started directly
/// @param stopping `CANCELLED` or `TIMED_OUT` between the request and the outcome
/// @param version the version that it is pinned to, runs on or ended on; null if any may take it
/// @param executorId the process that has it in memory
/// @param wakeAt when its delay or its wait ends at the latest
/// @param generation how often it has continued as new
/// @param result null unless it succeeded with a value
/// @param error the stored exception, which is always JSON
/// @param reason the exception as `type: message`, or why the workflow is halted
/// @param failedPosition the call whose exception ended it; null if its own code threw
public record WorkflowInfo(
    String id,
    String name,
    @Nullable String app,
    @Nullable String queue,
    WorkflowStatus status,
    @Nullable WorkflowStatus stopping,
    @Nullable String version,
    @Nullable String executorId,
    Instant createdAt,
    @Nullable Instant startedAt,
    @Nullable Instant finishedAt,
    @Nullable Instant wakeAt,
    int priority,
    @Nullable String key,
    @Nullable Duration timeout,
    int generation,
    @Nullable String parentId,
    @Nullable String forkedFrom,
    Map<String, String> attributes,
    StoredValue arguments,
    @Nullable StoredValue result,
    @Nullable StoredValue error,
    @Nullable String reason,
    @Nullable Integer failedPosition) {}
