package org.dbos4j;

import org.jspecify.annotations.Nullable;

/// Code that returns a value and may throw `E`.
@FunctionalInterface
public interface Call<T extends @Nullable Object, E extends Exception> {
  T call() throws E;
}
