package org.dbos4j;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// The state of one process. Components will be added, so the constructor is not stable API.
///
/// @param outage why the database was last found unreachable, or null
/// @param leaseHeld whether the process may start steps
/// @param listening whether notifications reach it; without them it polls
/// @param problems those of the whole application, as last seen; they do not affect [#isUp]
public record Health(
    boolean databaseReachable,
    @Nullable String outage,
    boolean leaseHeld,
    boolean listening,
    int loadedWorkflows,
    List<Problem> problems) {

  /// Whether this process can run workflows now.
  public boolean isUp() {
    return databaseReachable && leaseHeld;
  }
}
