package org.dbos4j;

import java.time.Instant;

/// How many workflows ended in one bucket of time.
///
/// @param failed those that ended as `ERROR` or `TIMED_OUT`
/// @param estimated whether part of the counts was scaled up from a sample
public record Activity(Instant start, long succeeded, long failed, boolean estimated) {}
