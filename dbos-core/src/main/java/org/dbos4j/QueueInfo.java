package org.dbos4j;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// A queue and the unfinished workflows on it. Components will be added, so the constructor is not
/// stable API.
///
/// @param app null for workflows that are not assigned to an application yet
/// @param overridden whether the limits were set at run time, rather than in the code
/// @param depth how many workflows are enqueued
/// @param oldestAge the age of the oldest enqueued workflow; zero if there is none
/// @param waiting how many have started and are suspended
/// @param liveProcesses how many live processes serve it
public record QueueInfo(
    String name,
    @Nullable String app,
    QueueLimits limits,
    boolean overridden,
    boolean paused,
    long depth,
    Duration oldestAge,
    long running,
    long waiting,
    long delayed,
    int liveProcesses) {}
