package org.dbos4j.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// When a suspended workflow becomes claimable: at `timeMicros`, or as soon as one of `conditions`
/// holds.
///
/// @param awaitedChildRowId the child whose subtree may use the workflow's concurrency slot
///   meanwhile, if any

public record WakeCondition(
    long timeMicros, List<WaitCondition> conditions, @Nullable Long awaitedChildRowId) {
  public static final WakeCondition IMMEDIATELY = new WakeCondition(0, List.of(), null);
}
