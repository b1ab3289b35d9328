package org.dbos4j;

import org.jspecify.annotations.Nullable;

/// Work whose result comes later: a workflow, or a step begun by `Durable.async`.
public interface Pending<T extends @Nullable Object> {
  /// Waits for the result. Inside a workflow the wait is durable.
  ///
  /// @throws DBOSException if the work failed; the cause is the exception that it threw
  T result();
}
