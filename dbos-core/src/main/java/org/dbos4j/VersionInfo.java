package org.dbos4j;

import java.time.Instant;

/// A version of an application. Components will be added, so the constructor is not stable API.
///
/// @param unfinished how many unfinished workflows are pinned to it or run on it
public record VersionInfo(
    String name,
    String app,
    Instant firstLaunchedAt,
    boolean retired,
    int liveProcesses,
    long unfinished) {}
