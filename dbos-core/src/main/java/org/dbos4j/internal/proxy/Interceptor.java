package org.dbos4j.internal.proxy;

import org.jspecify.annotations.Nullable;

/// Receives every call of a workflow or step on one object.
public interface Interceptor {
  /// Its result or exception reaches the caller unchanged.
  @Nullable Object intercept(DurableMethod method, @Nullable Object[] args) throws Throwable;
}
