package org.dbos4j;

import java.time.Instant;
import java.util.List;

/// One launch of a process that holds a lease. Components will be added, so the constructor is not
/// stable API.
///
/// @param process tells apart processes that share an executor ID
/// @param alive whether it has renewed its lease in time; a peer soon removes one that has not
/// @param retired whether its version is retired
/// @param queues the names of the queues that it serves
/// @param workflows the names of the workflows that it has the code for
public record ExecutorInfo(
    String executorId,
    String app,
    String version,
    String process,
    Instant startedAt,
    Instant renewedAt,
    boolean alive,
    boolean retired,
    List<String> queues,
    List<String> workflows) {}
