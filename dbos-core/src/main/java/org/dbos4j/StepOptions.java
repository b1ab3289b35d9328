package org.dbos4j;

import module java.base;

import org.dbos4j.internal.model.request.RetryPolicy;
import org.dbos4j.internal.util.Preconditions;

/// The retries and timeout of an inline step, with the meanings and defaults of [Step]. Each method
/// returns a changed copy.
public sealed interface StepOptions permits Options.OfStep {

  /// One attempt, with no timeout.
  static StepOptions defaults() {
    return Options.OfStep.DEFAULTS;
  }

  static StepOptions maxAttempts(int attempts) {
    return new Options.OfStep(RetryPolicy.forAttempts(attempts));
  }

  /// The delay before the second attempt.
  default StepOptions delay(Duration delay) {
    return with(draft -> draft.delay = Preconditions.checkNotNegative("delay", delay));
  }

  /// The factor by which each delay exceeds the previous one.
  default StepOptions backoff(double factor) {
    return with(draft -> draft.backoff = factor);
  }

  /// The maximum delay. The default is one hour or [#delay], whichever is longer.
  default StepOptions maxDelay(Duration maxDelay) {
    return with(draft -> draft.maxDelay = Preconditions.checkNotNegative("maxDelay", maxDelay));
  }

  /// The fraction of each delay, from 0 to 1, that may be subtracted at random.
  default StepOptions jitter(double fraction) {
    return with(draft -> draft.jitter = fraction);
  }

  /// Retries only the failures that `filter` accepts. By default that is any exception.
  default StepOptions retryIf(Predicate<? super Throwable> filter) {
    return with(draft -> draft.filter = filter);
  }

  /// How long one attempt may take before it is interrupted and fails.
  default StepOptions timeout(Duration timeout) {
    return with(draft -> draft.timeout = Preconditions.checkPositive("timeout", timeout));
  }

  private StepOptions with(Consumer<RetryPolicy.Draft> edit) {
    return new Options.OfStep(Options.unwrap(this).with(edit));
  }
}
