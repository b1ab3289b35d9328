package org.dbos4j.testkit;

import org.dbos4j.DBOSListener.Attempt;
import org.jspecify.annotations.Nullable;

/// Replaces a step's body. Its result or exception is checkpointed and retried as usual.
@FunctionalInterface
public interface StepStub {
  @Nullable Object run(Attempt attempt) throws Exception;
}
