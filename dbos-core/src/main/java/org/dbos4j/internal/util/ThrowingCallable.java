package org.dbos4j.internal.util;

import org.jspecify.annotations.Nullable;

/// User code, which may throw anything.
public interface ThrowingCallable {
  @Nullable Object call() throws Throwable;

  /// Throws what [#call] throws, without declaring it.
  default @Nullable Object callUnchecked() {
    try {
      return call();
    } catch (Throwable e) {
      throw rethrow(e);
    }
  }

  /// Propagates a checked exception through a library method to the user code that declared it.
  @SuppressWarnings("unchecked")
  static <E extends Throwable> RuntimeException rethrow(Throwable failure) throws E {
    throw (E) failure;
  }
}
